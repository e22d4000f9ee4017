//! What stands in for missing figures, and the account of where each came from.

use std::collections::BTreeMap;

use super::attributes::MAX_HEIGHT_M;
use super::attributes::usage::NAMES as USAGE_NAMES;
use super::building::RawBuilding;
use super::collector::Collector;
use super::doubts;
use super::options::Options;
use super::report::{Report, tally};
use super::settings::{DEFAULT_HEIGHT, DEFAULT_RADIUS};
use crate::city::{BuildingSpec, City, usage};
use crate::input::{Question, Setting};

const DEFAULT_HEIGHT_M: f64 = 10.0;
/// About the median in Shibuya.
const DEFAULT_RADIUS_M: f64 = 8.0;

pub fn spec(building: &RawBuilding, datum_m: Option<f32>, options: &Options) -> BuildingSpec {
    let default_height_m = options.default_height_m.unwrap_or(DEFAULT_HEIGHT_M) as f32;
    let default_radius_m = options.default_radius_m.unwrap_or(DEFAULT_RADIUS_M) as f32;
    BuildingSpec {
        height_m: building.height.map_or(default_height_m, |height| height.metres),
        ground_m: building.ground_m.zip(datum_m).map(|(ground_m, datum_m)| ground_m - datum_m),
        radius_m: building.facts.radius_m.or(building.rings.is_empty().then_some(default_radius_m)),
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
    let no_radius = format!(
        "a point with no radius, so {} m",
        options.default_radius_m.unwrap_or(DEFAULT_RADIUS_M)
    );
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

/// The option that asks for another default than a finished city was given, if one does.
pub fn changed(report: &Report, options: &Options) -> Option<Setting> {
    let differs =
        |wanted: Option<f64>, (_, given_m)| wanted.is_some_and(|metres| metres != given_m);
    let height = differs(options.default_height_m, given(report, "height", DEFAULT_HEIGHT_M));
    let radius = differs(options.default_radius_m, given(report, "radius", DEFAULT_RADIUS_M));
    height.then_some(DEFAULT_HEIGHT).or(radius.then_some(DEFAULT_RADIUS))
}

/// What must be answered before a budget rests on the city's invented heights and radii.
pub fn budget_questions(city: &City, report: &Report, options: &Options) -> Vec<Question> {
    let all = city.buildings();
    let with_height = |metres: f32| all.iter().filter(|b| b.height_m == metres).count();
    let (defaulted, height_m) = given(report, "height", DEFAULT_HEIGHT_M);
    let invented = with_height(height_m as f32).min(defaulted) + with_height(0.0);
    let heights = doubts::of_stored_heights(invented, all.len(), height_m)
        .filter(|_| options.default_height_m.is_none());

    let (defaulted, radius_m) = given(report, "radius", DEFAULT_RADIUS_M);
    let invented = all.iter().filter(|b| b.radius_m == radius_m as f32).count().min(defaulted);
    let radii = doubts::of_missing_radii(invented, all.len(), radius_m)
        .filter(|_| options.default_radius_m.is_none());
    heights.into_iter().chain(radii).collect()
}

/// How many buildings got a default for this `measure`, and which.
///
/// Version 1 of the city folder has this only in its report's reasons, as "…height…, so 10 m".
fn given(report: &Report, measure: &str, usual_m: f64) -> (usize, f64) {
    let reasons = report.defaulted_because.iter().filter(|(reason, _)| reason.contains(measure));
    reasons.fold((0, usual_m), |(total, default_m), (reason, &count)| {
        let metres =
            reason.split(", so ").nth(1).and_then(|rest| rest.split(' ').next()?.parse().ok());
        (total + count as usize, metres.unwrap_or(default_m))
    })
}
