use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use super::question::Question;
use super::words::printable;

/// What is wrong with a file, and where. It prints as `file: place: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    path: PathBuf,
    place: Option<String>,
    cause: String,
    questions: Vec<Question>,
}

impl Error {
    /// An error about the file as a whole.
    pub fn new(path: impl AsRef<Path>, cause: impl Display) -> Self {
        let (path, cause) = (path.as_ref().to_owned(), cause.to_string());
        Self { path, place: None, cause, questions: Vec::new() }
    }

    /// Lets a reader go on only if its file leaves nothing open.
    ///
    /// # Errors
    /// If there are any questions. The one error lists them all.
    pub fn ask(path: impl AsRef<Path>, questions: Vec<Question>) -> Result<(), Self> {
        let cause = match questions.len() {
            0 => return Ok(()),
            1 => "the result depends on a question that the file leaves open".into(),
            count => format!("the result depends on {count} questions that the file leaves open"),
        };
        Err(Self { questions, ..Self::new(path, cause) })
    }

    /// Names the place, such as `feature 3`.
    pub fn at(self, place: impl Display) -> Self {
        Self { place: Some(place.to_string()), ..self }
    }

    /// Names the line, counted from 1.
    pub fn at_line(self, line: u64) -> Self {
        self.at(format_args!("line {line}"))
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where in the file, if that is known.
    pub fn place(&self) -> Option<&str> {
        self.place.as_deref()
    }

    /// What is wrong there.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, place, cause, questions } = self;
        let message = match place {
            Some(place) => format!("{}: {place}: {cause}", path.display()),
            None => format!("{}: {cause}", path.display()),
        };
        f.write_str(&printable(&message))?;
        (1..)
            .zip(questions)
            .try_for_each(|(number, question)| write!(f, "\n  {number}. {question}"))
    }
}

impl std::error::Error for Error {}
