//! An import either passes or says where it does not.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Err(error) = four_server::internals::check_export(file) {
        let message = error.to_string();
        assert!(message.starts_with("line ") || message == "the file is empty", "{message}");
    }
});
