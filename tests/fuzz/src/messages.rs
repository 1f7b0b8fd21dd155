//! Whatever either parser accepts must survive being written and read again, and be safe to print.

#![no_main]

use four_protocol::{Reply, Request};

libfuzzer_sys::fuzz_target!(|frame: &str| {
    match Request::parse(frame) {
        Ok(request) => assert_eq!(Request::parse(&request.to_json()), Ok(request)),
        Err(refusal) => assert!(!refusal.message.chars().any(char::is_control)),
    }
    if let Ok(reply) = serde_json::from_str::<Reply>(frame) {
        let written = reply.to_json();
        assert!(!written.chars().any(char::is_control) && !written.replace(r"\\", "").contains(r"\u00"));
        assert_eq!(serde_json::from_str::<Reply>(&written).unwrap(), reply);
    }
});
