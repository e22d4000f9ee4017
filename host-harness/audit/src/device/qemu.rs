//! Running QEMU, with the link on its standard input and output.

use std::process::Command;

use super::failure::Failure;
use super::firmware::Firmware;
use super::machine::Machine;
use super::pipe::Pipe;

const SEMIHOSTING_OFFER: u64 = u64::from_le_bytes(*b"semihost");

pub(super) fn start(machine: Machine, firmware: &Firmware<'_>) -> Result<Pipe, Failure> {
    let (program, package, board) = match machine {
        Machine::M0 => ("qemu-system-arm", "qemu-system-arm", "-M microbit"),
        Machine::M4 => ("qemu-system-arm", "qemu-system-arm", "-M mps2-an386 -nic none"),
        // Ibex is RV32IMC in every QEMU. The generic core gains extensions that need A and F, and
        // so no one list switches those off in all versions.
        Machine::Rv32 => {
            ("qemu-system-riscv32", "qemu-system-misc", "-M virt -bios none -cpu lowrisc-ibex")
        }
        Machine::Ppc64 => ("qemu-ppc64", "qemu-user", ""),
    };
    let mut command = Command::new(program);
    if machine != Machine::Ppc64 {
        let link = link_options(firmware);
        let options = format!("{board} -display none -monitor none -icount shift=0 {link}");
        command.args(options.split(' ')).arg("-kernel");
    }
    let started =
        std::path::absolute(firmware.path).and_then(|path| Pipe::spawn(program, command.arg(path)));
    started.map_err(|error| {
        Failure::to_start(program, error, format!("on Debian, run `apt install {package}`"))
    })
}

fn link_options(firmware: &Firmware<'_>) -> String {
    match firmware.semihosting_flag {
        Some(address) => format!(
            "-serial null -semihosting-config enable=on,target=native \
             -device loader,addr={address:#x},data={SEMIHOSTING_OFFER:#x},data-len=8"
        ),
        None => "-chardev stdio,id=uart,signal=off -serial chardev:uart".into(),
    }
}
