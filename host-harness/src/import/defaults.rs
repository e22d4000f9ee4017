//! What stands in for missing figures, and the account of where each came from.

use std::collections::BTreeMap;

use super::attributes::MAX_HEIGHT_M;
use super::attributes::usage::NAMES as USAGE_NAMES;
use super::report::tally;
use super::survey::{Draft, Survey};
use super::{Options, Report};
use crate::city::{Site, usage};
use crate::input::Error;

const DEFAULT_HEIGHT_M: f64 = 10.0;
/// About the median in Shibuya.
const DEFAULT_RADIUS_M: f32 = 8.0;

pub fn site(draft: &Draft, datum_m: Option<f32>, options: &Options) -> Site {
    let default_height_m = options.default_height_m.unwrap_or(DEFAULT_HEIGHT_M) as f32;
    Site {
        height_m: draft.height.map_or(default_height_m, |height| height.metres),
        ground_m: draft.ground_m.zip(datum_m).map(|(ground_m, datum_m)| ground_m - datum_m),
        radius_m: draft.facts.radius_m.or(draft.rings.is_empty().then_some(DEFAULT_RADIUS_M)),
        usage: draft.facts.usage().unwrap_or(usage::UNKNOWN),
        seed: draft.facts.seed.unwrap_or(draft.hash as u8),
    }
}

/// Counts where the kept buildings' figures came from.
pub fn account(survey: &Survey<'_>, report: &mut Report) -> Result<(), Error> {
    let Survey { drafts, attributes, options, .. } = survey;
    let default_m = options.default_height_m.unwrap_or(DEFAULT_HEIGHT_M);
    let no_height = format!("no height, levels or 3D shape, so {default_m} m (--default-height)");
    let bad_height = format!("an unusable height, so {default_m} m (--default-height)");
    let no_radius = format!("a point with no radius, so {DEFAULT_RADIUS_M} m");
    let mut sources = BTreeMap::new();
    for Draft { facts, height, rings, .. } in drafts {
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
    report.kept = drafts.len() as u64;

    let mut unusable = drafts.iter().filter(|draft| draft.facts.has_unusable_height);
    if let (Some(first), Some(example)) = (unusable.next(), &attributes.unusable_height) {
        let (count, place) = (1 + unusable.count(), survey.error_at(first, String::new()));
        let place = place.place().unwrap_or_default();
        let rule = format!("a length above 0 and up to {MAX_HEIGHT_M} m");
        if sources.is_empty() && options.default_height_m.is_none() {
            let cause = format!(
                "no height is {rule}, as with {example}; see --height-field and --height-unit, or \
                 accept a default with --default-height"
            );
            return Err(survey.error_at(first, cause));
        }
        report.note(format!(
            "heights that are not {rule}: {count}, from {place} on, as with {example}; see \
             --height-field and --height-unit"
        ));
    }
    for (&source, &count) in &sources {
        tally(&mut report.heights_from, &attributes.describe(source), count);
        if let Some(field) = attributes.doubtful_field(source) {
            report
                .note(format!("{field} states no unit and is taken as metres; see --height-unit"));
        }
    }
    if sources.is_empty() {
        let candidates = attributes.height_lookalikes().map(|names| format!(", such as {names}"));
        let candidates = candidates.unwrap_or_default();
        report.note(format!("no building has a height; --height-field names a field{candidates}"));
    }
    if survey.parts > 0 {
        report.note(format!("parts counted with their buildings: {}", survey.parts));
    }
    Ok(())
}
