//! Putting points in the order that their line and order columns give.

use std::collections::HashMap;

use super::columns::role::Role;
use super::route::{Route, Waypoint};

/// `keys` has each point's line and its number within that line, as the file gives them.
pub fn arrange(route: &mut Route, keys: &[(&str, Option<f64>)]) {
    let Route { points, layout, notes, .. } = route;
    if let Some(order) = layout.get(Role::Order) {
        let follows_times = points.iter().all(|point| point.time_s.is_some())
            && points.is_sorted_by(|a, b| b.starts_line || a.time_s <= b.time_s);
        let numbers: Option<Vec<f64>> = keys.iter().map(|&(_, number)| number).collect();
        let ranks = numbers.map(|numbers| sorted(points, keys, numbers));
        // Numbers that repeat within a line count something else.
        let is_strict =
            |ranks: &[Rank]| ranks.is_sorted_by(|a, b| (a.line, a.number) < (b.line, b.number));
        match ranks.filter(|ranks| order.is_flagged() || (!follows_times && is_strict(ranks))) {
            Some(ranks) => {
                let note = format!("put the points in the order of {}", order.quoted());
                return notes.extend(rearrange(points, &ranks).then_some(note));
            }
            None => layout.give_up(Role::Order),
        }
    }
    // A log of several vehicles takes its rows from each in turn.
    let takes_turns = points.iter().filter(|point| point.starts_line).count() * 2 > points.len();
    if let Some(line) = layout.get(Role::Line).filter(|line| line.is_flagged() || takes_turns) {
        let ranks = sorted(points, keys, vec![0.0; keys.len()]);
        let note = format!("gathered the points into lines by {}", line.quoted());
        notes.extend(rearrange(points, &ranks).then_some(note));
    }
}

struct Rank {
    /// The index of its line's first point.
    line: usize,
    number: f64,
    index: usize,
}

fn sorted(points: &[Waypoint], keys: &[(&str, Option<f64>)], numbers: Vec<f64>) -> Vec<Rank> {
    let (mut lines, mut unnamed) = (HashMap::new(), 0);
    let rank = |(index, number): (usize, f64)| {
        let name = keys[index].0;
        unnamed += usize::from(points[index].starts_line && name.is_empty());
        let key = (name, if name.is_empty() { unnamed } else { 0 });
        Rank { line: *lines.entry(key).or_insert(index), number, index }
    };
    let mut ranks: Vec<Rank> = numbers.into_iter().enumerate().map(rank).collect();
    ranks.sort_by(|a, b| a.line.cmp(&b.line).then(a.number.total_cmp(&b.number)));
    ranks
}

/// Returns whether any point moved.
fn rearrange(points: &mut Vec<Waypoint>, ranks: &[Rank]) -> bool {
    if ranks.is_sorted_by_key(|rank| rank.index) {
        return false;
    }
    let moved = |(at, rank): (usize, &Rank)| Waypoint {
        starts_line: at == 0 || ranks[at - 1].line != rank.line,
        ..std::mem::take(&mut points[rank.index])
    };
    *points = ranks.iter().enumerate().map(moved).collect();
    true
}
