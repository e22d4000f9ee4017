//! Says how two replies differ, in the protocol's names.

use serde_json::{Value, json};

use crate::protocol::Reply;

const SHOWN: usize = 4;

pub(super) fn describe(found: &Reply, expected: &Reply) -> String {
    match (found, expected) {
        (Reply::Rejected(rejected), _) => format!("a valid command was rejected: {rejected}"),
        _ => {
            let mut differences = Vec::new();
            collect("", &json!(found), &json!(expected), &mut differences);
            differences.sort_by_key(|difference| difference.starts_with("arena."));
            let more = differences.split_off(SHOWN.min(differences.len())).len();
            differences.extend((more > 0).then(|| format!("and {more} more")));
            differences.join("; ")
        }
    }
}

fn collect(path: &str, found: &Value, expected: &Value, differences: &mut Vec<String>) {
    match (found, expected) {
        (Value::Object(found), Value::Object(_)) => {
            let dot = if path.is_empty() { "" } else { "." };
            for (name, found) in found {
                collect(&format!("{path}{dot}{name}"), found, &expected[name], differences);
            }
        }
        (Value::Array(found), Value::Array(expected)) if found.len() != expected.len() => {
            let (found, expected) = (found.len(), expected.len());
            differences.push(format!("{path} has {found} items but should have {expected}"));
        }
        (Value::Array(found), Value::Array(expected)) => {
            if let Some(index) = (0..found.len()).find(|&index| found[index] != expected[index]) {
                collect(&format!("{path}[{index}]"), &found[index], &expected[index], differences);
            }
        }
        _ if found != expected => {
            differences.push(format!("{path} is {found} but should be {expected}"));
        }
        _ => {}
    }
}
