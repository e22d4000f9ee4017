//! The answer to a question.

use std::sync::atomic::{AtomicU64, Ordering};
use std::{panic, thread};

use serde::{Serialize, Serializer};
use serde_json::json;

use super::bound::Bound;
use super::question::Goal;
use super::search::{Search, Sizes};
use super::shape::{Language, Shape};
use super::{Error, Log, Oversized, Policy, Question, Run};

/// The curves flatten where they have this many in ten of the hits that any cache could have.
const FLAT_TENTHS: u64 = 9;

/// The runs that answer a [`Question`] for one log. It serialises as `cellcity size --json` prints it.
#[derive(Clone, Debug)]
pub struct Sizing<'a> {
    pub(super) log: &'a Log,
    pub(super) question: Question,
    pub(super) goal: Goal,
    pub(super) bound: Bound,
    /// Whether the best run has room for every value of the log.
    pub(super) holds_all: bool,
    runs: Vec<Run>,
    c_run: Option<Run>,
    curves: Vec<Point>,
}

/// The curves at one memory.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Point {
    /// What each run had to fit.
    pub ram_bytes: u32,
    /// One for each policy that fits.
    pub runs: Vec<Run>,
}

impl Point {
    pub(super) fn best(&self) -> &Run {
        self.runs.iter().min_by_key(|run| run.rank()).expect("a policy fits")
    }
}

impl Question {
    /// Searches, on a thread for each policy. `on_progress` is told the work done, and a total that it
    /// seldom passes.
    ///
    /// # Errors
    /// As [`check`](Self::check), if no value fits, if the keys are too small for the log, or if an audit fails.
    pub fn answer<'a>(
        &self,
        log: &'a Log,
        on_progress: impl Fn(u64, u64) + Sync,
    ) -> Result<Sizing<'a>, Error> {
        self.check()?;
        self.check_against(log)?;
        let question = Self { policies: self.policies_that_fit(Some(log))?, ..self.clone() };
        let for_curves = match self.bytes {
            Some(_) => Self { bytes: None, entries: None, slack: None, ..question.clone() },
            None => question.clone(),
        };
        let shape = |policy| Shape::new(policy, self, Some(log));
        // A value takes the same room under every policy.
        let any_shape = shape(Policy::Lru);
        let (goal, sizes) = (self.goal(log), Sizes::new(log, any_shape));
        let bound = Bound::new(log, |key, len| any_shape.room(key, len));

        let (done, total) = (AtomicU64::new(0), question.most_runs(goal) * log.steps.len() as u64);
        let on_played = |played| on_progress(done.fetch_add(played, Ordering::Relaxed), total);
        let search = |question, shape| {
            let least_bytes = Question::least_bytes(question, shape, Some(log));
            Search {
                log,
                sizes: &sizes,
                bound: &bound,
                question,
                shape,
                least_bytes,
                on_played: &on_played,
            }
        };
        let searches = |question| {
            Vec::from_iter(Question::shapes(question, log).map(|shape| search(question, shape)))
        };

        let has_curves = goal == Goal::Curves || self.wants_curves;
        let mut curves = if has_curves { draw_curves(&searches(&for_curves))? } else { Vec::new() };
        let ram_for_all = search(&for_curves, shape(question.policies[0])).ram_for_all();
        let ram = match goal {
            Goal::Curves => Some(where_flat(&curves, ram_for_all, log, &bound)),
            _ => self.ram_bytes,
        };
        let mut searches = searches(&question);
        searches.retain(|search| ram.is_none_or(|ram| search.least_ram_bytes() <= ram));
        let mut runs = on_threads(&searches, |search| match goal {
            Goal::LeastMemory(allowed) => search.least_memory(allowed),
            _ => search.fewest_misses(ram.unwrap_or(super::MAX_RAM_BYTES), 0),
        })?;
        if has_curves && self.bytes.is_none() {
            substitute(&mut curves, ram, &runs);
        }
        runs.sort_by_key(|run| match goal {
            Goal::LeastMemory(allowed) if run.misses <= allowed => (run.ram_bytes, run.rank()),
            _ => (u32::MAX, run.rank()),
        });

        let (best, in_c) =
            (&runs[0], search(&question, Shape { language: Language::C, ..runs[0].shape }));
        let same_in_c = Run {
            shape: in_c.shape,
            ram_bytes: in_c.shape.ram_bytes(best.bytes, best.entries),
            ..best.clone()
        };
        let c_run = match ram {
            Some(ram) if in_c.least_ram_bytes() > ram => None,
            Some(ram) if same_in_c.ram_bytes > ram => Some(in_c.fewest_misses(ram, 0)?),
            _ => Some(same_in_c),
        };
        let holds_all = best.evictions == 0 && best.refusals == 0;
        Ok(Sizing {
            log,
            question: question.clone(),
            goal,
            bound: bound.clone(),
            holds_all,
            runs,
            c_run,
            curves,
        })
    }

    fn shapes<'a>(&'a self, log: &'a Log) -> impl Iterator<Item = Shape> {
        self.policies.iter().map(|&policy| Shape::new(policy, self, Some(log)))
    }

    fn most_runs(&self, goal: Goal) -> u64 {
        let for_curves = if goal == Goal::Curves || self.wants_curves { 20 } else { 0 };
        let for_answer = match goal {
            Goal::LeastMemory(_) => 70,
            _ if self.bytes.is_some() || self.entries.is_some() => 3,
            _ => 16,
        };
        (for_curves + for_answer) * self.policies.len() as u64 + for_answer.min(16)
    }
}

fn on_threads<T: Send>(
    searches: &[Search<'_>],
    work: impl Fn(&Search<'_>) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    thread::scope(|scope| {
        let threads: Vec<_> = searches.iter().map(|search| scope.spawn(|| work(search))).collect();
        let joined = threads.into_iter().map(|thread| thread.join());
        joined.map(|found| found.unwrap_or_else(|cause| panic::resume_unwind(cause))).collect()
    })
}

/// The policy that takes the most memory decides where the curves are drawn.
fn draw_curves(searches: &[Search<'_>]) -> Result<Vec<Point>, Error> {
    let largest = searches.iter().max_by_key(|search| search.least_ram_bytes());
    let memories = largest.expect("a policy fits").curve_memories();
    let curves = on_threads(searches, |search| search.curve(&memories))?;
    let point = |(index, &ram_bytes): (usize, &u32)| Point {
        ram_bytes,
        runs: curves.iter().map(|curve| curve[index].clone()).collect(),
    };
    Ok(memories.iter().enumerate().map(point).collect())
}

/// The least memory that has most of the hits. One that holds the whole log only shows how long the log
/// is, so it is chosen only if no smaller one has any.
fn where_flat(curves: &[Point], ram_for_all: u32, log: &Log, bound: &Bound) -> u32 {
    let hits = |point: &Point| log.request_count().saturating_sub(point.best().misses);
    // The bound knows nothing of what a firmware removes or lets expire.
    let possible = match log.is_recorded {
        true => curves.iter().map(hits).max().unwrap_or(0),
        false => log.request_count() - bound.unavoidable,
    };
    let mut smaller =
        curves.iter().filter(|point| point.ram_bytes < ram_for_all && hits(point) > 0);
    let flat = smaller.clone().find(|point| 10 * hits(point) >= FLAT_TENTHS * possible);
    let whole = || curves.iter().min_by_key(|point| point.best().misses);
    flat.or_else(|| smaller.next_back()).or_else(whole).map_or(ram_for_all, |point| point.ram_bytes)
}

/// The answer comes of a longer search than the curves do, and one memory must have one figure.
fn substitute(curves: &mut Vec<Point>, ram: Option<u32>, runs: &[Run]) {
    if let Some(ram_bytes) = ram {
        curves.retain(|point| point.ram_bytes != ram_bytes);
        curves.push(Point { ram_bytes, runs: runs.to_vec() });
        curves.sort_by_key(|point| point.ram_bytes);
    }
}

impl Sizing<'_> {
    /// One for each policy, best first: by least memory where that was asked for, and else by fewest misses.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// The first run.
    pub fn best(&self) -> &Run {
        &self.runs[0]
    }

    /// The best policy in C, whose bookkeeping is larger. `None` if it cannot fit the memory.
    pub fn c_run(&self) -> Option<&Run> {
        self.c_run.as_ref()
    }

    /// Least memory first. Empty unless they are the answer, or were asked for.
    pub fn curves(&self) -> &[Point] {
        &self.curves
    }

    /// Whether the best run meets the limit on misses, if there is one.
    pub fn meets_max_miss(&self) -> Option<bool> {
        self.question.allowed_misses(self.log).map(|allowed| self.best().misses <= allowed)
    }

    /// No cache with at most `bytes` of values misses less on this log, whatever its policy, if it takes a
    /// changed size for a miss. This is PFOO-L (Berger, Beckmann and Harchol-Balter, 2018).
    pub fn lower_bound(&self, bytes: u32) -> u64 {
        self.bound.misses(bytes)
    }

    /// The best run's room for values, and the keys that never fit that.
    pub fn never_fit(&self) -> (u32, Vec<Oversized>) {
        let Run { bytes, shape, .. } = *self.best();
        let most = bytes.min(super::question::MAX_VALUE_BYTES);
        (bytes, self.log.oversized(most, |key, len| shape.room(key, len)))
    }

    /// The size to hold the best run against the lower bound at.
    pub(super) fn size_asked(&self) -> u32 {
        self.question.bytes.or(self.question.ram_bytes).unwrap_or(self.best().ram_bytes)
    }
}

impl Serialize for Sizing<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bound = |bytes| json!({ "bytes": bytes, "misses": self.lower_bound(bytes) });
        let sizes = match self.goal {
            Goal::Curves => self.curves.iter().map(|point| point.ram_bytes).collect(),
            _ => vec![self.size_asked()],
        };
        let (never_fit_bytes, never_fit) = self.never_fit();
        let json = json!({
            "log": self.log.label(),
            "synthetic": self.log.is_synthetic(),
            "requests": self.log.request_count(),
            "keys": self.log.key_count(),
            "firstRequests": self.bound.first_requests,
            "sizeChanges": self.log.size_changes(),
            "notes": self.log.notes(),
            "meetsMaxMiss": self.meets_max_miss(),
            "runs": self.runs,
            "cRun": self.c_run,
            "curves": self.curves,
            "declaration": {
                "rust": self.best().rust_declaration(),
                "c": self.c_run().map(Run::c_declaration),
            },
            "lowerBounds": sizes.into_iter().map(bound).collect::<Vec<_>>(),
            "neverFitBytes": never_fit_bytes,
            "neverFit": never_fit,
        });
        json.serialize(serializer)
    }
}
