//! The sentences and tables that the terminal and the page share.

use super::question::Goal;
use super::units::memory;
use super::{Point, Policy, Run, Sizing};
use crate::input::words::{count, plural};
use crate::input::{Table, quoted};

const MAX_NAMED_KEYS: usize = 8;
const BEST: &str = " (best)";

#[doc(hidden)]
impl Sizing<'_> {
    pub fn percent(&self, misses: u64) -> String {
        format!("{:.2}%", 100.0 * misses as f64 / self.log.request_count() as f64)
    }

    /// What was measured on.
    pub fn heading(&self) -> String {
        let requests = plural(self.log.request_count(), "request");
        format!("{}: {requests} for {}", self.log.label(), plural(self.log.key_count(), "key"))
    }

    /// One sentence of answer, and one on whether another policy could help.
    pub fn verdict(&self) -> (String, String) {
        let best = self.best();
        let (policy, ram) = (best.policy, memory(best.ram_bytes));
        let misses =
            format!("{} of the requests ({})", self.percent(best.misses), count(best.misses));
        let limit = self.question.max_miss_percent.unwrap_or(100.0);
        let answer = match (self.goal, self.meets_max_miss()) {
            (Goal::Curves, _) if self.holds_all => {
                format!(
                    "The log is too short to show a curve: in {ram}, {policy} holds it all, and misses {misses}."
                )
            }
            (Goal::Curves, _) => {
                format!("The curve flattens at about {ram}, where {policy} misses {misses}.")
            }
            (Goal::LeastMemory(_), Some(true)) => format!(
                "{ram} is the least memory found for at most {limit}% of misses: {policy} misses {misses}."
            ),
            (Goal::LeastMemory(_), _) => format!(
                "No memory was found for at most {limit}% of misses. At best, {policy} misses {misses} in {ram}."
            ),
            (_, None) => format!("In {ram}, {policy} misses {misses}."),
            (_, Some(true)) => {
                format!("In {ram}, {policy} misses {misses}, which is within {limit}%.")
            }
            (_, Some(false)) => {
                format!("In {ram}, {policy} misses {misses}, which is over {limit}%.")
            }
        };

        let (bytes, first) = (self.size_asked(), self.percent(self.bound.first_requests));
        let (bound, bytes) = (self.lower_bound(bytes), memory(bytes));
        let which =
            if self.log.size_changes() > 0 { " that takes a changed size for a miss" } else { "" };
        let cause = format!(
            "First requests, which miss in any cache, are {first}. With {bytes} of values, no cache{which} \
             misses under {} ({}).",
            self.percent(bound),
            count(bound)
        );
        (answer, cause)
    }

    pub fn runs_table(&self) -> Table {
        let columns = [
            ("Policy", ""),
            ("Misses", ""),
            ("Memory", "All that the cache takes, in bytes."),
            ("Bytes", "The room for values."),
            ("Entries", ""),
            ("Slack", "The bytes that eviction keeps free, so that holes lie close together."),
            ("Missed bytes", "The sizes of the values that had to be loaded."),
            ("Moved bytes", "The bytes that were copied to join holes, over the whole log."),
            ("Worst move", "The most of those that one call copied."),
        ];
        let row = |(index, run): (usize, &Run)| {
            let name = format!(
                "{}{}",
                run.policy,
                if index == 0 && self.runs().len() > 1 { BEST } else { "" }
            );
            let split = [run.ram_bytes, run.bytes, run.entries.into(), run.slack].map(count);
            let costs = [run.missed_bytes, run.moved_bytes, run.worst_move_bytes.into()].map(count);
            [&[name, self.percent(run.misses)][..], &split, &costs].concat()
        };
        Table::explained(columns, self.runs().iter().enumerate().map(row))
    }

    pub fn curves_table(&self) -> Table {
        let policies = self.question.policies.iter().map(ToString::to_string);
        let header =
            ["Memory".into()].into_iter().chain(policies).chain(["Bound".into(), "Best".into()]);
        let row = |point: &Point| {
            let cell = |policy: &Policy| match point.runs.iter().find(|run| run.policy == *policy) {
                Some(run) => self.percent(run.misses),
                None => "-".into(),
            };
            let ends =
                [self.percent(self.lower_bound(point.ram_bytes)), point.best().policy.to_string()];
            [memory(point.ram_bytes)]
                .into_iter()
                .chain(self.question.policies.iter().map(cell))
                .chain(ends)
                .collect()
        };
        Table::new(header, self.curves().iter().map(row))
    }

    /// What must miss, the lower bound and the fewest misses, for each row of the table that is the answer.
    pub fn bars(&self) -> Vec<[u64; 3]> {
        let bar = |bytes, run: &Run| [self.bound.unavoidable, self.lower_bound(bytes), run.misses];
        match self.is_curves() {
            true => self.curves().iter().map(|point| bar(point.ram_bytes, point.best())).collect(),
            false => self.runs().iter().map(|run| bar(self.size_asked(), run)).collect(),
        }
    }

    /// Whether the curves are the answer.
    pub fn is_curves(&self) -> bool {
        self.goal == Goal::Curves
    }

    /// What stands above the C declaration, or in its place.
    pub fn c_heading(&self) -> String {
        match self.c_run() {
            None => {
                "In C, the bookkeeping is larger, and such a cache does not fit the memory".into()
            }
            Some(run) => {
                let keys = if run.shape.key.is_text() { "names" } else { "64-bit numbers" };
                let (ram, misses) = (memory(run.ram_bytes), self.percent(run.misses));
                format!("In C, with {keys} as keys, it takes at most {ram} and misses {misses}")
            }
        }
    }

    /// What the reader must know before relying on the answer.
    pub fn remarks(&self) -> Vec<String> {
        let (mut remarks, best) = (self.log.notes().to_vec(), self.best());
        let (bytes, keys) = self.never_fit();
        if !keys.is_empty() {
            let named = keys.iter().take(MAX_NAMED_KEYS);
            let mut names: Vec<String> = named
                .map(|key| format!("{} ({})", quoted(&key.key), plural(key.size, "byte")))
                .collect();
            if keys.len() > MAX_NAMED_KEYS {
                names.push(format!(
                    "and {} more, which the JSON lists",
                    count(keys.len() - MAX_NAMED_KEYS)
                ));
            }
            remarks.push(format!(
                "{} can never fit in {} of values: {}.",
                plural(keys.len(), "key"),
                memory(bytes),
                names.join(", ")
            ));
        }
        if self.log.size_changes() > 0 {
            let changes = plural(self.log.size_changes(), "time");
            remarks.push(format!(
                "A key's size changes {changes}, which is a miss and replaces its entry."
            ));
        }
        if let blocked @ 1.. = best.refusals - best.never_fit_requests {
            let calls = plural(blocked, "call");
            remarks.push(format!("This cache refuses {calls} for values that it could hold, since entries that are held, or the key's own, are in the way."));
        }
        if best.inferred_verdicts > 0 {
            remarks.push(format!(
                "A `retain` met {} that the recording cache did not hold. Their fate is inferred from the keys \
                 that it did, so record again with this cache to be sure.",
                plural(best.inferred_verdicts, "key")
            ));
        }
        if best.policy.is_adaptive() && best.shape.key != self.log.key_type {
            remarks.push("Adaptive goes by the keys' hashes, so keys of another type miss a little differently.".into());
        }
        if best.entries == u16::MAX {
            remarks.push("A cache has at most 65,535 entries, and this one has them all.".into());
        }
        remarks.push(match best.max_move {
            Some(most) => format!(
                "Audited. The cache is bounded: no call moves more than {}.",
                plural(most, "byte")
            ),
            None => "Audited. The cache is exact: nothing is evicted while it fits.".into(),
        });
        remarks.push(
            "The answer belongs to this log: other requests miss differently, and more memory does not \
             always miss less."
                .into(),
        );
        remarks
    }
}
