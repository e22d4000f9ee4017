//! A file of one JSON document or many, whose long lists are read an item at a time.

mod value;

use std::cell::Cell;
use std::fmt;
use std::io::{BufReader, Read};
use std::path::Path;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::error::Category;
use serde_json::{Map, Value};

pub use self::value::{as_text, corners, excerpt, items, member, number, text};
use crate::limits::{self, MAX_PIECE_BYTES};
use crate::words::count;
use crate::{Error, inspected};

/// The values in one piece. In memory each takes up to 150 bytes, however short it is.
const MAX_PIECE_VALUES: usize = 12_000_000;
/// An object takes the memory of so many values.
const VALUES_IN_AN_OBJECT: usize = 8;
/// A member that is passed over costs a byte of memory for each open bracket.
const MAX_SKIPPED_BYTES: usize = 4095 << 20;
/// It begins each text of an RFC 8142 sequence, and is valid nowhere else.
const RECORD_SEPARATOR: u8 = 0x1e;

/// How to read a member of a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// It goes into the document.
    Whole,
    /// Its items go to [`Handler::item`], and the document gets `true` in its place.
    ByItem,
    /// It is passed over, and the document gets `true` in its place.
    Skipped,
}

/// Where an item lies.
#[derive(Clone, Copy, Debug)]
pub struct Within<'a> {
    /// The members of its document that came earlier.
    pub document: &'a Value,
    /// The member that holds it, in lower case. It is empty if the document is itself a list.
    pub list: &'a str,
    /// Its own name, if an object holds it.
    pub name: &'a str,
}

/// Takes a file's pieces. An error that names no place is given the line and the column.
pub trait Handler {
    /// How to read the member of this name, which is in lower case.
    fn reading(&self, name: &str) -> Reading;

    /// Takes one item of a long list.
    fn item(&mut self, within: Within<'_>, item: Value) -> Result<(), Error>;

    /// Takes an object at its end. Members come in any order, so only then is its kind clear.
    fn document(&mut self, document: Value) -> Result<(), Error>;
}

/// Hands every document of `text` to `handler`.
///
/// # Errors
/// If it is not JSON or is past a limit, or as `handler` says.
pub fn walk(path: &Path, text: impl Read, handler: &mut dyn Handler) -> Result<(), Error> {
    let budget = Cell::new(Budget::PIECE);
    let limited = inspected(text, |bytes| {
        bytes.iter_mut().filter(|byte| **byte == RECORD_SEPARATOR).for_each(|byte| *byte = b' ');
        budget.get().spend(bytes).map(|left| budget.set(left))
    });
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(limited));
    let mut walker = Walker { handler, budget: &budget, refusal: None };
    loop {
        budget.set(Budget::PIECE);
        let read = match json.end() {
            Ok(()) => return Ok(()),
            Err(cause) if cause.is_io() => Err(cause),
            Err(_) => Part(&mut walker, None).deserialize(&mut json),
        };
        read.map_err(|cause| located(path, &cause, walker.refusal.take()))?;
    }
}

fn located(path: &Path, cause: &serde_json::Error, refusal: Option<Error>) -> Error {
    let (line, column, message) = (cause.line(), cause.column(), cause.to_string());
    let message = message.trim_end_matches(&format!(" at line {line} column {column}"));
    let error = refusal.unwrap_or_else(|| match cause.classify() {
        Category::Eof => Error::new(path, "the JSON ends early; is the file cut short?"),
        Category::Syntax if message.contains("recursion") => Error::new(path, limits::too_deep()),
        Category::Syntax => Error::new(path, format!("is not valid JSON: {message}")),
        // A message may quote a value of any length.
        _ => Error::new(path, format!("{message:.400}")),
    });
    match error.place() {
        None if line > 0 => error.at(format_args!("line {line}, column {column}")),
        _ => error,
    }
}

/// What the parser may still read before it finishes a piece.
#[derive(Clone, Copy)]
struct Budget {
    max_bytes: usize,
    bytes: usize,
    values: usize,
}

impl Budget {
    const PIECE: Self = Self { max_bytes: MAX_PIECE_BYTES, bytes: 0, values: MAX_PIECE_VALUES };
    const SKIPPED: Self = Self { max_bytes: MAX_SKIPPED_BYTES, bytes: 0, values: usize::MAX };

    /// Punctuation within a string counts too, which errs on the safe side.
    fn spend(self, text: &[u8]) -> Result<Self, String> {
        let cost = |byte: &u8| match byte {
            b'{' => VALUES_IN_AN_OBJECT,
            _ => usize::from(matches!(byte, b'[' | b',')),
        };
        let bytes = self.bytes + text.len();
        match self.values.checked_sub(text.iter().map(cost).sum()) {
            _ if bytes > self.max_bytes => {
                Err(limits::too_long("a feature or object", self.max_bytes))
            }
            Some(values) => Ok(Self { bytes, values, ..self }),
            None => Err(format!(
                "a feature or object has more values than the limit of {}",
                count(MAX_PIECE_VALUES)
            )),
        }
    }
}

struct Walker<'a> {
    handler: &'a mut dyn Handler,
    budget: &'a Cell<Budget>,
    /// The handler's error, which the parser could only carry as text.
    refusal: Option<Error>,
}

impl Walker<'_> {
    fn hand<E: de::Error>(
        &mut self,
        piece: impl FnOnce(&mut dyn Handler) -> Result<(), Error>,
    ) -> Result<(), E> {
        self.budget.set(Budget::PIECE);
        self.refusal = piece(self.handler).err();
        if self.refusal.is_some() { Err(E::custom("refused")) } else { Ok(()) }
    }
}

/// A document, or one of its long lists.
struct Part<'a, 'b>(&'a mut Walker<'b>, Option<Within<'a>>);

impl<'de> DeserializeSeed<'de> for Part<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Part<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.1 {
            Some(within) => write!(f, "a list of {}", within.list),
            None => f.write_str("an object or an array"),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let within = self.1.unwrap_or(Within { document: &Value::Null, list: "", name: "" });
        while let Some(item) = items.next_element()? {
            self.0.hand(|handler| handler.item(within, item))?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let Self(walker, within) = self;
        let Some(within) = within else { return read_document(walker, members) };
        while let Some((name, item)) = members.next_entry::<String, Value>()? {
            walker.hand(|handler| handler.item(Within { name: &name, ..within }, item))?;
        }
        Ok(())
    }
}

fn read_document<'de, A: MapAccess<'de>>(
    walker: &mut Walker<'_>,
    mut members: A,
) -> Result<(), A::Error> {
    let mut document = Value::Object(Map::new());
    while let Some(name) = members.next_key::<String>()? {
        let list = name.to_lowercase();
        let value = match walker.handler.reading(&list) {
            Reading::Whole => members.next_value()?,
            Reading::ByItem => {
                let within = Within { document: &document, list: &list, name: "" };
                members.next_value_seed(Part(walker, Some(within)))?;
                Value::Bool(true)
            }
            Reading::Skipped => {
                let before = walker.budget.replace(Budget::SKIPPED);
                members.next_value::<IgnoredAny>()?;
                walker.budget.set(before);
                Value::Bool(true)
            }
        };
        document[name] = value;
    }
    walker.hand(|handler| handler.document(document))
}
