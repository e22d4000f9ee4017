//! Makes a failing run smaller. Any list of commands is a fair test, so no edit needs repair.

use std::ops::Range;

use cellcity_core::View;
use proptest::strategy::ValueTree;

use crate::protocol::Command;

/// A list of commands on its way to the least that still fails: the value tree of
/// [`Scenarios`](super::Scenarios).
#[derive(Clone, Debug)]
pub struct Shrinking {
    smallest_failing: Vec<Command>,
    trial: Option<Vec<Command>>,
    /// What remains of this pass. The next edit is last.
    edits: Vec<Edit>,
    pass_helped: bool,
}

#[derive(Clone, Debug)]
enum Edit {
    Remove(Range<usize>),
    DropJob { command: usize, job: usize },
    DropLastChunks { command: usize, count: usize },
    OpenPlanes(usize),
    ZeroTime(usize),
    ZeroColumn { command: usize, column: usize },
}

impl Shrinking {
    pub(super) fn new(commands: Vec<Command>) -> Self {
        Self { smallest_failing: commands, trial: None, edits: Vec::new(), pass_helped: true }
    }

    fn propose(&mut self) -> bool {
        self.trial = None;
        while self.trial.is_none() {
            match self.edits.pop() {
                Some(edit) => self.trial = edit.apply(&self.smallest_failing),
                None if std::mem::take(&mut self.pass_helped) => {
                    self.edits = Edit::all(&self.smallest_failing);
                }
                None => return false,
            }
        }
        true
    }
}

impl ValueTree for Shrinking {
    type Value = Vec<Command>;

    fn current(&self) -> Vec<Command> {
        self.trial.as_ref().unwrap_or(&self.smallest_failing).clone()
    }

    fn simplify(&mut self) -> bool {
        if let Some(trial) = self.trial.take() {
            self.smallest_failing = trial;
            self.pass_helped = true;
        }
        self.propose()
    }

    fn complicate(&mut self) -> bool {
        self.trial.is_some() && self.propose()
    }
}

impl Edit {
    /// In reverse: long removals are tried first, each from the end backwards.
    fn all(commands: &[Command]) -> Vec<Self> {
        let mut edits = Vec::new();
        let powers_up_to = |most: usize| (0..usize::BITS - most.leading_zeros()).map(|n| 1 << n);
        for (command, contents) in commands.iter().enumerate() {
            match contents {
                Command::Init { chunks, .. } => edits.extend(
                    powers_up_to(chunks.len()).map(|count| Self::DropLastChunks { command, count }),
                ),
                Command::Table { .. } => {
                    edits.extend((0..4).map(|column| Self::ZeroColumn { command, column }));
                }
                Command::Jobs { jobs, .. } => {
                    edits.extend([Self::OpenPlanes(command), Self::ZeroTime(command)]);
                    edits.extend((0..jobs.len()).map(|job| Self::DropJob { command, job }));
                }
                Command::Configure(_) | Command::Inspect => {}
            }
        }
        for length in powers_up_to(commands.len()) {
            let starts = (0..commands.len()).step_by(length);
            edits.extend(starts.map(|start| Self::Remove(start..start + length)));
        }
        edits
    }

    /// `None` if it would change nothing, as when removals have moved its command.
    fn apply(self, commands: &[Command]) -> Option<Vec<Command>> {
        let (Self::Remove(Range { start: index, .. })
        | Self::DropJob { command: index, .. }
        | Self::DropLastChunks { command: index, .. }
        | Self::OpenPlanes(index)
        | Self::ZeroTime(index)
        | Self::ZeroColumn { command: index, .. }) = self;
        let mut command = commands.get(index)?.clone();
        match (self, &mut command) {
            (Self::Remove(range), _) => {
                return Some(
                    [&commands[..index], commands.get(range.end..).unwrap_or(&[])].concat(),
                );
            }
            (Self::DropJob { job, .. }, Command::Jobs { jobs, .. }) if job < jobs.len() => {
                jobs.remove(job);
            }
            (Self::DropLastChunks { count, .. }, Command::Init { chunks, .. }) => {
                *chunks = chunks[..chunks.len().checked_sub(count)?].into();
            }
            (Self::OpenPlanes(_), Command::Jobs { view, .. })
                if view.planes != View::OPEN_PLANES =>
            {
                view.planes = View::OPEN_PLANES;
            }
            (Self::ZeroTime(_), Command::Jobs { view, .. }) if view.time_s != 0.0 => {
                view.time_s = 0.0;
            }
            (Self::ZeroColumn { column, .. }, Command::Table { floats, .. })
                if floats.iter().skip(column).step_by(4).any(|&value| value != 0.0) =>
            {
                floats.iter_mut().skip(column).step_by(4).for_each(|value| *value = 0.0);
            }
            _ => return None,
        }
        Some([&commands[..index], &[command], &commands[index + 1..]].concat())
    }
}
