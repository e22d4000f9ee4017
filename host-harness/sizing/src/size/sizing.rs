//! The answer to a question.

use std::sync::atomic::{AtomicU64, Ordering};
use std::{panic, thread};

use serde::{Serialize, Serializer};
use serde_json::json;

use super::bound::Bound;
use super::question::Goal;
use super::search::{Search, Sizes};
use super::{Error, Log, Oversized, Question, Run};

/// The runs that answer a [`Question`] for one log. It serialises as `cellcity size --json` prints it.
#[derive(Clone, Debug)]
pub struct Sizing<'a> {
    pub(super) log: &'a Log,
    pub(super) question: Question,
    pub(super) goal: Goal,
    bound: Bound,
    runs: Vec<Run>,
    curves: Vec<Point>,
}

/// The curves at one memory.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Point {
    /// What each run had to fit.
    pub ram_bytes: u32,
    /// One for each policy.
    pub runs: Vec<Run>,
}

impl Point {
    pub(super) fn best(&self) -> &Run {
        self.runs.iter().min_by_key(|run| run.rank()).expect("there is a policy")
    }
}

impl Question {
    /// Searches, on a thread for each policy. `on_progress` is told the work done and a rough total.
    ///
    /// # Errors
    /// As [`check`](Self::check), if the keys are too small for the log, or if an audit fails.
    pub fn answer<'a>(
        &self,
        log: &'a Log,
        on_progress: impl Fn(u64, u64) + Sync,
    ) -> Result<Sizing<'a>, Error> {
        self.check()?;
        self.check_keys(log)?;
        let mut question = self.clone();
        question.policies.sort_unstable();
        question.policies.dedup();
        let (goal, sizes, bound) = (self.goal(log), Sizes::new(log), Bound::new(log));

        let for_curves = match self.bytes {
            Some(_) => Self { bytes: None, entries: None, slack: None, ..question.clone() },
            None => question.clone(),
        };
        let memories = match goal == Goal::Curves || self.wants_curves {
            true => Search::curve_memories(&sizes, &for_curves),
            false => Vec::new(),
        };

        let usual_runs = (self.usual_runs(goal) + memories.len() * 3 / 2) * question.policies.len();
        let (done, total) = (AtomicU64::new(0), usual_runs as u64 * log.request_count());
        let on_played = |played| on_progress(done.fetch_add(played, Ordering::Relaxed), total);
        let search = |policy| -> Result<_, Error> {
            let (sizes, bound, question, on_played) = (&sizes, &bound, &question, &on_played);
            let search = Search { log, sizes, bound, question, policy, on_played };
            let curve = Search { question: &for_curves, ..search }.curve(&memories)?;
            let runs = match goal {
                Goal::Curves => curve.clone(),
                Goal::FewestMisses(ram) => vec![search.fewest_misses(ram, 0)?],
                Goal::LeastMemory(allowed) => vec![search.least_memory(allowed)?],
            };
            Ok((runs, curve))
        };
        let found: Result<Vec<_>, Error> = thread::scope(|scope| {
            let spawn = |&policy| scope.spawn(move || search(policy));
            let threads: Vec<_> = question.policies.iter().map(spawn).collect();
            let joined = threads.into_iter().map(|thread| thread.join());
            joined.map(|found| found.unwrap_or_else(|cause| panic::resume_unwind(cause))).collect()
        });
        let (runs, curves): (Vec<_>, Vec<_>) = found?.into_iter().unzip();

        let mut runs = runs.concat();
        runs.sort_by_key(|run| match goal {
            Goal::LeastMemory(allowed) if run.misses <= allowed => (run.ram_bytes, run.rank()),
            _ => (u32::MAX, run.rank()),
        });
        let point = |(index, &ram_bytes): (usize, &u32)| Point {
            ram_bytes,
            runs: curves.iter().map(|curve| curve[index].clone()).collect(),
        };
        let curves = memories.iter().enumerate().map(point).collect();
        Ok(Sizing { log, question, goal, bound, runs, curves })
    }

    /// About how many runs a policy takes.
    fn usual_runs(&self, goal: Goal) -> usize {
        match goal {
            Goal::Curves => 0,
            Goal::FewestMisses(_) if self.bytes.or(self.entries.map(u32::from)).is_none() => 20,
            Goal::FewestMisses(_) if self.slack.is_none() && self.max_move.is_some() => 6,
            Goal::FewestMisses(_) => 1,
            Goal::LeastMemory(_) => 100,
        }
    }
}

impl Sizing<'_> {
    /// Best first: by least memory where that was asked for, and else by fewest misses.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// The first run.
    pub fn best(&self) -> &Run {
        &self.runs[0]
    }

    /// Least memory first. Empty unless they are the answer, or were asked for.
    pub fn curves(&self) -> &[Point] {
        &self.curves
    }

    /// Whether the best run meets the limit on misses, if there is one.
    pub fn meets_max_miss(&self) -> Option<bool> {
        self.question.allowed_misses(self.log).map(|allowed| self.best().misses <= allowed)
    }

    /// No cache with at most `bytes` of values misses less on this log, whatever its policy. This is
    /// PFOO-L (Berger, Beckmann and Harchol-Balter, 2018).
    pub fn lower_bound(&self, bytes: u32) -> u64 {
        self.bound.misses(bytes)
    }

    /// The best run's room for values or, for curves, their least; and the keys that never fit that.
    pub fn never_fit(&self) -> (u32, Vec<Oversized>) {
        let run = if self.goal == Goal::Curves { self.curves[0].best() } else { self.best() };
        (run.bytes, self.log.oversized(run.bytes))
    }

    /// The size to hold the best run against the lower bound at.
    pub(super) fn size_asked(&self) -> u32 {
        self.question.bytes.or(self.question.ram_bytes).unwrap_or(self.best().ram_bytes)
    }
}

impl Serialize for Sizing<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Json<'a> {
            log: &'a str,
            synthetic: bool,
            requests: u64,
            first_requests: u64,
            size_changes: u64,
            meets_max_miss: Option<bool>,
            runs: &'a [Run],
            declaration: serde_json::Value,
            lower_bounds: Vec<serde_json::Value>,
            never_fit_bytes: u32,
            never_fit: Vec<Oversized>,
        }
        let bound = |bytes| json!({ "bytes": bytes, "misses": self.lower_bound(bytes) });
        let sizes = match self.goal {
            Goal::Curves => self.curves.iter().map(|point| point.ram_bytes).collect(),
            _ => vec![self.size_asked()],
        };
        let (best, (never_fit_bytes, never_fit)) = (self.best(), self.never_fit());
        let json = Json {
            log: self.log.label(),
            synthetic: self.log.is_synthetic(),
            requests: self.log.request_count(),
            first_requests: self.log.key_count(),
            size_changes: self.log.size_changes(),
            meets_max_miss: self.meets_max_miss(),
            runs: &self.runs,
            declaration: json!({ "rust": best.rust_declaration(), "c": best.c_declaration() }),
            lower_bounds: sizes.into_iter().map(bound).collect(),
            never_fit_bytes,
            never_fit,
        };
        json.serialize(serializer)
    }
}
