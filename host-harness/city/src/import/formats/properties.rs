//! A building's attributes as JSON holds them.

use serde_json::Value;

use crate::import::attributes::{Attributes, Facts, unit_symbol};
use crate::input::MAX_ROW_BYTES;
use crate::input::json::{member, text};

/// Properties that hold more of them: as an object, as JSON in a string, or as GDAL's list of tags.
const NESTED: [&str; 5] = ["tags", "other_tags", "all_tags", "attributes", "properties"];

pub fn read_properties(
    properties: &Value,
    facts: &mut Facts,
    attributes: &mut Attributes<'_>,
) -> Result<(), String> {
    for (name, value) in properties.as_object().into_iter().flatten() {
        match value {
            Value::String(tags) if is_nested(name) => read_tags(tags, facts, attributes)?,
            Value::Object(_) if is_nested(name) => read_properties(value, facts, attributes)?,
            Value::String(text) => attributes.read(facts, name, text)?,
            // Several measures, as CityGML 3.0 gives heights.
            Value::Array(measures) if measures.iter().all(Value::is_object) => {
                measures.iter().try_for_each(|item| attributes.read(facts, name, &as_text(item)))?
            }
            _ if attributes.role(name).matters() => {
                attributes.read(facts, name, &as_text(value))?
            }
            _ => {}
        }
    }
    Ok(())
}

pub fn is_nested(name: &str) -> bool {
    NESTED.iter().any(|nested| nested.eq_ignore_ascii_case(name))
}

/// Reads `{"height": "12"}` or `"height"=>"12","building"=>"yes"`.
pub fn read_tags(
    tags: &str,
    facts: &mut Facts,
    attributes: &mut Attributes<'_>,
) -> Result<(), String> {
    if tags.len() > MAX_ROW_BYTES {
        return Err(format!("its tags are longer than the limit of {} MiB", MAX_ROW_BYTES >> 20));
    }
    let json = if tags.starts_with('"') {
        format!("{{{}}}", tags.replace("\"=>\"", "\":\""))
    } else {
        tags.into()
    };
    // A line break may stand as it is in such a list, but not in JSON.
    serde_json::from_str(&json.replace(char::is_control, " "))
        .map_or(Ok(()), |tags| read_properties(&tags, facts, attributes))
}

/// A value as a cell of a sheet would have it.
pub fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_text).collect::<Vec<_>>().join(";"),
        // A measure, as converters of CityGML write it.
        Value::Object(_) if let Some(measure) = member(value, "value") => {
            let unit = text(value, "uom").or(text(value, "unit"));
            format!("{} {}", as_text(measure), unit_symbol(unit.unwrap_or_default()))
        }
        _ => value.to_string(),
    }
}
