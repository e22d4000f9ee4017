//! A worker behind JSON Lines: one command a line in, exactly one reply a line out.

use std::io::{self, BufRead, Read, Write};

use cellcity_core::Code;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::Driver;
use crate::protocol::{Rejected, Reply, Request};

/// The longest line that is read, without its newline. The `init` of 100,000 chunks takes under a third of it.
pub const MAX_LINE_BYTES: usize = 64 << 20;

/// Why a session ended before its input did.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The commands could not be read.
    #[error("cannot read a command")]
    Input(#[source] io::Error),
    /// A reply could not be written.
    #[error("cannot write a reply")]
    Output(#[source] io::Error),
    /// The driver failed.
    #[error(transparent)]
    Driver(#[from] crate::Error),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Answer<'a> {
    #[serde(flatten)]
    reply: Reply,
    #[serde(skip_serializing_if = "Option::is_none")]
    request_id: Option<&'a RawValue>,
}

/// Answers each line of `input` until it ends, flushing every reply. A line that cannot be read is
/// rejected, and a blank one is skipped.
///
/// # Errors
/// If the driver fails, or either stream does.
pub fn serve(
    mut driver: impl Driver,
    mut input: impl BufRead,
    mut output: impl Write,
) -> Result<(), Error> {
    let mut answer = |request_id: Option<&RawValue>, reply: Reply| {
        write_line(&mut output, &Answer { reply, request_id })
            .and_then(|()| output.flush())
            .map_err(Error::Output)
    };
    let mut line = Vec::new();
    loop {
        line.clear();
        let len = (&mut input)
            .take(MAX_LINE_BYTES as u64 + 1)
            .read_until(b'\n', &mut line)
            .map_err(Error::Input)?;
        if len == 0 {
            return Ok(());
        }
        if len > MAX_LINE_BYTES && !line.ends_with(b"\n") {
            let message = format!("the line is longer than {MAX_LINE_BYTES} bytes");
            answer(None, Reply::Rejected(Rejected::new(Code::TooLong, message)))?;
            input.skip_until(b'\n').map_err(Error::Input)?;
            continue;
        }
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if !text.is_empty() {
            let Request { id, command } = Request::parse(text);
            answer(
                id,
                command.map_or_else(
                    |rejected| Ok(Reply::Rejected(rejected)),
                    |command| driver.send(&command),
                )?,
            )?;
        }
    }
}

pub(crate) fn write_line(mut output: impl Write, message: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut output, message)?;
    output.write_all(b"\n")
}
