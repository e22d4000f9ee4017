//! On Arm, Rust copies and clears through `__aeabi_memcpy` and its kin, which only a C library defines.
//! These are local to our object, and pass each call on to `memcpy`, `memmove` or `memset`, so that
//! firmware with `-nostdlib` and its own three links too.

/// Defines `name`, and its variants for pointers that are aligned to 4 and to 8.
macro_rules! forward {
    ($name:literal, $arguments:literal, $target:literal) => {
        core::arch::global_asm!(
            concat!(".pushsection .text.", $name, ",\"ax\",%progbits"),
            ".p2align 1",
            concat!(".thumb_func; ", $name, ":"),
            concat!(".thumb_func; ", $name, "4:"),
            concat!(".thumb_func; ", $name, "8:"),
            $arguments,
            "push {{r4, lr}}",
            concat!("bl ", $target),
            "pop {{r4, pc}}",
            ".popsection",
        );
    };
}

forward!("__aeabi_memcpy", "", "memcpy");
forward!("__aeabi_memmove", "", "memmove");
// These take the length before the byte, where `memset` takes it after.
forward!("__aeabi_memset", "mov r3, r1; mov r1, r2; mov r2, r3", "memset");
forward!("__aeabi_memclr", "mov r2, r1; movs r1, #0", "memset");
