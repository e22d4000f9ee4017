//! GPX 1.0 and 1.1: the tracks, or failing those the routes, or failing those the waypoints.

use std::path::Path;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::input::words::plural;
use crate::input::{Error, quoted};
use crate::trace::read::columns::name::Trust;
use crate::trace::read::columns::role::Role;
use crate::trace::read::columns::table::{Place, Table};

const MAX_DEPTH: usize = 128;

/// The elements from the root down to each kind of point, the most wanted first.
const KINDS: [&[&str]; 3] =
    [&["gpx", "trk", "trkseg", "trkpt"], &["gpx", "rte", "rtept"], &["gpx", "wpt"]];

pub fn read(path: &Path, text: &str) -> Result<Table, Error> {
    for kind in KINDS {
        let mut parser = Parser { reader: Reader::from_str(text), text, counted: (0, 1) };
        parser.reader.config_mut().expand_empty_elements = true;
        // Some devices leave the & in a track's name unescaped.
        parser.reader.config_mut().allow_dangling_amp = true;
        let mut table = Table::new(path);
        let read = parser.read_points(kind, &mut table);
        read.map_err(|cause| table.error_at(parser.place(), cause))?;
        if table.rows.is_empty() {
            continue;
        }
        if kind == KINDS[2] {
            let waypoints = plural(table.rows.len(), "waypoint");
            table.notes.push(format!("it has no track or route, so the path is its {waypoints}"));
        }
        // An extension means what its maker likes.
        let names = table.columns.iter_mut().filter_map(|column| column.name.as_mut());
        names.filter(|name| name.trust == Trust::Words).for_each(|name| name.trust = Trust::Hint);
        return Ok(table);
    }
    Err(Error::new(path, "holds no track, route or waypoint"))
}

struct Parser<'a> {
    reader: Reader<&'a [u8]>,
    text: &'a str,
    /// An offset in the text, and its line.
    counted: (usize, u32),
}

impl Parser<'_> {
    fn place(&mut self) -> Place {
        let (offset, line) = self.counted;
        let position = (self.reader.buffer_position() as usize).clamp(offset, self.text.len());
        let breaks = self.text.as_bytes()[offset..position].iter().filter(|&&byte| byte == b'\n');
        self.counted = (position, line + breaks.count() as u32);
        Place::Line(self.counted.1)
    }

    fn read_points(&mut self, kind: &[&str], table: &mut Table) -> Result<(), String> {
        // Of the `depth` open elements, the outermost `matched` are those of `kind`.
        let (mut depth, mut matched, mut content) = (0, 0, String::new());
        loop {
            let in_field = matched == kind.len() && depth > matched;
            match self.reader.read_event().map_err(|cause| cause.to_string())? {
                Event::Start(element) => {
                    let name = element.local_name().into_inner();
                    if depth == matched
                        && kind.get(depth).is_some_and(|n| n.eq_ignore_ascii_case(name))
                    {
                        matched += 1;
                        if matched == kind.len() {
                            table.add_row(self.place())?;
                            set_position(&element, table)?;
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
                    let name = element.local_name().into_inner();
                    depth -= 1;
                    // A route's or a waypoint's time is when it was drawn, not when it is reached.
                    if !content.trim().is_empty()
                        && (kind == KINDS[0] || !name.eq_ignore_ascii_case("time"))
                    {
                        set_field(name, depth > matched, content.trim(), table)?;
                    }
                    content.clear();
                }
                Event::End(_) => {
                    if depth == matched && depth < kind.len() {
                        table.end_line();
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
}

fn set_position(element: &BytesStart<'_>, table: &mut Table) -> Result<(), String> {
    for (role, name) in [(Role::Longitude, "lon"), (Role::Latitude, "lat")] {
        let attribute = element.try_get_attribute(name).map_err(|cause| cause.to_string())?;
        let attribute = attribute.filter(|attribute| !attribute.value.trim().is_empty());
        let column = table.defined(role, name);
        table.set(column, &attribute.ok_or_else(|| format!("the point has no {name}"))?.value);
    }
    Ok(())
}

fn set_field(name: &str, is_nested: bool, text: &str, table: &mut Table) -> Result<(), String> {
    let column = match name.to_ascii_lowercase().as_str() {
        _ if is_nested => table.titled(&format!("extensions.{name}"))?,
        "ele" => table.defined(Role::Elevation, "ele"),
        "time" => table.defined(Role::Time, "time"),
        // A course runs from 0 to 360, and phones write less when they do not know.
        "course" if text.parse().is_ok_and(|degrees: f64| degrees < 0.0) => return Ok(()),
        "course" => table.defined(Role::Heading, "course"),
        _ => table.titled(name)?,
    };
    table.set(column, text);
    Ok(())
}
