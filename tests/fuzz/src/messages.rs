//! Whatever either parser accepts must survive being written and read again, and be safe to print. No request
//! may make a table panic.

#![no_main]

use four_protocol::{Hello, HostId, Join, Name, PROTOCOL, Reply, Request};
use four_server::internals::{Admission, Effect, HouseRules, Input, Lobby, Now, Origin, Setup};

fn feed(lobby: &mut Lobby, input: Input) {
    for effect in lobby.handle(input, Now::default()).collect::<Vec<_>>() {
        match effect {
            Effect::Save(table, _) => feed(lobby, Input::Saved { table, durable: true }),
            Effect::Read(table, _) => feed(lobby, Input::Read { table, rounds: Some(Vec::new()) }),
            _ => {}
        }
    }
}

fn new_lobby() -> Lobby {
    let host = HostId::from([0; 8]);
    let hello = Hello {
        protocol: PROTOCOL,
        version: "".into(),
        host,
        private: false,
        run: 0,
        local_name: None,
        signs: Vec::new(),
    };
    let setup = Setup {
        hello,
        key: None,
        owner_token: None,
        house: HouseRules { hints: true, rate_limits: false },
        admission: Admission { private: false, code: "123456".into() },
        private: false,
        resumes: None,
        seed: [0; 32],
    };
    Lobby::new(Vec::new(), setup)
}

/// The sender is the host's owner, who may ask for the most. The opponent agrees to everything, so an offer is carried
/// out too.
fn send_to_a_table(request: Request) {
    let mut lobby = new_lobby();
    for conn in 0..2 {
        let mut join = Join::new([conn as u8; 16].into(), &Name::fitted("Ann", ""), None);
        join.agrees = true;
        feed(&mut lobby, Input::Opened { conn, origin: Origin::Process });
        feed(&mut lobby, Input::Request { conn, request: Request::Join(join.into()).into() });
    }
    feed(&mut lobby, Input::Request { conn: 0, request: request.into() });
}

libfuzzer_sys::fuzz_target!(|frame: &str| {
    match Request::parse(frame) {
        Ok(request) => {
            assert_eq!(Request::parse(&request.to_json()).as_ref(), Ok(&request));
            send_to_a_table(request);
        }
        Err(refusal) => assert!(!refusal.message.chars().any(char::is_control)),
    }
    if let Ok(reply) = serde_json::from_str::<Reply>(frame) {
        let written = reply.to_json();
        assert!(!written.chars().any(char::is_control) && !written.replace(r"\\", "").contains(r"\u00"));
        assert_eq!(serde_json::from_str::<Reply>(&written).unwrap(), reply);
    }
});
