//! Fixes the module's memory. These are not `rustflags`, which setting `RUSTFLAGS` would drop.

const STACK_BYTES: u32 = 16 * 1024;
/// The link fails if the statics outgrow this.
const MEMORY_BYTES: u32 = 44 * 64 * 1024;

fn main() {
    println!("cargo::rustc-link-arg=-zstack-size={STACK_BYTES}");
    println!("cargo::rustc-link-arg=--initial-memory={MEMORY_BYTES}");
    println!("cargo::rustc-link-arg=--max-memory={MEMORY_BYTES}");
}
