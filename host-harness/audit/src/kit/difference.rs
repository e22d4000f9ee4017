//! Says how a reply differs from the model's, in the protocol's names, and which rule that breaks.

use serde_json::json;

use super::rules::{self, FIELDS};
use crate::json_diff::{self, Unequal};
use crate::protocol::Reply;

const SHOWN: usize = 4;

#[derive(Debug)]
pub(super) struct Difference {
    pub rule: &'static str,
    pub detail: String,
}

/// The two must differ.
pub(super) fn describe(found: &Reply, expected: &Reply) -> Difference {
    if let Reply::Rejected(rejected) = found {
        let detail = format!("a valid command was rejected: {rejected}");
        return Difference { rule: rules::VALID, detail };
    }
    let (found, expected) = (json!(found), json!(expected));
    let mut differences = json_diff::between(&found, &expected);
    differences.sort_by_cached_key(|unequal| row_of(&unequal.path));
    differences.dedup_by(|one, other| field_of(&one.path) == field_of(&other.path));
    let row = differences.first().and_then(|unequal| FIELDS.get(row_of(&unequal.path)));

    let describe = |Unequal { path, left, right }: &Unequal| {
        let field = field_of(path);
        match [&found, &expected].map(|reply| reply[field].as_array().map(Vec::len)) {
            [Some(has), Some(needs)] if has != needs => {
                format!("{field} has {has} items but should have {needs}")
            }
            _ => format!("{path} is {left} but should be {right}"),
        }
    };
    let mut shown: Vec<String> = differences.iter().take(SHOWN).map(describe).collect();
    let more = differences.len() - shown.len();
    shown.extend((more > 0).then(|| format!("and {more} more")));
    Difference { rule: row.map_or(rules::AUDITED_FIELDS, |row| row.1), detail: shown.join("; ") }
}

/// `entries` for `entries[id 3].serial`.
fn field_of(path: &str) -> &str {
    path.split_once('[').map_or(path, |(field, _)| field)
}

/// The path's row in [`FIELDS`], or one past the last.
fn row_of(path: &str) -> usize {
    let name =
        match path.split_once('[').and_then(|(field, rest)| Some((field, rest.split_once(']')?))) {
            Some(("results", (index, _))) => {
                let word = index.parse().map_or(0, |index: usize| index % 4);
                format!("results.{}", ["id", "visible", "distance", "offset"][word])
            }
            Some(("entries", (_, ""))) => "entries.id".into(),
            Some(("entries", (_, member))) => format!("entries{member}"),
            _ => field_of(path).into(),
        };
    FIELDS.iter().position(|&(field, _)| field == name).unwrap_or(FIELDS.len())
}

#[cfg(test)]
mod tests {
    use cellcity_core::Entry;

    use super::*;
    use crate::protocol::Done;

    #[test]
    fn the_field_nearest_the_cause_names_the_rule() {
        let done = |visible, offset, evict| {
            let mut done =
                Done { results: vec![0, 1, 5, -1, 6, visible, 9, offset], ..Done::default() };
            done.telemetry.evict = evict;
            Reply::Done(done)
        };
        let hidden = describe(&done(0, -1, 0), &done(1, 0, 1));
        assert_eq!(
            hidden.detail,
            "results[5] is 0 but should be 1; evict is 0 but should be 1; results[7] is -1 but should be 0"
        );
        assert!(hidden.rule.starts_with("A chunk is visible unless"));
        assert!(describe(&done(1, -1, 0), &done(1, 0, 1)).rule.starts_with("evict counts"));
    }

    #[test]
    fn an_entry_is_named_by_its_id() {
        let inspected = |serials: &[u64]| {
            let entry = |&serial| {
                let mut entry = Entry::default();
                (entry.id, entry.serial) = (7, serial);
                entry
            };
            Reply::Inspected {
                entries: serials.iter().map(entry).collect(),
                telemetry: Default::default(),
            }
        };
        let wrapped = describe(&inspected(&[0]), &inspected(&[4096]));
        assert_eq!(wrapped.detail, "entries[id 7].serial is 0 but should be 4096");
        assert!(wrapped.rule.starts_with("Serials count"));
        let lost = describe(&inspected(&[]), &inspected(&[1]));
        assert_eq!(lost.detail, "entries has 0 items but should have 1");
        assert!(lost.rule.starts_with("An entry stays"));
    }
}
