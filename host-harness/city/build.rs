//! The lab embeds the folder `web`, and Cargo would not notice a file that is added to it.

fn main() {
    let embeds_web = std::env::var_os("CARGO_FEATURE_LAB").is_some();
    println!("cargo::rerun-if-changed={}", if embeds_web { "web" } else { "build.rs" });
}
