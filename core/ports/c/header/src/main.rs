//! In `core/ports`: `cargo run -p cellcity-header > c/cellcity.h`

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let library = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let config = cbindgen::Config::from_file(library.join("cbindgen.toml"))?;
    let builder = cbindgen::Builder::new().with_config(config).with_src(library.join("src/lib.rs"));
    builder.generate()?.write(std::io::stdout());
    Ok(())
}
