//! What is generated from the code stays true to it, and the manual's links lead somewhere.

use std::fs;
use std::path::Path;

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
        fs::write(path, &schema).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == schema, "run this test with FOUR_UPDATE_SCHEMA=1");
}

#[test]
fn help_version_completions_and_the_man_page() {
    let data = scratch();
    assert_says(&output_of(data.path(), &["--help"], ""), &["Examples:", "four join 192.168.1.20"]);
    assert_eq!(output_of(data.path(), &["--version"], ""), concat!("four ", env!("CARGO_PKG_VERSION"), "\n"));
    assert_says(&output_of(data.path(), &["completions", "bash"], ""), &["--listen", "--exact"]);
    assert_says(&output_of(data.path(), &["man"], ""), &[".TH four 1", "four\\-host"]);
}

/// What a link calls each heading of `page`.
fn anchors(page: &str) -> Vec<String> {
    let headings = page.lines().filter_map(|line| line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' '));
    let is_kept = |letter: &char| letter.is_alphanumeric() || *letter == '-';
    headings.map(|heading| heading.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect()).collect()
}

#[test]
fn every_link_and_picture_of_the_manual_is_there() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(project.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain(["README.md", "CHANGELOG.md"].map(|name| project.join(name)));
    let (mut checked, mut broken) = (0, Vec::new());
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let text = fs::read_to_string(&page).unwrap();
        let between = |start, end| text.split(start).skip(1).map(move |rest| rest.split(end).next().unwrap());
        for link in between("](", ')').chain(between("src=\"", '"')).filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.parent().unwrap().join(file) };
            let has_anchor = || anchors(&fs::read_to_string(&target).unwrap()).iter().any(|own| own == anchor);
            checked += 1;
            if !target.exists() || !(anchor.is_empty() || has_anchor()) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(checked > 0 && broken.is_empty(), "{broken:#?}");
}
