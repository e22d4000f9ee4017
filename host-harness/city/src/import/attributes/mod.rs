//! From a building's tags, properties or cells to its height, usage and identity.

mod facts;
mod length;
mod names;
pub mod usage;

use std::collections::BTreeMap;

use super::hash;
use super::options::{Options, Unit};
use super::settings::{HEIGHT_FIELD, LEVELS_FIELD, USAGE_FIELD};
use crate::input::quoted;
use crate::input::words::quoted_list;
pub use facts::{Facts, Height, Source};
pub use length::unit_symbol;
use names::{CHOSEN, HEIGHTS, Meaning};
pub use names::{HEIGHT_ROOF, Role};

/// Above any building. Larger values, like zero and negative ones, are how files say "unknown".
pub const MAX_HEIGHT_M: f64 = 1_000.0;
const MAX_LEVELS: f64 = 200.0;
/// Names beyond so many are looked up afresh each time.
const MAX_REMEMBERED_NAMES: usize = 10_000;
/// What spreadsheets and databases write for nothing.
const BLANKS: [&str; 9] = ["", "null", "none", "nan", "na", "n/a", "#n/a", "-", "\\n"];

/// Reads attributes, and remembers what it met.
pub struct Attributes<'a> {
    options: &'a Options,
    roles: BTreeMap<String, Role>,
    /// The first height that made no sense, with its field.
    pub unusable_height: Option<String>,
}

impl<'a> Attributes<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self { options, roles: BTreeMap::new(), unusable_height: None }
    }

    pub fn role(&mut self, name: &str) -> Role {
        if let Some(&role) = self.roles.get(name) {
            return role;
        }
        let role = Role::of(name, self.options);
        if self.roles.len() < MAX_REMEMBERED_NAMES || role.matters() {
            self.roles.insert(name.to_owned(), role);
        }
        role
    }

    /// Whether an option names this field.
    pub fn is_chosen(&self, name: &str) -> bool {
        let Options { height_field, levels_field, usage_field, .. } = self.options;
        [height_field, levels_field, usage_field].iter().any(|field| field.is_some())
            && names::chosen(name, self.options).is_some()
    }

    pub fn read(&mut self, facts: &mut Facts, name: &str, text: &str) -> Result<(), String> {
        let (role, text) = (self.role(name), text.trim_end_matches('\0').trim());
        let is = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
        if !role.matters() || is(&BLANKS) {
            return Ok(());
        }
        let is_denied = is(&["no", "false", "0"]);
        if role.is_building_tag {
            facts.building_tag = Some(!is(&["no"]));
        }
        facts.has_other_tag |= role.is_other_tag;
        match role.meaning {
            Meaning::Height(index, unit) => match self.height(index, unit, text) {
                Ok(height) => facts.offer_height(height, false),
                Err(is_large) => {
                    facts.has_large_height |= is_large;
                    self.refuse_height(facts, || format!("{name} {}", quoted(text)));
                }
            },
            Meaning::SpareHeight(index, unit) => {
                self.height(index, unit, text)
                    .into_iter()
                    .for_each(|h| facts.offer_height(h, true));
            }
            Meaning::Levels(rank) => {
                facts.has_no_levels |= is_denied;
                let levels = length::parse(text).filter(|&(levels, unit)| {
                    unit.is_none() && levels > 0.0 && levels <= MAX_LEVELS
                });
                keep_first(&mut facts.levels, rank, levels.map(|(levels, _)| levels as f32));
            }
            Meaning::Radius(named_unit) => {
                let (radius, unit) = size(name, text)?;
                let unit = unit.or(named_unit).unwrap_or(Unit::Metres);
                facts.radius_m = Some((radius * unit.metres()) as f32);
            }
            Meaning::AreaM2 => {
                // From the middle of a square of that area to its corner.
                let radius_m = size(name, text).ok().map(|(area, _)| (area / 2.0).sqrt() as f32);
                facts.radius_m = facts.radius_m.or(radius_m);
            }
            Meaning::Usage(rank) => {
                let numbered = || usage::numbered(text).filter(|_| rank == 0);
                keep_first(&mut facts.usage, rank, usage::classify(text).or_else(numbered));
                facts.has_part_tag |= is(&["building_part"]);
            }
            Meaning::Implies(class) => {
                keep_first(&mut facts.usage, u8::MAX - class, (!is_denied).then_some(class));
            }
            Meaning::Seed => {
                let byte = text.trim_end_matches(".0").parse();
                facts.seed = Some(byte.unwrap_or_else(|_| hash::of_text(text) as u8));
            }
            Meaning::Id => facts.id = facts.id.or(Some(hash::of_text(text))),
            Meaning::ParentId => facts.parent_id = Some(hash::of_text(text)),
            Meaning::PartTag => facts.has_part_tag |= !is_denied,
            Meaning::Underground => facts.is_underground |= !is_denied,
            Meaning::UndergroundIf(words) => facts.is_underground |= is(words),
            Meaning::BasementLevels => facts.has_basements |= !is_denied,
            Meaning::Nothing => {}
        }
        Ok(())
    }

    /// The error says whether it is a bare number that is too large for metres.
    fn height(&self, index: u8, named_unit: Option<Unit>, text: &str) -> Result<Height, bool> {
        let (value, own_unit) = length::parse(text).ok_or(false)?;
        let known = own_unit.or(named_unit).or(self.options.height_unit);
        let (unit, is_unit_assumed) = (known.unwrap_or(Unit::Metres), known.is_none());
        match value * unit.metres() {
            ..=0.0 => Err(false),
            metres @ ..=MAX_HEIGHT_M => Ok(Height {
                metres: metres as f32,
                source: Source::Field { index, unit, is_unit_assumed },
            }),
            _ => Err(is_unit_assumed),
        }
    }

    pub fn refuse_height(&mut self, facts: &mut Facts, describe: impl FnOnce() -> String) {
        self.unusable_height.get_or_insert_with(describe);
        facts.has_unusable_height = true;
    }

    /// What a report calls a source.
    pub fn describe(&self, source: Source) -> String {
        match source {
            Source::Geometry => "the 3D shape".into(),
            Source::Levels => "levels".into(),
            Source::Field { index, unit, .. } => {
                format!("{} ({})", self.field_name(index), unit.symbol())
            }
        }
    }

    fn field_name(&self, index: u8) -> &str {
        let chosen = self.options.height_field.as_deref().filter(|_| index == CHOSEN);
        chosen.unwrap_or_else(|| HEIGHTS[usize::from(index)])
    }

    /// Fails if an option names a field that no building has.
    pub fn check_chosen_fields(&self) -> Result<(), String> {
        let Options { height_field, levels_field, usage_field, .. } = self.options;
        for (setting, field) in
            [(HEIGHT_FIELD, height_field), (LEVELS_FIELD, levels_field), (USAGE_FIELD, usage_field)]
        {
            let Some(field) = field else { continue };
            if !self.roles.keys().any(|name| names::is_named(name, field)) {
                let (field, fields) = (quoted(field), quoted_list(self.roles.keys(), 40));
                return Err(format!("has no field {field} for {setting}; its fields: {fields}"));
            }
        }
        Ok(())
    }

    /// The first fields that were passed over although their names have one of these words.
    pub fn unused_like(&self, words: &str) -> Vec<&String> {
        let is_like = |name: &&String| {
            let plain = names::plain(name);
            let has = |words: &str| words.split(' ').any(|word| plain.contains(word));
            !self.roles[*name].matters() && has(words) && !has("area histor")
        };
        self.roles.keys().filter(is_like).take(5).collect()
    }
}

fn size(name: &str, text: &str) -> Result<(f64, Option<Unit>), String> {
    length::parse(text)
        .filter(|&(size, _)| size >= 0.0 && (size as f32).is_finite())
        .ok_or_else(|| format!("{name} {} is not a length of zero or more", quoted(text)))
}

/// Keeps the value of the field with the lowest rank.
fn keep_first<T>(kept: &mut Option<(u8, T)>, rank: u8, value: Option<T>) {
    if let Some(value) = value.filter(|_| kept.as_ref().is_none_or(|(other, _)| rank < *other)) {
        *kept = Some((rank, value));
    }
}
