//! The byte streams that reach a board. A command's is in `pipe`.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::path::Path;
use std::time::Duration;

use serial2::SerialPort;

/// How long a [`Wire`] may block.
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A byte stream whose reads and writes time out after [`POLL_INTERVAL`].
pub(super) trait Wire: Read + Write + Send {
    fn why_closed(&mut self, error: io::Error) -> String {
        error.to_string()
    }

    /// What the program at the far end has printed beside the link.
    fn diagnostics(&self) -> String {
        String::new()
    }
}

pub(super) fn serial(path: &Path, baud: u32) -> io::Result<SerialPort> {
    let mut port = SerialPort::open(path, baud)?;
    port.set_read_timeout(POLL_INTERVAL)?;
    port.set_write_timeout(POLL_INTERVAL)?;
    // A USB board sends nothing until DTR is up, and on Windows opening the port leaves it down.
    // A pseudo-terminal has no such line, and needs none.
    let _ = port.set_dtr(true);
    port.discard_buffers().map(|()| port)
}

impl Wire for SerialPort {
    fn why_closed(&mut self, error: io::Error) -> String {
        format!("{error}; a USB port vanishes when its board resets or is unplugged")
    }
}

pub(super) fn tcp(address: &str, timeout: Duration) -> io::Result<TcpStream> {
    let mut stream = Err(ErrorKind::AddrNotAvailable.into());
    for address in address.to_socket_addrs()? {
        stream = stream.or_else(|_| TcpStream::connect_timeout(&address, timeout));
    }
    let stream = stream?;
    // Each request is small, and waits for its answer.
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(POLL_INTERVAL))?;
    stream.set_write_timeout(Some(POLL_INTERVAL))?;
    Ok(stream)
}

impl Wire for TcpStream {
    fn why_closed(&mut self, error: io::Error) -> String {
        match error.kind() {
            ErrorKind::UnexpectedEof => "the far end closed the connection".into(),
            _ => error.to_string(),
        }
    }
}
