//! The boards that QEMU stands in for.

/// An emulated board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Machine {
    /// A micro:bit: a Cortex-M0 with 16 KiB of RAM.
    M0,
    /// An MPS2 AN386: a Cortex-M4F.
    M4,
    /// QEMU's `virt` board with an RV32IMC core.
    Rv32,
    /// No board, but a big-endian Linux process.
    Ppc64,
}

impl Machine {
    /// Whether its clock counts instructions, so that a reply's `us` is a thousandth of them.
    pub fn counts_instructions(self) -> bool {
        self != Self::Ppc64
    }

    pub(super) fn architecture(self) -> object::Architecture {
        match self {
            Self::M0 | Self::M4 => object::Architecture::Arm,
            Self::Rv32 => object::Architecture::Riscv32,
            Self::Ppc64 => object::Architecture::PowerPc64,
        }
    }
}
