//! Counting each building once, where a file lists it twice or lists its parts beside it.

use std::collections::{HashMap, HashSet};

use super::ring::{self, Point};
use super::survey::{Draft, Outlines, Survey};

/// Drops repeats, and takes parts into their buildings.
pub fn count_once(survey: &mut Survey<'_>) {
    let Survey { drafts, outlines, report, options, .. } = survey;
    // Tiles overlap at their edges. An id alone is no proof, as each file may count from 1.
    let (mut seen, listed) = (HashSet::new(), drafts.len());
    drafts.retain(|draft| draft.facts.id.is_none_or(|id| seen.insert(id ^ draft.hash)));
    report.skip("a repeat, with the same id and outline", (listed - drafts.len()) as u64);
    drop(seen);

    let mut hosts: Vec<Option<u32>> = vec![None; drafts.len()];
    link_by_id(drafts, &mut hosts);
    link_by_place(drafts, outlines, &mut hosts);
    for (index, host) in hosts.iter().enumerate() {
        let Some(host) = host else { continue };
        let (part, host) = (drafts[index].facts, &mut drafts[*host as usize]);
        host.facts.absorb(&part);
        host.height = host.facts.height(options.floor_height_m()).or(host.height);
        survey.parts += 1;
    }
    let mut hosts = hosts.iter();
    drafts.retain(|_| hosts.next().is_some_and(Option::is_none));
}

/// Overture's parts name their building.
fn link_by_id(drafts: &[Draft], hosts: &mut [Option<u32>]) {
    if drafts.iter().all(|draft| draft.facts.parent_id.is_none()) {
        return;
    }
    let buildings = drafts.iter().zip(0..).filter(|(draft, _)| draft.facts.parent_id.is_none());
    let buildings: HashMap<u64, u32> =
        buildings.filter_map(|(draft, index)| Some((draft.facts.id?, index))).collect();
    for (draft, host) in drafts.iter().zip(hosts) {
        *host = draft.facts.parent_id.and_then(|id| buildings.get(&id).copied());
    }
}

/// OpenStreetMap's parts only lie within their building. Where that is missing, the largest part
/// stands in for it.
fn link_by_place(drafts: &[Draft], outlines: &Outlines, hosts: &mut [Option<u32>]) {
    let is_part =
        |draft: &Draft| draft.facts.has_part_tag && draft.facts.building_tag != Some(true);
    let free = || (0..drafts.len()).filter(|&index| hosts[index].is_none());
    let (mut parts, buildings): (Vec<_>, Vec<_>) = free().partition(|&i| is_part(&drafts[i]));
    let area =
        |&i: &usize| outlines.rings(&drafts[i]).map(|r| ring::signed_area(r).abs()).sum::<f64>();
    parts.sort_by_cached_key(|index| std::cmp::Reverse(area(index).to_bits()));

    // From west to east, each with its place in the order of size.
    let mut points: Vec<(Point, usize)> = (parts.iter().zip(0..))
        .filter_map(|(&i, rank)| {
            Some((ring::inner_point(outlines.rings(&drafts[i]).next()?), rank))
        })
        .collect();
    points.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
    let candidates =
        buildings.iter().map(|&index| (index, 0)).chain(parts.iter().copied().zip(1..));
    for (host, first_rank) in candidates.filter(|_| !points.is_empty()) {
        if hosts[host].is_some() {
            continue;
        }
        for outline in outlines.rings(&drafts[host]) {
            let [min, max] = ring::bounds(outline);
            let from_west = &points[points.partition_point(|(point, _)| point[0] < min[0])..];
            for &(point, rank) in from_west.iter().take_while(|(point, _)| point[0] <= max[0]) {
                let is_near = rank >= first_rank && (min[1]..=max[1]).contains(&point[1]);
                if is_near && hosts[parts[rank]].is_none() && ring::contains(outline, point) {
                    hosts[parts[rank]] = Some(host as u32);
                }
            }
        }
    }
}
