//! A running program, as a driver.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::ExitStatus;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::child::{Contained, StderrTail, shell};
use crate::kit::checked::NoValidReply;
use crate::kit::verify::Patience;
use crate::protocol::{Command, Reply};
use crate::session::MAX_LINE_BYTES;
use crate::{Driver, Error, Limits};

const SHOWN_CHARS: usize = 120;

/// A program that lasts this long without input has started.
const START_TIMEOUT: Duration = Duration::from_secs(3);

const SHORT_TIMEOUT: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub(super) struct Process {
    process: Contained,
    input: Sender<String>,
    output: Receiver<Vec<u8>>,
    stderr: StderrTail,
    /// For the next reply. The first also covers the program's start.
    timeout: Duration,
    later_timeout: Duration,
    limits: Limits,
    requests: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Numbered<'a> {
    #[serde(flatten)]
    command: &'a Command,
    request_id: u64,
}

impl Process {
    pub fn spawn(
        command_line: &str,
        timeout: Duration,
        limits: Limits,
        patience: Patience,
    ) -> io::Result<Self> {
        let later_timeout =
            if patience == Patience::Short { timeout.min(SHORT_TIMEOUT) } else { timeout };
        let mut process = Contained::spawn(&mut shell(command_line))?;
        let child = &mut process.child;
        let ((mut stdin, stdout), stderr) =
            (child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take()))
                .ok_or(io::ErrorKind::BrokenPipe)?;

        // Each pipe has a thread, since any of them can block for ever.
        let (input, lines) = mpsc::channel::<String>();
        thread::spawn(move || lines.iter().try_for_each(|line| stdin.write_all(line.as_bytes())));
        let (replies, output) = mpsc::sync_channel(0);
        thread::spawn(move || {
            let mut stdout = BufReader::new(stdout);
            loop {
                let mut line = Vec::new();
                let read = (&mut stdout).take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line);
                if !matches!(read, Ok(1..)) || replies.send(line).is_err() {
                    break;
                }
            }
        });
        let stderr = StderrTail::follow(stderr);
        Ok(Self { process, input, output, stderr, timeout, later_timeout, limits, requests: 0 })
    }

    pub fn exchange(&mut self, line: String, request_id: Option<u64>) -> Result<Reply, Error> {
        // If it has stopped reading, its output or its silence says more than the broken pipe.
        let _ = self.input.send(line + "\n");
        let timeout = std::mem::replace(&mut self.timeout, self.later_timeout);
        match self.output.recv_timeout(timeout) {
            Ok(line) => parse(&line, request_id).map_err(|cause| {
                let text = String::from_utf8_lossy(&line[..line.len().min(4 * SHOWN_CHARS)]);
                format!("{cause}; the program printed `{:.SHOWN_CHARS$}`", text.trim_end())
            }),
            Err(RecvTimeoutError::Timeout) => {
                Err(format!("no reply within {timeout:?}; does the program flush each line?"))
            }
            Err(RecvTimeoutError::Disconnected) => Err(self.wait().to_string()),
        }
        .map_err(|cause| Error::transport(NoValidReply(cause)))
    }

    /// Closes its input at once, and sees how it ends.
    pub fn check_it_starts(mut self) -> io::Result<()> {
        self.input = mpsc::channel().0;
        let printed = self.output.recv_timeout(self.timeout.min(START_TIMEOUT));
        match (printed == Err(RecvTimeoutError::Disconnected)).then(|| self.wait()) {
            Some(exit) if exit.is_failure_to_start() => Err(io::Error::other(exit.to_string())),
            _ => Ok(()),
        }
    }

    /// For a program that has closed its output.
    fn wait(&mut self) -> Exit {
        Exit { status: self.process.exit_status(&self.stderr), stderr: self.stderr.text() }
    }
}

struct Exit {
    /// `None` if it is still running.
    status: Option<ExitStatus>,
    stderr: String,
}

impl Exit {
    /// A shell gives 126 or 127 for what it cannot run. An interpreter complains of a script that
    /// it cannot load, and gives 1 or 2.
    fn is_failure_to_start(&self) -> bool {
        match self.status.and_then(|status| status.code()) {
            Some(126 | 127) => true,
            Some(1 | 2) => !self.stderr.is_empty(),
            _ => false,
        }
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.status {
            Some(status) => write!(f, "the program ended ({status})")?,
            None => f.write_str("the program closed its output")?,
        }
        if self.stderr.is_empty() { Ok(()) } else { write!(f, " after saying: {}", self.stderr) }
    }
}

impl Driver for Process {
    fn send(&mut self, command: &Command) -> Result<Reply, Error> {
        self.requests += 1;
        let line = serde_json::to_string(&Numbered { command, request_id: self.requests });
        self.exchange(line.map_err(Error::transport)?, Some(self.requests))
    }

    fn limits(&self) -> Limits {
        self.limits
    }
}

fn parse(line: &[u8], request_id: Option<u64>) -> Result<Reply, String> {
    let mut json: Value =
        serde_json::from_slice(line).map_err(|error| format!("the reply is not JSON: {error}"))?;
    make_whole(&mut json);
    // A port defines its own codes, and may number them.
    if let Some(code) = json.get_mut("code").filter(|code| code.is_number()) {
        *code = code.to_string().into();
    }
    let reply =
        Reply::deserialize(&json).map_err(|error| format!("the line is no reply: {error}"))?;
    match request_id {
        Some(id) if json["requestId"] != id => {
            Err(format!("requestId is {} but should be {id}", json["requestId"]))
        }
        _ => Ok(reply),
    }
}

/// The contract's integer is any whole number, and some languages print 45 as 45.0.
fn make_whole(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(fields) => fields.values_mut().for_each(make_whole),
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|&value| value == value as i64 as f64) {
                *number = (whole as i64).into();
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use cellcity_core::Telemetry;

    use super::*;

    #[test]
    fn a_counter_past_32_bits_is_read_whole_however_it_is_spelled() {
        let zeroes = serde_json::to_string(&Reply::Ready(Telemetry::default())).unwrap();
        for (spelling, value) in [
            ("4294967296", 1 << 32),
            ("4294967297.0", (1 << 32) + 1),
            ("5e9", 5_000_000_000),
            ("18446744073709551615", u64::MAX),
        ] {
            let line = zeroes.replace(r#""dmaIn":0"#, &format!(r#""dmaIn":{spelling}"#));
            assert_eq!(parse(line.as_bytes(), None).unwrap().telemetry().unwrap().dma_in, value);
        }
    }
}
