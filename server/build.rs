//! The page is embedded by a macro, which cannot tell Cargo that a file has been added.

fn main() {
    println!("cargo::rerun-if-changed=web");
}
