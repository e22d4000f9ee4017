//! Looking into JSON values as leniently as their writers need.

use std::borrow::Cow;

use serde_json::Value;

use crate::quoted;

/// A member of an object, in any letter case. Null is as good as none.
pub fn member<'a>(object: &'a Value, name: &str) -> Option<&'a Value> {
    let object = object.as_object()?;
    let any_case = || Some(object.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?.1);
    object.get(name).or_else(any_case).filter(|value| !value.is_null())
}

/// A member that is a string, trimmed, unless that leaves nothing.
pub fn text<'a>(object: &'a Value, name: &str) -> Option<&'a str> {
    member(object, name)?.as_str().map(str::trim).filter(|text| !text.is_empty())
}

/// A finite number, also one in quotes.
pub fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|n| n.is_finite())
}

/// The start of a value, for a message.
pub fn excerpt(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string().chars().take(60).collect(), quoted)
}

/// A string without its quotes, or any other value as JSON.
pub fn as_text(value: &Value) -> Cow<'_, str> {
    value.as_str().map_or_else(|| value.to_string().into(), Into::into)
}

/// The items of an array. Anything else has none.
pub fn items(array: Option<&Value>) -> &[Value] {
    array.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// The corners of an extent such as `[x, y, x, y]` or `[x, y, z, x, y, z]`.
pub fn corners(extent: Option<&Value>) -> Vec<[f64; 2]> {
    match items(extent).iter().filter_map(number).collect::<Vec<_>>()[..] {
        [a, b, c, d] | [a, b, _, c, d, _] if a < c => vec![[a, b], [c, d]],
        _ => Vec::new(),
    }
}
