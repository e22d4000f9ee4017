//! Which field means what.

use crate::city::usage::{COMMERCIAL, OFFICE};
use crate::import::options::{Options, Unit};

/// The usual height fields, the most trusted first.
pub const HEIGHTS: [&str; 12] = [
    "measuredHeight",
    "計測高さ",
    "height",
    "building:height",
    "render_height",
    "est_height",
    "bldg_height",
    "hauteur",
    "hoogte",
    "hoehe",
    "höhe",
    "height_roof",
];
/// New York City's field, which is in feet there and does not say so.
pub const HEIGHT_ROOF: u8 = 11;
/// In place of an index of [`HEIGHTS`], the field that the user chose.
pub const CHOSEN: u8 = u8::MAX;

const LEVELS: [&str; 9] = [
    "building:levels",
    "storeysAboveGround",
    "地上階数",
    "num_floors",
    "levels",
    "floors",
    "storeys",
    "stories",
    "num_stories",
];
const BASEMENT_LEVELS: [&str; 4] =
    ["building:levels:underground", "storeysBelowGround", "地下階数", "num_floors_underground"];
/// The most telling first.
const USAGES: [&str; 13] = [
    "usage",
    "用途",
    "building:use",
    "use",
    "function",
    "gebruiksdoel",
    "building",
    "building_type",
    "class",
    "subtype",
    "amenity",
    "tourism",
    "type",
];
const IDS: [&str; 7] = ["id", "osm_id", "osm_way_id", "gml_id", "identificatie", "bin", "uuid"];
/// Keys that make an OpenStreetMap area something else, unless it is also tagged as a building.
const OTHER_THINGS: [&str; 18] = [
    "aeroway",
    "amenity",
    "barrier",
    "boundary",
    "highway",
    "historic",
    "indoor",
    "landuse",
    "leisure",
    "man_made",
    "natural",
    "place",
    "power",
    "public_transport",
    "railway",
    "relations",
    "tourism",
    "waterway",
];

/// What a field says of a building.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    /// With its index in [`HEIGHTS`], and the unit that its name states.
    Height(u8, Option<Unit>),
    /// A usual field of heights, beside the one that the user chose.
    SpareHeight(u8, Option<Unit>),
    Levels(u8),
    Radius(Option<Unit>),
    AreaM2,
    /// With its rank. The lowest may also hold the contract's numbers.
    Usage(u8),
    /// Whatever its value, it means this usage.
    Implies(u8),
    Seed,
    Id,
    ParentId,
    PartTag,
    Underground,
    /// It is underground if the field has one of these values.
    UndergroundIf(&'static [&'static str]),
    BasementLevels,
    Nothing,
}

/// All that follows from a field's name.
#[derive(Clone, Copy, Debug)]
pub struct Role {
    pub meaning: Meaning,
    pub is_building_tag: bool,
    pub is_other_tag: bool,
}

impl Role {
    pub fn of(name: &str, options: &Options) -> Self {
        let plain = plain(name.strip_prefix("bldg:").unwrap_or(name));
        Self {
            meaning: chosen(name, options).unwrap_or_else(|| usual(&plain, options)),
            is_building_tag: plain == "building",
            is_other_tag: rank(&OTHER_THINGS, &plain).is_some(),
        }
    }

    pub fn is_numeric(self) -> bool {
        use Meaning::{AreaM2, Height, Levels, Radius, SpareHeight};
        matches!(self.meaning, Height(..) | SpareHeight(..) | Levels(_) | Radius(_) | AreaM2)
    }

    pub fn matters(self) -> bool {
        self.meaning != Meaning::Nothing || self.is_building_tag || self.is_other_tag
    }
}

/// A name without its letter case and punctuation, which exports change freely.
pub fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The meaning of a field that the options name, with or without its XML prefix.
pub fn chosen(name: &str, options: &Options) -> Option<Meaning> {
    let is = |field: &Option<String>| field.as_deref().is_some_and(|field| is_named(name, field));
    if is(&options.height_field) {
        let mut words = name.split(|c: char| !c.is_alphanumeric());
        let unit = words.rfind(|word| !word.is_empty()).and_then(Unit::named);
        return Some(usual_height(&plain(name)).unwrap_or(Meaning::Height(CHOSEN, unit)));
    }
    let levels = is(&options.levels_field).then_some(Meaning::Levels(0));
    levels.or(is(&options.usage_field).then_some(Meaning::Usage(0)))
}

pub fn is_named(name: &str, field: &str) -> bool {
    let local = ["bldg:", "uro:", "gen:"].iter().find_map(|prefix| field.strip_prefix(prefix));
    [field].into_iter().chain(local).any(|field| plain(field) == plain(name))
}

fn usual(name: &str, options: &Options) -> Meaning {
    let height = usual_height(name).map(|meaning| match meaning {
        Meaning::Height(index, unit) if options.height_field.is_some() => {
            Meaning::SpareHeight(index, unit)
        }
        meaning => meaning,
    });
    let levels = rank(&LEVELS, name).filter(|_| options.levels_field.is_none());
    let usage = match name {
        _ if options.usage_field.is_some() => None,
        "shop" => Some(Meaning::Implies(COMMERCIAL)),
        "office" => Some(Meaning::Implies(OFFICE)),
        _ => rank(&USAGES, name).map(Meaning::Usage),
    };
    let radius = with_units(name).find(|&(name, _)| name == "radius");
    let radius = radius.map(|(_, unit)| Meaning::Radius(unit));
    height.or(levels.map(Meaning::Levels)).or(usage).or(radius).unwrap_or(match name {
        "areainmeters" | "aream2" => Meaning::AreaM2,
        "seed" => Meaning::Seed,
        "buildingid" => Meaning::ParentId,
        "buildingpart" => Meaning::PartTag,
        "isunderground" => Meaning::Underground,
        "underground" => Meaning::UndergroundIf(&["yes", "true"]),
        "location" => Meaning::UndergroundIf(&["underground"]),
        _ if rank(&BASEMENT_LEVELS, name).is_some() => Meaning::BasementLevels,
        _ if rank(&IDS, name).is_some() => Meaning::Id,
        _ => Meaning::Nothing,
    })
}

fn usual_height(name: &str) -> Option<Meaning> {
    with_units(name).find_map(|(name, unit)| Some(Meaning::Height(rank(&HEIGHTS, name)?, unit)))
}

fn with_units(name: &str) -> impl Iterator<Item = (&str, Option<Unit>)> {
    [(name, None)].into_iter().chain(Unit::suffixes_of(name).map(|(name, unit)| (name, Some(unit))))
}

fn rank(names: &[&str], name: &str) -> Option<u8> {
    names.iter().position(|known| plain(known) == name).map(|index| index as u8)
}
