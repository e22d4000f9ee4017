//! What the host needs to know of an ELF file.

use std::path::Path;

use object::{Architecture, Object, ObjectSymbol};

use super::failure::Failure;
use super::machine::Machine;

pub(super) struct Firmware<'a> {
    pub path: &'a Path,
    architecture: Architecture,
    /// Where the firmware looks for an offer of semihosting, if it can take one.
    pub semihosting_flag: Option<u64>,
    pub has_log: bool,
}

impl<'a> Firmware<'a> {
    pub fn read(path: &'a Path) -> Result<Self, Failure> {
        let unusable = |cause: String| Failure::Firmware(path.into(), cause);
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(unusable("it is no regular file".into()));
        }
        let bytes = std::fs::read(path).map_err(|error| unusable(error.to_string()))?;
        let elf = object::File::parse(&*bytes)
            .map_err(|error| unusable(format!("it is no ELF file ({error})")))?;
        Ok(Self {
            path,
            architecture: elf.architecture(),
            semihosting_flag: elf.symbol_by_name("CELLCITY_SEMIHOSTING").map(|flag| flag.address()),
            has_log: elf.section_by_name(".defmt").is_some(),
        })
    }

    pub fn for_machine(self, machine: Machine) -> Result<Self, Failure> {
        let (found, needed) = (self.architecture, machine.architecture());
        if found != needed {
            let cause = format!("it is built for {found:?}, but the machine is {needed:?}");
            return Err(Failure::Firmware(self.path.into(), cause));
        }
        Ok(self)
    }
}
