//! What the kit found.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use super::heap::Heap;
use super::rule::Rule;

/// Every rule that was promised held.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// What chose the sequences.
    pub seed: u64,
    /// The calls that were made.
    pub calls: u64,
    /// Each promised rule, and how often it was at stake. A zero shows nothing.
    pub held: BTreeMap<Rule, u64>,
    /// The rules that were opted out of, or that need an order or a state which the cache has not.
    pub not_promised: Vec<Rule>,
    /// How far the sequences went.
    pub reach: Reach,
    /// The real heap, if the [`CountingAllocator`](super::CountingAllocator) is installed.
    pub heap: Option<Heap>,
}

/// The edges that the sequences met, and the largest values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reach {
    /// Values that took exactly the free bytes.
    pub exact_fits: u64,
    /// Values that needed one byte more.
    pub one_byte_over: u64,
    /// The most entries at once.
    pub entries: usize,
    /// The most of them that were pinned.
    pub pinned: usize,
    /// The most victims of one insert.
    pub victims: usize,
    /// The longest value that was stored.
    pub value_bytes: usize,
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} calls from seed {}", self.calls, self.seed)?;
        for (rule, times) in &self.held {
            match times {
                0 => writeln!(f, "  never at stake: {rule}")?,
                _ => writeln!(f, "  held {times} times: {rule}")?,
            }
        }
        for rule in &self.not_promised {
            writeln!(f, "  not promised: {rule}")?;
        }
        let Reach { exact_fits, one_byte_over, entries, pinned, victims, value_bytes } = self.reach;
        write!(
            f,
            "{exact_fits} exact fits and {one_byte_over} one byte over; at most {entries} entries, \
             {pinned} pinned, {victims} victims at once and {value_bytes} bytes in a value"
        )?;
        self.heap.map_or(Ok(()), |heap| write!(f, "\n{heap}"))
    }
}

/// A call of a [`Subject`](super::Subject).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Call {
    /// A key, and the length of its value.
    Insert(u32, usize),
    /// A key to read.
    Get(u32),
    /// A key to remove.
    Remove(u32),
    /// A key, and whether it is to be pinned.
    SetPinned(u32, bool),
    /// The few calls that put this rule at stake, on a key of their own.
    Try(Rule),
}

impl Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Insert(key, len) => write!(f, "insert({key}, &[_; {len}])"),
            Self::Get(key) => write!(f, "get({key})"),
            Self::Remove(key) => write!(f, "remove({key})"),
            Self::SetPinned(key, is_pinned) => write!(f, "set_pinned({key}, {is_pinned})"),
            Self::Try(rule) => write!(f, "the kit's calls for Rule::{rule:?}"),
        }
    }
}

/// A broken rule, and the fewest calls that were found to break it.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// `None` if the cache panicked.
    pub rule: Option<Rule>,
    /// What was seen.
    pub detail: String,
    /// What chose the sequences.
    pub seed: u64,
    /// What the cache was made with.
    pub budget: usize,
    /// From an empty cache. The last one breaks the rule.
    pub calls: Vec<Call>,
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rule, detail, seed, budget, calls } = self;
        match rule {
            Some(rule) => writeln!(f, "Rule::{rule:?} ({rule}) is broken: {detail}")?,
            None => writeln!(f, "The cache panicked: {detail}")?,
        }
        write!(f, "With a budget of {budget} bytes, from seed {seed}:")?;
        calls.iter().try_for_each(|call| write!(f, "\n  {call}"))
    }
}

/// The same as `Display`, since `unwrap` and a test's `?` print this.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}
