//! From a building's tags, properties or cells to its height, usage and identity.

mod facts;
mod length;
mod names;
pub mod usage;

use std::collections::HashMap;

use super::hash;
use super::options::{Options, Unit};
use crate::input::quoted;
pub use facts::{Facts, Height, Source};
pub use length::unit_symbol;
pub use names::Role;
use names::{CHOSEN, HEIGHT_ROOF, HEIGHTS, METRIC_HEIGHTS, Meaning};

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
    roles: HashMap<String, Role>,
    /// The first height that made no sense, with its field.
    pub unusable_height: Option<String>,
}

impl<'a> Attributes<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self { options, roles: HashMap::new(), unusable_height: None }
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

    /// Whether a flag names this field.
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
            Meaning::Height(index, unit) => self.read_height(facts, name, index, unit, text)?,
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

    fn read_height(
        &mut self,
        facts: &mut Facts,
        name: &str,
        index: u8,
        named_unit: Option<Unit>,
        text: &str,
    ) -> Result<(), String> {
        let height = length::parse(text).map(|(value, unit)| {
            let known = unit.or(named_unit).or(self.options.height_unit);
            let (unit, is_unit_assumed) = (known.unwrap_or(Unit::Metres), known.is_none());
            let source = Source::Field { index, unit, is_unit_assumed };
            Height { metres: (value * unit.metres()) as f32, source }
        });
        let Some(height) = height.filter(|h| (0.0..=MAX_HEIGHT_M).contains(&h.metres.into()))
        else {
            self.refuse_height(facts, || format!("{name} {}", quoted(text)));
            return Ok(());
        };
        if let Source::Field { index: HEIGHT_ROOF, is_unit_assumed: true, .. } = height.source {
            return Err(format!(
                "{name} {} does not state its unit; add --height-unit ft (as for New York City's \
                 footprints) or --height-unit m",
                quoted(text)
            ));
        }
        let is_better = match facts.stated_height {
            Some(Height { source: source @ Source::Field { index: other, .. }, metres }) => {
                // One field may come several times: to the eaves, say, and to the ridge.
                let is_taller = source == height.source && height.metres > metres;
                metres == 0.0 || is_taller || (index < other && height.metres > 0.0)
            }
            _ => true,
        };
        if is_better {
            facts.stated_height = Some(height);
        }
        Ok(())
    }

    /// Settles a height of zero: in a row that also gives the radius it is meant, and elsewhere it
    /// stands for "unknown".
    pub fn finish(&mut self, facts: &mut Facts) {
        let is_zero = |height: &mut Height| height.metres == 0.0 && facts.radius_m.is_none();
        if facts.stated_height.take_if(is_zero).is_some() {
            self.refuse_height(facts, || "a height of 0".into());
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

    pub fn field_name(&self, index: u8) -> &str {
        let chosen = self.options.height_field.as_deref().filter(|_| index == CHOSEN);
        chosen.unwrap_or_else(|| HEIGHTS[usize::from(index)])
    }

    /// The field, if its heights were taken as metres on no one's word.
    pub fn doubtful_field(&self, source: Source) -> Option<&str> {
        match source {
            Source::Field { index: index @ METRIC_HEIGHTS.., is_unit_assumed: true, .. } => {
                Some(self.field_name(index))
            }
            _ => None,
        }
    }

    /// Fails if a flag names a field that no building has.
    pub fn check_chosen_fields(&self) -> Result<(), String> {
        let Options { height_field, levels_field, usage_field, .. } = self.options;
        for (flag, field) in
            [("height", height_field), ("levels", levels_field), ("usage", usage_field)]
        {
            let Some(field) = field else { continue };
            if !self.roles.keys().any(|name| names::is_named(name, field)) {
                let fields = self.list(|_| true).unwrap_or_else(|| "none".into());
                let field = quoted(field);
                return Err(format!(
                    "has no field {field} for --{flag}-field; its fields: {fields}"
                ));
            }
        }
        Ok(())
    }

    /// The fields that were passed over although their names have one of these words.
    pub fn unused_like(&self, words: &str) -> Option<String> {
        self.list(|name| {
            let plain = names::plain(name);
            let has = |words: &str| words.split(' ').any(|word| plain.contains(word));
            !self.roles[name].matters() && has(words) && !has("area histor")
        })
    }

    fn list(&self, is_listed: impl Fn(&str) -> bool) -> Option<String> {
        const MAX_LISTED: usize = 40;
        let mut names: Vec<_> = self.roles.keys().filter(|name| is_listed(name)).collect();
        names.sort();
        let listed: Vec<_> = names.iter().take(MAX_LISTED).map(|name| quoted(name)).collect();
        let more = if names.len() > MAX_LISTED { " and more" } else { "" };
        (!listed.is_empty()).then(|| listed.join(", ") + more)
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
