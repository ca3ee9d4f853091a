//! Rebuilds the server when a file is added to the page, which embedding alone would not notice.

fn main() {
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        println!("cargo::rerun-if-changed=../../frontend");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
