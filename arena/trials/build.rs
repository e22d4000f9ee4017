//! Names the target's board in `cfg(board)`, and links for it.

use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let board = match env::var("TARGET")?.as_str() {
        "thumbv6m-none-eabi" => "m0",
        "thumbv7em-none-eabihf" => "m4",
        "riscv32imc-unknown-none-elf" => "rv32",
        "powerpc64-unknown-linux-musl" => "ppc64",
        "avr-none" => "avr",
        _ => "native",
    };
    println!(r#"cargo::rustc-check-cfg=cfg(board, values(any()))"#);
    println!(r#"cargo::rustc-cfg=board="{board}""#);
    println!("cargo::rerun-if-changed=memory");

    if let "m0" | "m4" | "rv32" = board {
        let out = PathBuf::from(env::var("OUT_DIR")?);
        fs::copy(format!("memory/{board}.x"), out.join("memory.x"))?;
        println!("cargo::rustc-link-search={}", out.display());
        println!("cargo::rustc-link-arg-bin=trial=-Tlink.x");
    }
    println!("cargo::rustc-link-arg-bin=alone=-erequest");
    if board == "avr" {
        println!("cargo::rustc-link-arg-bin=alone=-nostartfiles");
        // QEMU 7.2 misreads data in flash past 64 KiB, where the statics' first values would lie.
        println!("cargo::rustc-link-arg-bin=trial=-Wl,--defsym=__TEXT_REGION_LENGTH__=64K");
    }
    Ok(())
}
