//! Makes a failing run smaller. Any list of commands is a fair test, so no edit needs repair.

mod edit;

use proptest::strategy::ValueTree;

use self::edit::{Edit, Run};
use crate::protocol::Command;

/// A list of commands on its way to the least that still fails: the value tree of
/// [`Scenarios`](super::Scenarios).
#[derive(Clone, Debug)]
pub struct Shrinking {
    smallest_failing: Run,
    trial: Option<Run>,
    /// What remains of this pass. The next edit is last.
    edits: Vec<Edit>,
    pass_helped: bool,
}

impl Shrinking {
    pub(super) fn new(commands: Vec<Command>) -> Self {
        Self {
            smallest_failing: commands.into_iter().map(Some).collect(),
            trial: None,
            edits: Vec::new(),
            pass_helped: true,
        }
    }

    /// Drops all but the first `length` commands of the trial, which has failed by then.
    pub(super) fn truncate(&mut self, length: usize) {
        let present = self.trial.iter_mut().flatten().filter(|command| command.is_some());
        present.skip(length).for_each(|command| *command = None);
    }

    fn propose(&mut self) -> bool {
        self.trial = None;
        while self.trial.is_none() {
            match self.edits.pop() {
                Some(edit) => self.trial = edit.apply(&self.smallest_failing),
                None if std::mem::take(&mut self.pass_helped) => {
                    self.smallest_failing.retain(Option::is_some);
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
        self.trial.as_ref().unwrap_or(&self.smallest_failing).iter().flatten().cloned().collect()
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
