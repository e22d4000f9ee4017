//! Where two JSON values differ.

use serde_json::Value;

/// One place where they do. The side that lacks it is null.
#[derive(Debug)]
pub struct Unequal<'a> {
    /// Such as `presets[capacity 65536].workers[id 3].evict`.
    pub path: String,
    /// What the first value has there.
    pub left: &'a Value,
    /// What the second has.
    pub right: &'a Value,
}

/// Items are paired by position, and named by the `id` or `capacity` of the right one, if it has either.
pub fn between<'a>(left: &'a Value, right: &'a Value) -> Vec<Unequal<'a>> {
    let mut found = Vec::new();
    collect("", left, right, &mut found);
    found
}

fn collect<'a>(path: &str, left: &'a Value, right: &'a Value, found: &mut Vec<Unequal<'a>>) {
    match (left, right) {
        _ if left == right => {}
        (Value::Object(lefts), Value::Object(rights)) => {
            for name in lefts.keys().chain(rights.keys().filter(|&name| !lefts.contains_key(name)))
            {
                collect(&format!("{path}.{name}"), &left[name], &right[name], found);
            }
        }
        (Value::Array(lefts), Value::Array(rights)) => {
            for index in 0..lefts.len().max(rights.len()) {
                let item = rights.get(index).unwrap_or(&left[index]);
                let key = ["id", "capacity"].into_iter().find(|&key| item.get(key).is_some());
                let name = key.map_or(index.to_string(), |key| format!("{key} {}", item[key]));
                collect(&format!("{path}[{name}]"), &left[index], &right[index], found);
            }
        }
        _ => found.push(Unequal { path: path.trim_start_matches('.').into(), left, right }),
    }
}
