//! The sentences and tables that the terminal and the page share.

use super::question::Goal;
use super::units::memory;
use super::{Point, Run, Sizing};
use crate::input::{Table, quoted};
use crate::input::words::{count, plural};

const MAX_NAMED_KEYS: usize = 8;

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
            (Goal::Curves, _) => format!("Misses fall to {misses} at {ram}."),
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

        let first = format!(
            "First requests, which miss in any cache, are {}",
            self.percent(self.log.key_count())
        );
        let cause = match self.goal {
            Goal::Curves => format!("{first}."),
            _ => {
                let bytes = self.size_asked();
                let (bound, bytes) = (self.lower_bound(bytes), memory(bytes));
                let bound = format!("{} ({})", self.percent(bound), count(bound));
                format!("{first}. No cache with {bytes} of values misses under {bound}.")
            }
        };
        (answer, cause)
    }

    pub fn runs_table(&self) -> Table {
        let header = [
            "Policy",
            "Memory",
            "Bytes",
            "Entries",
            "Slack",
            "Misses",
            "Missed bytes",
            "Moved bytes",
            "Worst move",
        ];
        let row = |run: &Run| {
            let split = [run.ram_bytes, run.bytes, run.entries.into(), run.slack].map(count);
            let costs = [run.missed_bytes, run.moved_bytes, run.worst_move_bytes.into()].map(count);
            [&[run.policy.to_string()][..], &split, &[self.percent(run.misses)], &costs].concat()
        };
        Table::new(header, self.runs().iter().map(row))
    }

    pub fn curves_table(&self) -> Table {
        let policies = self.question.policies.iter().map(ToString::to_string);
        let header =
            ["Memory".into()].into_iter().chain(policies).chain(["Bound".into()]);
        let row = |point: &Point| {
            let misses =
                point.runs.iter().map(|run| run.misses).chain([self.lower_bound(point.ram_bytes)]);
            [memory(point.ram_bytes)]
                .into_iter()
                .chain(misses.map(|misses| self.percent(misses)))
                .collect()
        };
        Table::new(header, self.curves().iter().map(row))
    }

    /// The lower bound and the fewest misses, for each row of the table that is the answer.
    pub fn bars(&self) -> Vec<(u64, u64)> {
        if self.is_curves() {
            let bar = |point: &Point| (self.lower_bound(point.ram_bytes), point.best().misses);
            return self.curves().iter().map(bar).collect();
        }
        self.runs().iter().map(|run| (self.lower_bound(self.size_asked()), run.misses)).collect()
    }

    /// Whether the curves are the answer.
    pub fn is_curves(&self) -> bool {
        self.goal == Goal::Curves
    }

    /// What stands above the C declaration.
    pub fn c_heading(&self) -> String {
        let Run { key_bytes, entries, .. } = *self.best();
        let more = u32::from(entries) * u32::from(8u8.saturating_sub(key_bytes));
        match key_bytes {
            ..8 => format!(
                "In C, whose 8-byte keys add {} and whose state adds about 100",
                plural(more, "byte")
            ),
            8 => "In C, whose state adds about 100 bytes".into(),
            _ => "In C, whose keys have only 8 bytes".into(),
        }
    }

    /// What the reader must know before relying on the answer.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        let (bytes, keys) = self.never_fit();
        if !keys.is_empty() {
            let named = keys.iter().take(MAX_NAMED_KEYS);
            let mut names: Vec<String> = named
                .map(|key| format!("{} ({})", quoted(&key.key), plural(key.size, "byte")))
                .collect();
            if keys.len() > MAX_NAMED_KEYS {
                names.push(format!(
                    "and {} more, which --json lists",
                    count(keys.len() - MAX_NAMED_KEYS)
                ));
            }
            let place = if self.is_curves() { "the smallest cache's " } else { "" };
            remarks.push(format!(
                "{} can never fit in {place}{} of values: {}.",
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
        if self.best().entries == u16::MAX {
            remarks.push("A cache has at most 65,535 entries, and this one has them all.".into());
        }
        remarks.push(match self.question.max_move {
            Some(most) => format!(
                "Audited. Runs are bounded: no call moves more than {}.",
                plural(most, "byte")
            ),
            None => "Audited. Runs are exact: nothing is evicted while it fits.".into(),
        });
        remarks.push(
            "The answer belongs to this log: other requests miss differently, and more memory does not \
             always miss less."
                .into(),
        );
        remarks
    }
}
