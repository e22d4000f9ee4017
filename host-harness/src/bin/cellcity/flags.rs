//! How the command spells the libraries' options and their values.

use cellcity::import::{AxisOrder, Unit};
use cellcity::plan::Guarantee;
use cellcity::size::{Format, Policy};
use cellcity_files::Setting;
use clap::CommandFactory;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

/// The options whose flag is not their own name with hyphens.
const RENAMED: &[(&str, &str)] = &[
    ("altitude_m", "altitude"),
    ("chunk_size_m", "chunk-size"),
    ("columns", "column"),
    ("default_height_m", "default-height"),
    ("default_radius_m", "default-radius"),
    ("floor_height_m", "floor-height"),
    ("ground_m", "ground"),
    ("half_extent_m", "half-extent"),
    ("max_miss_percent", "max-miss"),
    ("pitch_deg", "pitch"),
    ("ram_bytes", "ram"),
];

/// A setting as its flag, ready to paste into a shell.
pub fn spell(Setting { name, value }: &Setting) -> String {
    let renamed = RENAMED.iter().find(|(option, _)| option == name);
    let flag = renamed.map_or(*name, |(_, flag)| flag).replace('_', "-");
    debug_assert!(is_flag(&flag), "no command has --{flag}: add {name} to RENAMED");
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-+=.,:/%@".contains(c);
    let Some(value) = value else { return format!("--{flag}") };
    // After a space, a leading hyphen would start another flag.
    let joint = if value.starts_with('-') { '=' } else { ' ' };
    if !value.is_empty() && value.chars().all(is_plain) {
        format!("--{flag}{joint}{value}")
    } else {
        format!("--{flag}{joint}'{}'", value.replace('\'', r"'\''"))
    }
}

fn is_flag(long: &str) -> bool {
    let cli = crate::Cli::command();
    cli.get_subcommands().flat_map(|c| c.get_arguments()).any(|arg| arg.get_long() == Some(long))
}

/// Parses one of these choices: its value, its name and then its aliases, and its help.
fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(T, &[&str], &str)],
) -> impl TypedValueParser<Value = T> {
    let possible = |&(_, names, help): &(T, &[&'static str], &'static str)| {
        PossibleValue::new(names[0]).aliases(&names[1..]).help(help)
    };
    PossibleValuesParser::new(choices.iter().map(possible)).map(move |name| {
        let chosen = choices.iter().find(|choice| possible(choice).matches(&name, true));
        chosen.expect("clap has checked the name").0
    })
}

pub fn unit() -> impl TypedValueParser<Value = Unit> {
    one_of(&[
        (Unit::Metres, &["m", "metres", "meters", "metre", "meter"], "Metres"),
        (Unit::Feet, &["ft", "feet", "foot"], "International feet, of 0.3048 m"),
        (Unit::Centimetres, &["cm", "centimetres", "centimeters"], "Centimetres"),
    ])
}

pub fn axis_order() -> impl TypedValueParser<Value = AxisOrder> {
    use AxisOrder::{EastFirst, NorthFirst};
    one_of(&[
        (EastFirst, &["lon-lat", "lonlat", "east-north", "xy"], "Longitude or easting first"),
        (NorthFirst, &["lat-lon", "latlon", "north-east", "yx"], "Latitude or northing first"),
    ])
}

pub fn guarantee() -> impl TypedValueParser<Value = Guarantee> {
    use Guarantee::{AnyView, NoDark, NoEviction, NoFallback};
    one_of(&[
        (NoDark, &["no-dark", "noDark"], "Every table can be admitted"),
        (NoFallback, &["no-fallback", "noFallback"], "Every chunk can get its detail"),
        (AnyView, &["any-view", "anyView"], "All that any one view needs fits at once"),
        (
            NoEviction,
            &["no-eviction", "noEviction"],
            "Nothing is ever evicted, if poses are at most 590 m apart",
        ),
    ])
}

pub fn policy() -> impl TypedValueParser<Value = Policy> {
    one_of(&[
        (Policy::Lru, &["lru"], "Evicts what was used least recently"),
        (Policy::Fifo, &["fifo"], "Evicts what came in first"),
        (Policy::Sieve, &["sieve"], "Has cheap hits, and suits popular keys that stay the same"),
        (Policy::Adaptive, &["adaptive"], "Learns from the requests, to save the most misses"),
        (Policy::AdaptiveBytes, &["adaptive-bytes"], "Likewise, to save the most bytes"),
    ])
}

pub fn log_format() -> impl TypedValueParser<Value = Format> {
    one_of(&[
        (Format::Recording, &["recording"], "A Recorder's lines, among any others"),
        (Format::Csv, &["csv"], "A table of keys and sizes"),
        (Format::OracleGeneral, &["oracleGeneral"], "libCacheSim's binary records"),
    ])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_setting_is_spelled_so_that_a_shell_passes_its_value_unchanged() {
        let field = |value| spell(&Setting::named("height_field").to(value));
        assert_eq!(field("roof_m"), "--height-field roof_m");
        assert_eq!(field("it's $(high)"), r"--height-field 'it'\''s $(high)'");
        assert_eq!(field("-z"), "--height-field=-z");
        assert_eq!(spell(&Setting::named("half_extent_m")), "--half-extent");
        assert!(RENAMED.iter().all(|(_, flag)| is_flag(flag)));
    }
}
