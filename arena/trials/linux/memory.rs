//! The compiler calls these three, and on this target expects a C library to have them.
//! Their stores are volatile, or it would turn each loop into a call to itself.

#[unsafe(no_mangle)]
unsafe extern "C" fn memset(to: *mut u8, byte: i32, len: usize) -> *mut u8 {
    // SAFETY: as in C.
    (0..len).for_each(|index| unsafe { to.add(index).write_volatile(byte as u8) });
    to
}

#[unsafe(no_mangle)]
unsafe extern "C" fn memmove(to: *mut u8, from: *const u8, len: usize) -> *mut u8 {
    for step in 0..len {
        let index = if to.addr() < from.addr() { step } else { len - 1 - step };
        // SAFETY: as in C.
        unsafe { to.add(index).write_volatile(from.add(index).read()) };
    }
    to
}

#[unsafe(no_mangle)]
unsafe extern "C" fn memcpy(to: *mut u8, from: *const u8, len: usize) -> *mut u8 {
    // SAFETY: as in C.
    unsafe { memmove(to, from, len) }
}
