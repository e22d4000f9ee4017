fn main() {
    // Without --fatal-warnings, an image that lacks its entry point is empty, and links.
    let arguments: &[&str] = match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("none") => &["--fatal-warnings"],
        _ => &["-Wl,--fatal-warnings", "-nostartfiles", "-lc"],
    };
    for argument in arguments {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
