//! Evidence that owes nothing to a counter: which bytes really changed.

use crate::audit::Finding;
use crate::protocol::{Command, Reply};
use crate::{Check, Driver, Error, Limits, Native, Refusals};

const MARGIN_BYTES: usize = 256;
const PATTERNS: [u8; 2] = [0x55, 0xAA];

/// Two native workers in step, in memory painted with two patterns, since a byte that is written
/// can equal one pattern but not both.
///
/// After every command, the highest byte changed must be exactly the reported peak, the margins
/// around the memory must be whole, and both workers must hold the same live bytes. The paint is
/// renewed whenever the peak is reset.
#[derive(Debug)]
pub struct Painted {
    twins: [Native<Canvas>; 2],
    commands: u64,
    peak: u32,
    ls: u32,
    capacity: u32,
}

/// A worker's memory, between two margins.
struct Canvas {
    bytes: Vec<u8>,
    pattern: u8,
}

impl Painted {
    /// Workers whose capacity can be up to `memory_bytes`.
    pub fn new(memory_bytes: u32) -> Self {
        let canvas = |pattern| Canvas {
            bytes: vec![pattern; memory_bytes as usize + 2 * MARGIN_BYTES],
            pattern,
        };
        let twins = PATTERNS.map(|pattern| Native::with_memory(canvas(pattern)));
        Self { twins, commands: 0, peak: 0, ls: 0, capacity: 0 }
    }

    fn check(&mut self, command: &Command, reply: &Reply) -> Result<(), Finding> {
        if let Some(telemetry) = reply.telemetry() {
            let peak_was_reset =
                matches!(command, Command::Init { .. }) || telemetry.capacity != self.capacity;
            // Until now the old peak held, and an init may have written up to its own.
            let reach = self.peak.max(telemetry.peak);
            (self.peak, self.ls, self.capacity) =
                (telemetry.peak, telemetry.ls, telemetry.capacity);
            if peak_was_reset {
                Finding::at_most(
                    Check::Paint,
                    ("the end of the changed bytes", self.changed_end()),
                    ("the peak", reach),
                )?;
                for twin in &mut self.twins {
                    let canvas = twin.memory_mut();
                    let pattern = canvas.pattern;
                    canvas
                        .as_mut()
                        .iter_mut()
                        .skip(self.ls as usize)
                        .for_each(|byte| *byte = pattern);
                }
            }
        }
        let [first, second] = self.twins.each_ref().map(Native::memory);
        if !(first.margins_are_whole() && second.margins_are_whole()) {
            return Err(Finding::new(Check::Paint, "a byte outside the worker's memory changed"));
        }
        Finding::equal(
            Check::Paint,
            ("the end of the changed bytes", self.changed_end()),
            ("the peak", self.peak),
        )?;
        if first.as_ref().get(..self.ls as usize) != second.as_ref().get(..self.ls as usize) {
            return Err(Finding::new(
                Check::Paint,
                "a live byte was never written: it differs with the paint",
            ));
        }
        Ok(())
    }

    fn changed_end(&self) -> u32 {
        self.twins.iter().map(|twin| twin.memory().changed_end()).max().unwrap_or(0) as u32
    }
}

impl Driver for Painted {
    fn send(&mut self, command: &Command) -> Result<Reply, Error> {
        // An audit's inspections are not numbered, so that both checks name a command alike.
        self.commands += u64::from(!matches!(command, Command::Inspect));
        let [reply, _] = self.twins.each_mut().map(|twin| twin.run(command, ()));
        match self.check(command, &reply) {
            Ok(()) => Ok(reply),
            Err(finding) => Err(finding.after(self.commands, command)),
        }
    }

    fn limits(&self) -> Limits {
        self.twins[0].limits()
    }

    fn refusals(&self) -> Option<Refusals> {
        self.twins[0].refusals()
    }
}

impl Canvas {
    fn margins_are_whole(&self) -> bool {
        let margin = [self.pattern; MARGIN_BYTES];
        self.bytes.starts_with(&margin) && self.bytes.ends_with(&margin)
    }

    /// One past the highest byte of the memory that is no longer paint.
    fn changed_end(&self) -> usize {
        let clean = [self.pattern; 1024];
        let mut memory = self.as_ref();
        while let Some(rest) = memory.strip_suffix(&clean) {
            memory = rest;
        }
        memory.iter().rposition(|&byte| byte != self.pattern).map_or(0, |last| last + 1)
    }
}

impl AsRef<[u8]> for Canvas {
    fn as_ref(&self) -> &[u8] {
        &self.bytes[MARGIN_BYTES..self.bytes.len() - MARGIN_BYTES]
    }
}

impl AsMut<[u8]> for Canvas {
    fn as_mut(&mut self) -> &mut [u8] {
        let end = self.bytes.len() - MARGIN_BYTES;
        &mut self.bytes[MARGIN_BYTES..end]
    }
}

#[cfg(test)]
mod tests {
    use cellcity_core::{Chunk, Config};

    use super::*;

    /// What the paint says once the byte at `offset` from the start of the memory is overwritten.
    fn verdict_after_writing(offset: isize) -> String {
        let mut painted = Painted::new(256 * 1024);
        painted
            .send(&Command::Init {
                config: Config::new(0),
                chunks: [Chunk::around(0.0, 0.0)].into(),
            })
            .unwrap();
        painted.twins[1].memory_mut().bytes[MARGIN_BYTES.strict_add_signed(offset)] = 0x55;
        painted.send(&Command::Inspect).unwrap_err().to_string()
    }

    #[test]
    fn a_stray_write_shows_wherever_it_lands() {
        assert!(
            verdict_after_writing(45)
                .ends_with("the end of the changed bytes is 46 but the peak is 45")
        );
        assert!(verdict_after_writing(256 * 1024 - 1).ends_with("is 262144 but the peak is 45"));
        assert!(verdict_after_writing(-1).ends_with("outside the worker's memory changed"));
        assert!(verdict_after_writing(256 * 1024).ends_with("outside the worker's memory changed"));
        assert!(verdict_after_writing(0).ends_with("it differs with the paint"));
    }
}
