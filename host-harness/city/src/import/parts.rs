//! Counting each building once, where a file lists it twice or lists its parts beside it.

use std::collections::{HashMap, HashSet};

use super::building::{Outlines, RawBuilding};
use super::collector::Collector;
use super::ring::{self, Point};

/// Drops repeats, and takes parts into their buildings.
pub fn count_once(collector: &mut Collector<'_>) {
    let Collector { buildings, outlines, report, options, .. } = collector;
    // Tiles overlap at their edges. An id alone is no proof, as each file may count from 1.
    let (mut seen, listed) = (HashSet::new(), buildings.len());
    buildings.retain(|building| building.facts.id.is_none_or(|id| seen.insert(id ^ building.hash)));
    report.skip("a repeat, with the same id and outline", (listed - buildings.len()) as u64);
    drop(seen);

    let mut hosts: Vec<Option<u32>> = vec![None; buildings.len()];
    let unlinked = link_by_id(buildings, outlines, &mut hosts);
    if unlinked > 0 {
        report.note(format!(
            "buildings that are no part of what their building_id names: {unlinked}"
        ));
    }
    link_by_place(buildings, outlines, &mut hosts);
    for (index, host) in hosts.iter().enumerate() {
        let Some(host) = host else { continue };
        let (part, host) = (buildings[index].facts, &mut buildings[*host as usize]);
        host.facts.absorb(&part);
        host.height = host.facts.height(options.floor_height_m()).or(host.height);
        collector.parts += 1;
    }
    let mut hosts = hosts.iter();
    buildings.retain(|_| hosts.next().is_some_and(Option::is_none));
}

/// Overture's parts name their building. Other files have a `building_id` of their own, which may
/// equal an `id` by chance. Returns how many such were left apart.
fn link_by_id(buildings: &[RawBuilding], outlines: &Outlines, hosts: &mut [Option<u32>]) -> usize {
    if buildings.iter().all(|building| building.facts.parent_id.is_none()) {
        return 0;
    }
    let (mut wholes, mut parts) = (HashMap::new(), HashSet::new());
    for (RawBuilding { facts, .. }, index) in buildings.iter().zip(0_u32..) {
        match (facts.id, facts.parent_id) {
            (Some(id), None) => _ = wholes.insert(id, index),
            (Some(id), Some(parent)) if id != parent => _ = parts.insert(id),
            _ => {}
        }
    }
    // A part has no parts.
    let mut parents = buildings.iter().filter_map(|building| building.facts.parent_id);
    let names_parents = !parents.any(|id| parts.contains(&id) && !wholes.contains_key(&id));
    let mut unlinked = 0;
    for (part, host) in buildings.iter().zip(hosts) {
        let Some(&whole) = part.facts.parent_id.and_then(|id| wholes.get(&id)) else { continue };
        let [own, other] = [part, &buildings[whole as usize]].map(|b| outlines.points(b));
        if names_parents && ring::gap(own, other) <= ring::span(other) / 2.0 {
            *host = Some(whole);
        } else {
            unlinked += 1;
        }
    }
    unlinked
}

/// OpenStreetMap's parts only lie within their building. Where that is missing, the largest part
/// stands in for it.
fn link_by_place(buildings: &[RawBuilding], outlines: &Outlines, hosts: &mut [Option<u32>]) {
    let is_part = |building: &RawBuilding| {
        building.facts.has_part_tag && building.facts.building_tag != Some(true)
    };
    let free = || (0..buildings.len()).filter(|&index| hosts[index].is_none());
    let (mut parts, wholes): (Vec<_>, Vec<_>) = free().partition(|&i| is_part(&buildings[i]));
    let area =
        |&i: &usize| outlines.rings(&buildings[i]).map(|r| ring::signed_area(r).abs()).sum::<f64>();
    parts.sort_by_cached_key(|index| std::cmp::Reverse(area(index).to_bits()));

    // From west to east, each with its place in the order of size.
    let mut points: Vec<(Point, usize)> = (parts.iter().zip(0..))
        .filter_map(|(&i, rank)| {
            Some((ring::inner_point(outlines.rings(&buildings[i]).next()?), rank))
        })
        .collect();
    points.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
    let candidates = wholes.iter().map(|&index| (index, 0)).chain(parts.iter().copied().zip(1..));
    for (host, first_rank) in candidates.filter(|_| !points.is_empty()) {
        if hosts[host].is_some() {
            continue;
        }
        for outline in outlines.rings(&buildings[host]) {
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
