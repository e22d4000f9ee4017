use std::fmt;

use serde::Serialize;
use serde_json::Value;

/// One figure that a rerun did not reproduce.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Where it is in the record's JSON, such as `presets[capacity 65536].workers[id 3].evict`.
    pub place: String,
    /// What the record says, or null if it lacks this.
    pub recorded: Value,
    /// What the rerun gave, or null if it lacks this.
    pub rerun: Value,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let brief = |value: &Value| match value {
            Value::Null => "nothing".into(),
            Value::Object(_) | Value::Array(_) => "an entry".into(),
            value => value.to_string(),
        };
        write!(f, "{}: recorded {}, now {}", self.place, brief(&self.recorded), brief(&self.rerun))
    }
}

pub(super) fn between(recorded: &Value, rerun: &Value) -> Vec<Difference> {
    let mut found = Vec::new();
    compare("", recorded, rerun, &mut found);
    found
}

fn compare(place: &str, recorded: &Value, rerun: &Value, found: &mut Vec<Difference>) {
    match (recorded, rerun) {
        _ if recorded == rerun => {}
        // Both were made from one type, so they have the same fields.
        (Value::Object(fields), Value::Object(_)) => {
            for (name, value) in fields {
                compare(&format!("{place}.{name}"), value, &rerun[name], found);
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            for index in 0..old.len().max(new.len()) {
                let item = new.get(index).unwrap_or(&recorded[index]);
                let key = ["id", "capacity"].into_iter().find(|&key| item.get(key).is_some());
                let name = key.map_or(index.to_string(), |key| format!("{key} {}", item[key]));
                compare(&format!("{place}[{name}]"), &recorded[index], &rerun[index], found);
            }
        }
        _ => found.push(Difference {
            place: place.trim_start_matches('.').into(),
            recorded: recorded.clone(),
            rerun: rerun.clone(),
        }),
    }
}
