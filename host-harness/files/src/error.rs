use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use super::words::printable;

/// What is wrong with a file, and where. It prints as `file: place: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    path: PathBuf,
    place: Option<String>,
    cause: String,
}

impl Error {
    /// An error about the file as a whole.
    pub fn new(path: impl AsRef<Path>, cause: impl Display) -> Self {
        Self { path: path.as_ref().to_owned(), place: None, cause: cause.to_string() }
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
        let Self { path, place, cause } = self;
        let message = match place {
            Some(place) => format!("{}: {place}: {cause}", path.display()),
            None => format!("{}: {cause}", path.display()),
        };
        f.write_str(&printable(&message))
    }
}

impl std::error::Error for Error {}
