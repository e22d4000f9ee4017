//! GPX 1.0 and 1.1: the tracks, or failing those the routes, or failing those the waypoints.

use std::path::Path;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::route::{Route, Waypoint};
use crate::input::words::plural;
use crate::input::{Error, quoted};

const MAX_DEPTH: usize = 128;

/// The elements from the root down to each kind of point, the most wanted first.
const KINDS: [&[&str]; 3] =
    [&["gpx", "trk", "trkseg", "trkpt"], &["gpx", "rte", "rtept"], &["gpx", "wpt"]];

pub fn read(path: &Path, text: &str, route: &mut Route) -> Result<(), Error> {
    for kind in KINDS {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        // Some devices leave the & in a track's name unescaped.
        reader.config_mut().allow_dangling_amp = true;
        read_points(&mut reader, kind, route).map_err(|cause| {
            let before = text.bytes().take(reader.buffer_position() as usize);
            Error::new(path, cause).at_line(1 + before.filter(|&byte| byte == b'\n').count() as u64)
        })?;
        if !route.points.is_empty() {
            if kind.ends_with(&["wpt"]) {
                let waypoints = plural(route.points.len(), "waypoint");
                route
                    .notes
                    .push(format!("it has no track or route, so the path is its {waypoints}"));
            }
            return Ok(());
        }
    }
    Err(Error::new(path, "holds no track, route or waypoint"))
}

fn read_points(reader: &mut Reader<&[u8]>, kind: &[&str], route: &mut Route) -> Result<(), String> {
    // Of the `depth` open elements, the outermost `matched` are those of `kind`.
    let (mut depth, mut matched) = (0, 0);
    let (mut point, mut content) = (Waypoint::default(), String::new());
    loop {
        let in_field = matched == kind.len() && depth == matched + 1;
        match reader.read_event().map_err(|cause| cause.to_string())? {
            Event::Start(element) => {
                let name = element.local_name().into_inner();
                if depth == matched && kind.get(depth).is_some_and(|n| n.eq_ignore_ascii_case(name))
                {
                    matched += 1;
                    if matched == kind.len() {
                        point = position(&element)?;
                    }
                } else if depth == 0 {
                    return Err(format!("is not GPX: its root element is {}", quoted(name)));
                } else if depth == MAX_DEPTH {
                    return Err(format!("elements nest deeper than the limit of {MAX_DEPTH}"));
                }
                depth += 1;
                content.clear();
            }
            Event::Text(text) if in_field => content += &text,
            Event::CData(text) if in_field => content += &text,
            Event::GeneralRef(entity) if in_field => match entity.resolve_char_ref() {
                Ok(Some(character)) => content.push(character),
                _ => content += &format!("&{};", &*entity),
            },
            Event::End(element) if in_field => {
                match element.local_name().into_inner().to_ascii_lowercase().as_str() {
                    "ele" => point.elevation_m = number("ele", &content)?,
                    // Phones write -1 when they do not know.
                    "course" => {
                        point.heading_deg = number("course", &content)?.filter(|&deg| deg >= 0.0)
                    }
                    // A route's or a waypoint's time is when it was drawn, not when it is reached.
                    "time" if kind == KINDS[0] => point.time_s = route.clock.timestamp(&content)?,
                    _ => {}
                }
                depth -= 1;
            }
            Event::End(_) => {
                if depth == kind.len() && depth == matched {
                    route.push(std::mem::take(&mut point))?;
                } else if depth == matched {
                    route.end_line();
                }
                depth -= 1;
                matched = matched.min(depth);
            }
            Event::Eof if depth == 0 => return Ok(()),
            Event::Eof => return Err("the file ends before </gpx>; was it cut short?".into()),
            _ => {}
        }
    }
}

fn position(element: &BytesStart<'_>) -> Result<Waypoint, String> {
    let degrees = |name: &str| {
        let attribute = element.try_get_attribute(name).map_err(|cause| cause.to_string())?;
        let value = attribute.map(|attribute| number(name, &attribute.value)).transpose()?;
        value.flatten().ok_or_else(|| format!("the point has no {name}"))
    };
    Ok(Waypoint::geographic(degrees("lon")?, degrees("lat")?))
}

fn number(name: &str, text: &str) -> Result<Option<f64>, String> {
    match text.trim() {
        "" => Ok(None),
        text => match text.parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(Some(number)),
            _ => Err(format!("{name} {} is not a number", quoted(text))),
        },
    }
}
