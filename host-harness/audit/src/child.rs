//! A child whose every process ends when this one does, however it does.

use std::io::{self, Read};
use std::process::{Child, ChildStderr, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const KEPT_STDERR_BYTES: usize = 2048;
/// How long a child that has closed its output gets to exit and finish writing its errors.
const EXIT_GRACE: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub(crate) struct Contained {
    pub child: Child,
    /// Leads the child's process group, and kills it when its own input closes. That happens even
    /// if this process is killed, which no destructor or signal handler could see to.
    group_leader: Option<Child>,
}

impl Contained {
    /// Pipes all three of its streams.
    #[cfg(unix)]
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;

        let mut group_leader = Command::new("/bin/sh")
            .args(["-c", "read -r _; kill -s KILL 0"])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        match spawn_piped(command.process_group(group_leader.id() as i32)) {
            Ok(child) => Ok(Self { child, group_leader: Some(group_leader) }),
            Err(error) => group_leader.wait().and(Err(error)),
        }
    }

    #[cfg(not(unix))]
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        Ok(Self { child: spawn_piped(command)?, group_leader: None })
    }

    /// For a child that has closed its output. `None` if it runs on all the same.
    pub fn exit_status(&mut self, stderr: &StderrTail) -> Option<ExitStatus> {
        let started = Instant::now();
        loop {
            let status = self.child.try_wait().ok().flatten();
            if (status.is_some() && stderr.reader.is_finished()) || started.elapsed() > EXIT_GRACE {
                return status;
            }
            thread::sleep(Duration::from_millis(1));
        }
    }
}

/// The end of what a child has written to standard error so far.
#[derive(Debug)]
pub(crate) struct StderrTail {
    bytes: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl StderrTail {
    pub fn follow(mut stderr: ChildStderr) -> Self {
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let shared = Arc::clone(&bytes);
        let reader = thread::spawn(move || {
            let mut block = [0; 4096];
            while let Ok(len @ 1..) = stderr.read(&mut block)
                && let Ok(mut kept) = shared.lock()
            {
                kept.extend_from_slice(&block[..len]);
                let excess = kept.len().saturating_sub(KEPT_STDERR_BYTES);
                kept.drain(..excess);
            }
        });
        Self { bytes, reader }
    }

    pub fn text(&self) -> String {
        self.bytes
            .lock()
            .map(|kept| String::from_utf8_lossy(&kept).trim().into())
            .unwrap_or_default()
    }
}

/// The system's shell, about to run this line.
pub(crate) fn shell(command_line: &str) -> Command {
    let (program, flag) = if cfg!(unix) { ("/bin/sh", "-c") } else { ("cmd", "/C") };
    let mut shell = Command::new(program);
    shell.args([flag, command_line]);
    shell
}

fn spawn_piped(command: &mut Command) -> io::Result<Child> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
}

impl Drop for Contained {
    fn drop(&mut self) {
        // Waiting closes the leader's input.
        let _ = self.group_leader.as_mut().map(Child::wait);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
