//! The Rust source files form no cycle. A module may use its parent, so such a use does not count.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

const CRATES: [&str; 6] = ["src", "client/src", "protocol/src", "server/src", "server/engine/src", "server/rules/src"];

type Graph = BTreeMap<PathBuf, BTreeSet<PathBuf>>;

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let all = paths.flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|own| own == "rs")).collect()
}

/// `a::{b, c::{d}}` gives `a::b` and `a::c::d`.
fn paths_in(tree: &str) -> Vec<String> {
    let Some((prefix, group)) = tree.split_once('{') else { return vec![tree.trim().into()] };
    let mut depth = 0;
    let is_separator = |symbol| {
        depth += i32::from(symbol == '{') - i32::from(symbol == '}');
        symbol == ',' && depth == 0
    };
    let branches: Vec<&str> = group.trim_end().strip_suffix('}').unwrap().split(is_separator).collect();
    let paths = branches.into_iter().filter(|branch| !branch.trim().is_empty()).flat_map(paths_in);
    paths.map(|path| format!("{}{path}", prefix.trim())).collect()
}

fn rust_graph(root: &Path) -> Graph {
    let module_of = |file: &Path| -> Vec<String> {
        let parts = file.strip_prefix(root).unwrap().with_extension("");
        let parts = parts.iter().map(|part| part.to_str().unwrap().to_string());
        parts.filter(|part| !["mod", "lib", "main"].contains(&&**part)).collect()
    };
    let modules: BTreeMap<_, _> = rust_files(root).into_iter().map(|file| (module_of(&file), file)).collect();
    let mut graph = Graph::new();
    for (module, file) in modules.iter().filter(|(_, file)| !file.ends_with("tests.rs")) {
        let text = fs::read_to_string(file).unwrap();
        let code = text.split("mod tests {").next().unwrap();
        let uses = ["use crate::", "use super::"].map(|start| code.match_indices(start).map(|(at, _)| &code[at + 4..]));
        let used = uses.into_iter().flatten().flat_map(|rest| paths_in(rest.split(';').next().unwrap())).map(|path| {
            let mut target = module.clone();
            for segment in path.split("::") {
                match segment {
                    "crate" => target.clear(),
                    "super" => _ = target.pop(),
                    name => target.push(name.into()),
                }
            }
            (0..=target.len()).rev().find_map(|length| modules.get(&target[..length])).unwrap().clone()
        });
        let is_parent = |other: &PathBuf| module.starts_with(&module_of(other));
        graph.insert(file.clone(), used.filter(|other| !is_parent(other)).collect());
    }
    graph
}

/// What is left once every file that uses none of the rest, or that none uses, has been taken away.
fn files_in_cycles(mut graph: Graph) -> Vec<PathBuf> {
    // A root with one child may well have none.
    assert!(graph.len() == 2 || graph.values().any(|used| !used.is_empty()), "no imports were found");
    loop {
        let before = graph.clone();
        let is_used = |file: &PathBuf| before.values().any(|used| used.contains(file));
        graph.retain(|file, used| used.iter().any(|other| before.contains_key(other)) && is_used(file));
        if graph.len() == before.len() {
            return graph.into_keys().collect();
        }
    }
}

#[test]
fn no_file_of_a_crate_is_in_a_cycle() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let graphs = CRATES.map(|root| rust_graph(&project.join(root)));
    assert_eq!(graphs.into_iter().flat_map(files_in_cycles).collect::<Vec<_>>(), Vec::<PathBuf>::new());
}

#[test]
fn a_cycle_is_found_and_a_use_of_the_parent_is_none() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("lib.rs", "mod a; mod b; mod c; use crate::c::C; pub struct Root;"),
        ("a.rs", "use crate::{b::B, Root};"),
        ("b.rs", "use super::a::A;"),
        ("c.rs", "use crate::Root;"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    assert_eq!(files_in_cycles(rust_graph(folder.path())), ["a.rs", "b.rs"].map(|name| folder.path().join(name)));
}
