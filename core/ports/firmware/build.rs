//! Chooses the board's memory map, and fixes the sizes that `build.sh` describes.

use std::path::PathBuf;
use std::{env, fs};

const SIZES: [&str; 3] = ["ARENA_BYTES", "CHUNK_SLOTS", "TABLE_BUILDINGS"];
const BOARDS: [(&str, [u32; 3]); 3] =
    [("m0", [8 << 10, 40, 170]), ("m4", [256 << 10, 256, 512]), ("rv32", [256 << 10, 256, 512])];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let chosen = |board: &str| env::var(format!("CARGO_FEATURE_{}", board.to_uppercase())).is_ok();
    let [(board, defaults)] =
        BOARDS.iter().filter(|(board, _)| chosen(board)).collect::<Vec<_>>()[..]
    else {
        return Err("choose exactly one of the features m0, m4 and rv32".into());
    };

    let mut constants = String::new();
    for (name, default) in SIZES.iter().zip(defaults) {
        println!("cargo::rerun-if-env-changed=CELLCITY_{name}");
        let text = env::var(format!("CELLCITY_{name}")).unwrap_or(default.to_string());
        let value: u32 =
            text.parse().map_err(|_| format!("CELLCITY_{name}={text} is not a whole number"))?;
        constants += &format!("const {name}: usize = {value};\n");
    }

    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("sizes.rs"), constants)?;
    fs::copy(format!("memory/{board}.x"), out.join("memory.x"))?;
    println!("cargo::rerun-if-changed=memory");
    println!("cargo::rustc-link-search={}", out.display());
    println!("cargo::rustc-link-arg=-Tlink.x");
    println!("cargo::rustc-link-arg=-Tdefmt.x");
    Ok(())
}
