//! What is generated from the code stays true to it.

use four_protocol::{Envelope, Reply};

use crate::support::*;

/// Either direction of the wire.
#[derive(schemars::JsonSchema)]
#[schemars(untagged, title = "Four in a Row protocol, version 1")]
#[expect(dead_code, reason = "only its schema is used")]
enum Message {
    Request(Box<Envelope>),
    Reply(Box<Reply>),
}

#[test]
fn the_published_schema_matches_the_types() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/protocol.schema.json");
    let schema = serde_json::to_string_pretty(&schemars::schema_for!(Message)).unwrap() + "\n";
    if std::env::var_os("FOUR_UPDATE_SCHEMA").is_some() {
        std::fs::write(path, &schema).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == schema, "run this test with FOUR_UPDATE_SCHEMA=1");
}

#[test]
fn help_version_completions_and_the_man_page() {
    let data = scratch();
    assert_says(&output_of(data.path(), &["--help"], ""), &["Examples:", "four join 192.168.1.20"]);
    assert_eq!(output_of(data.path(), &["--version"], ""), concat!("four ", env!("CARGO_PKG_VERSION"), "\n"));
    assert_says(&output_of(data.path(), &["completions", "bash"], ""), &["--listen", "--exact"]);
    assert_says(&output_of(data.path(), &["man"], ""), &[".TH four 1", "four\\-host"]);
}
