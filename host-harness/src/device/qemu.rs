//! Running QEMU, with the link on its standard input and output.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use super::firmware::Firmware;
use super::{Failure, Machine, POLL_INTERVAL, Wire};

const SEMIHOSTING_OFFER: u64 = u64::from_le_bytes(*b"semihost");

pub(super) struct Qemu {
    // Fields drop in order, and the watchdog must not outlive the process id that it holds.
    watchdog: Option<Process>,
    emulator: Process,
    program: &'static str,
    stream: UnixStream,
    diagnostics: File,
}

impl Qemu {
    pub fn start(machine: Machine, firmware: &Firmware<'_>) -> Result<Self, Failure> {
        let (program, package, board) = match machine {
            Machine::M0 => ("qemu-system-arm", "qemu-system-arm", "-M microbit"),
            Machine::M4 => ("qemu-system-arm", "qemu-system-arm", "-M mps2-an386 -nic none"),
            Machine::Rv32 => (
                "qemu-system-riscv32",
                "qemu-system-misc",
                "-M virt -bios none -cpu rv32,a=false,f=false,d=false",
            ),
            Machine::Ppc64 => ("qemu-ppc64", "qemu-user", ""),
        };
        let mut command = Command::new(program);
        if machine != Machine::Ppc64 {
            let link = link_options(firmware);
            let options = format!("{board} -display none -monitor none -icount shift=0 {link}");
            command.args(options.split(' ')).arg("-kernel");
        }
        Self::spawn(program, command, firmware).map_err(|error| {
            Failure::to_start(program, error, format!("on Debian, run `apt install {package}`"))
        })
    }

    fn spawn(
        program: &'static str,
        mut command: Command,
        firmware: &Firmware<'_>,
    ) -> io::Result<Self> {
        let (stream, far_end) = UnixStream::pair()?;
        stream.set_read_timeout(Some(POLL_INTERVAL))?;
        stream.set_write_timeout(Some(POLL_INTERVAL))?;
        let diagnostics = tempfile::tempfile()?;
        command.arg(std::path::absolute(firmware.path)?).stderr(diagnostics.try_clone()?);
        command.stdin(OwnedFd::from(far_end.try_clone()?)).stdout(OwnedFd::from(far_end));
        let emulator = Process(command.spawn()?);
        Ok(Self { watchdog: Some(watchdog(&emulator)?), emulator, program, stream, diagnostics })
    }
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

/// A shell that waits for this process to close a pipe, and then kills the emulator. That covers
/// every way to die, SIGKILL included, and needs no signal handler. In a process group of its
/// own, it survives Ctrl-C.
fn watchdog(emulator: &Process) -> io::Result<Process> {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", &format!("read -r _; kill -KILL {}", emulator.0.id())]).process_group(0);
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Process)
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Read for Qemu {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer)
    }
}

impl Write for Qemu {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Wire for Qemu {
    fn why_closed(&mut self, _: io::Error) -> String {
        self.watchdog = None;
        let _ = self.emulator.0.kill();
        let status = self.emulator.0.wait().map_or_else(|e| e.to_string(), |s| s.to_string());
        let mut said = String::new();
        let _ = self.diagnostics.rewind();
        let _ = (&self.diagnostics).take(2048).read_to_string(&mut said);
        // A dump of the registers follows an empty line.
        let said = said.split("\n\n").next().unwrap_or_default();
        format!("{} ended ({status})\n{said}", self.program).trim_end().into()
    }
}
