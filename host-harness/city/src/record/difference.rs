use std::fmt;

use serde::Serialize;
use serde_json::Value;

use crate::json_diff::{self, Unequal};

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
    let difference = |Unequal { path, left, right }: Unequal<'_>| Difference {
        place: path,
        recorded: left.clone(),
        rerun: right.clone(),
    };
    json_diff::between(recorded, rerun).into_iter().map(difference).collect()
}
