//! A program whose standard input and output carry the link.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;

use super::wire::{POLL_INTERVAL, Wire};
use crate::child::{Contained, StderrTail};

pub(super) struct Pipe {
    process: Contained,
    /// For messages.
    name: &'static str,
    input: Sender<Vec<u8>>,
    output: Receiver<Vec<u8>>,
    unread: VecDeque<u8>,
    stderr: StderrTail,
}

impl Pipe {
    pub fn spawn(name: &'static str, command: &mut Command) -> io::Result<Self> {
        let mut process = Contained::spawn(command)?;
        let child = &mut process.child;
        let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(ErrorKind::BrokenPipe.into());
        };

        // A pipe has no timeout, so each has a thread.
        let (input, requests) = mpsc::channel::<Vec<u8>>();
        thread::spawn(move || requests.iter().try_for_each(|bytes| stdin.write_all(&bytes)));
        let (answers, output) = mpsc::sync_channel(16);
        thread::spawn(move || blocks(stdout).try_for_each(|block| answers.send(block)));
        let (unread, stderr) = (VecDeque::new(), StderrTail::follow(stderr));
        Ok(Self { process, name, input, output, unread, stderr })
    }
}

fn blocks(mut stream: impl Read) -> impl Iterator<Item = Vec<u8>> {
    let mut block = [0; 4096];
    std::iter::from_fn(move || {
        stream.read(&mut block).ok().filter(|&len| len > 0).map(|len| block[..len].to_vec())
    })
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() {
            match self.output.recv_timeout(POLL_INTERVAL) {
                Ok(block) => self.unread = block.into(),
                Err(RecvTimeoutError::Timeout) => return Err(ErrorKind::TimedOut.into()),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            }
        }
        self.unread.read(buffer)
    }
}

impl Write for Pipe {
    /// If the program has stopped reading, its output or its silence says more than a broken pipe.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _ = self.input.send(bytes.to_vec());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Wire for Pipe {
    fn why_closed(&mut self, _: io::Error) -> String {
        let status = self.process.exit_status(&self.stderr);
        let end = status.map_or("closed its output".into(), |status| format!("ended ({status})"));
        format!("{} {end}{}", self.name, self.diagnostics())
    }

    /// Each line follows a line break. QEMU's dump of the registers is left out.
    fn diagnostics(&self) -> String {
        let text = self.stderr.text();
        let text = text.split("\n\nR00=").next().unwrap_or_default();
        text.lines().flat_map(|line| ["\n", line]).collect()
    }
}
