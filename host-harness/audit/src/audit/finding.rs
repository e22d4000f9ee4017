use std::fmt::Display;

use crate::protocol::Command;
use crate::{Check, Error, Mismatch};

/// A [`Mismatch`] that does not know its command yet.
pub(crate) struct Finding {
    check: Check,
    detail: String,
}

impl Finding {
    #[cold]
    pub fn new(check: Check, detail: impl Display) -> Self {
        Self { check, detail: detail.to_string() }
    }

    #[inline]
    pub fn equal(
        check: Check,
        left: (impl Display, impl Into<u64>),
        right: (&str, impl Into<u64>),
    ) -> Result<(), Self> {
        let (found, expected) = (left.1.into(), right.1.into());
        if found == expected {
            Ok(())
        } else {
            Err(Self::new(
                check,
                format_args!("{} is {found} but {} is {expected}", left.0, right.0),
            ))
        }
    }

    #[inline]
    pub fn at_most(
        check: Check,
        (name, value): (&str, u32),
        (limit_name, limit): (&str, u32),
    ) -> Result<(), Self> {
        if value <= limit {
            Ok(())
        } else {
            Err(Self::new(
                check,
                format_args!("{name} is {value} but {limit_name} is only {limit}"),
            ))
        }
    }

    pub fn after(self, number: u64, command: &Command) -> Error {
        Box::new(Mismatch {
            check: self.check,
            number,
            command: command.to_string(),
            detail: self.detail,
        })
        .into()
    }
}
