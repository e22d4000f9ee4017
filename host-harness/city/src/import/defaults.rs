//! What stands in for missing figures, and the account of where each came from.

use std::collections::BTreeMap;

use super::attributes::MAX_HEIGHT_M;
use super::attributes::usage::NAMES as USAGE_NAMES;
use super::building::RawBuilding;
use super::collector::Collector;
use super::doubts;
use super::options::Options;
use super::report::{Report, tally};
use crate::city::{BuildingSpec, usage};
use crate::input::Question;

const DEFAULT_HEIGHT_M: f64 = 10.0;
/// About the median in Shibuya.
const DEFAULT_RADIUS_M: f32 = 8.0;

pub fn spec(building: &RawBuilding, datum_m: Option<f32>, options: &Options) -> BuildingSpec {
    let default_height_m = options.default_height_m.unwrap_or(DEFAULT_HEIGHT_M) as f32;
    BuildingSpec {
        height_m: building.height.map_or(default_height_m, |height| height.metres),
        ground_m: building.ground_m.zip(datum_m).map(|(ground_m, datum_m)| ground_m - datum_m),
        radius_m: building.facts.radius_m.or(building.rings.is_empty().then_some(DEFAULT_RADIUS_M)),
        usage: building.facts.usage().unwrap_or(usage::UNKNOWN),
        seed: building.facts.seed.unwrap_or(building.hash as u8),
    }
}

/// Counts where the kept buildings' figures came from, and asks if too many heights came from nowhere.
pub fn count_sources(collector: &Collector<'_>, report: &mut Report) -> Option<Question> {
    let Collector { buildings, attributes, options, .. } = collector;
    let default_m = options.default_height_m.unwrap_or(DEFAULT_HEIGHT_M);
    let no_height = format!("no height, levels or 3D shape, so {default_m} m");
    let bad_height = format!("an unusable height, so {default_m} m");
    let no_radius = format!("a point with no radius, so {DEFAULT_RADIUS_M} m");
    let mut sources = BTreeMap::new();
    for RawBuilding { facts, height, rings, .. } in buildings {
        match height {
            Some(height) => *sources.entry(height.source).or_default() += 1,
            None if facts.has_unusable_height => {
                tally(&mut report.defaulted_because, &bad_height, 1)
            }
            None => tally(&mut report.defaulted_because, &no_height, 1),
        }
        let lacks_radius = rings.is_empty() && facts.radius_m.is_none();
        tally(&mut report.defaulted_because, &no_radius, lacks_radius.into());
        report.defaulted += u64::from(height.is_none() || lacks_radius);
        tally(
            &mut report.usages,
            USAGE_NAMES[usize::from(facts.usage().unwrap_or(usage::UNKNOWN))],
            1,
        );
    }
    report.kept = buildings.len() as u64;

    let unusable = buildings.iter().filter(|building| building.facts.has_unusable_height);
    if let (count @ 1.., Some(example)) = (unusable.count(), &attributes.unusable_height) {
        report.note(format!(
            "heights that are not a length above 0 and up to {MAX_HEIGHT_M} m: {count}, such as {example}"
        ));
    }
    for (&source, &count) in &sources {
        tally(&mut report.heights_from, &attributes.describe(source), count);
    }
    if collector.parts > 0 {
        report.note(format!("parts counted with their buildings: {}", collector.parts));
    }
    let heights = buildings.iter().map(|building| building.height);
    doubts::of_missing_heights(heights, attributes, default_m)
        .filter(|_| options.default_height_m.is_none())
}

/// How many buildings of a stored city got a default height, and which.
///
/// Version 1 of the city folder has this only in its report's reasons, as "…height…, so 10 m".
pub fn stored(report: &Report) -> (usize, f64) {
    let reasons = report.defaulted_because.iter().filter(|(reason, _)| reason.contains("height"));
    reasons.fold((0, DEFAULT_HEIGHT_M), |(total, default_m), (reason, &count)| {
        let metres =
            reason.split(", so ").nth(1).and_then(|rest| rest.split(' ').next()?.parse().ok());
        (total + count as usize, metres.unwrap_or(default_m))
    })
}
