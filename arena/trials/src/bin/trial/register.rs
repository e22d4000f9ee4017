//! Memory-mapped registers.

#[derive(Clone, Copy)]
pub struct Register<T>(*mut T);

impl<T> Register<T> {
    /// # Safety
    /// `address` must be that of a register of this width, which no write can use to change memory.
    pub const unsafe fn at(address: usize) -> Self {
        Self(address as *mut T)
    }

    pub fn read(self) -> T {
        // SAFETY: promised to `at`.
        unsafe { self.0.read_volatile() }
    }

    pub fn write(self, value: T) {
        // SAFETY: promised to `at`.
        unsafe { self.0.write_volatile(value) }
    }
}

/// Declares the registers that a board's manual gives.
macro_rules! registers {
    ($width:ty: $($name:ident = $address:literal,)*) => {
        $(const $name: $crate::register::Register<$width> = {
            // SAFETY: the address is the manual's, and none of these peripherals does DMA.
            unsafe { $crate::register::Register::at($address) }
        };)*
    };
}
pub(crate) use registers;
