//! What `arena` and `core` add to firmware that uses every command. Its size is their footprint.

#![no_std]
#![no_main]

#[unsafe(no_mangle)]
extern "C" fn _start() {
    cellcity_probe::keep_commands();
}
