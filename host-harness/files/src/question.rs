//! What a file leaves open, and how its user can settle it.

use std::fmt::{self, Display};

use super::setting::Setting;
use super::words::printable;

/// A point on which a file can be read in more than one way, with different results.
///
/// A reader gathers all of a file's questions, and then stops with [`Error::ask`](crate::Error::ask).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    finding: String,
    answers: Vec<String>,
}

impl Question {
    /// `finding` says what was seen in the file.
    pub fn new(finding: impl Display) -> Self {
        Self { finding: finding.to_string(), answers: Vec::new() }
    }

    /// Adds the settings to give if `condition` holds, such as "it is in feet".
    pub fn answer(
        self,
        condition: impl Display,
        settings: impl IntoIterator<Item = Setting>,
    ) -> Self {
        let settings: Vec<_> = settings.into_iter().map(|setting| setting.to_string()).collect();
        self.advise(condition, settings.join(" "))
    }

    /// Adds what to do in a case that no setting settles.
    pub fn advise(mut self, condition: impl Display, advice: impl Display) -> Self {
        self.answers.push(format!("If {condition}: {advice}"));
        self
    }

    /// The question on one line, for when its answer changes no result.
    pub fn into_note(self) -> String {
        [vec![self.finding], self.answers].concat().join(". ")
    }
}

impl Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.", printable(&self.finding))?;
        self.answers.iter().try_for_each(|answer| write!(f, "\n       {}", printable(answer)))
    }
}
