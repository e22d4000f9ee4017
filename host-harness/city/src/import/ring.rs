//! Plane geometry on rings, in any unit. A ring's closing vertex is left out.

use std::collections::BTreeMap;

pub type Point = [f64; 2];
pub type Ring = Vec<Point>;

fn edges(ring: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

/// Positive if the ring runs anticlockwise.
pub fn signed_area(ring: &[Point]) -> f64 {
    // From a corner of its own, as products of whole coordinates would lose a building's digits.
    let Some(&[x, y]) = ring.first() else { return 0.0 };
    edges(ring).map(|(a, b)| (a[0] - x) * (b[1] - y) - (b[0] - x) * (a[1] - y)).sum::<f64>() / 2.0
}

/// The least and the greatest corner.
pub fn bounds<'a>(points: impl IntoIterator<Item = &'a Point>) -> [Point; 2] {
    points.into_iter().fold([[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]], |[min, max], point| {
        [[0, 1].map(|i| min[i].min(point[i])), [0, 1].map(|i| max[i].max(point[i]))]
    })
}

/// The longer side of the bounds.
pub fn span(points: &[Point]) -> f64 {
    let [min, max] = bounds(points);
    (max[0] - min[0]).max(max[1] - min[1])
}

/// How far apart two bounds are, along the axis that parts them most. Negative if they overlap.
pub fn gap(first: &[Point], second: &[Point]) -> f64 {
    let [[min, max], [other_min, other_max]] = [first, second].map(bounds);
    let [x, y] = [0, 1].map(|axis| (min[axis] - other_max[axis]).max(other_min[axis] - max[axis]));
    x.max(y)
}

/// Whether it has next to no area, like a wall seen from above.
pub fn is_sliver(ring: &[Point]) -> bool {
    signed_area(ring).abs() <= 1e-3 * span(ring) * span(ring)
}

/// The x of each edge that crosses a line of constant y.
fn crossings(ring: &[Point], y: f64) -> impl Iterator<Item = f64> {
    edges(ring)
        .filter(move |(a, b)| (a[1] > y) != (b[1] > y))
        .map(move |(a, b)| a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]))
}

pub fn contains(ring: &[Point], [x, y]: Point) -> bool {
    crossings(ring, y).filter(|&crossing| crossing > x).count() % 2 == 1
}

/// A point inside the ring, which the mean of an L's vertices is not.
pub fn inner_point(ring: &[Point]) -> Point {
    let [min, max] = bounds(ring);
    // Off the middle, where a symmetrical ring has its edges.
    let y = min[1] + (max[1] - min[1]) * 0.4871;
    let mut xs: Vec<f64> = crossings(ring, y).collect();
    xs.sort_by(f64::total_cmp);
    let widest = xs.as_chunks().0.iter().max_by(|[a, b], [c, d]| (b - a).total_cmp(&(d - c)));
    [widest.map_or(min[0], |[left, right]| (left + right) / 2.0), y]
}

/// The outer rings of the area that some rings tile, as triangles tile a floor. Rings within
/// others, such as a tower's on its podium, are dropped.
pub fn merge(rings: Vec<Ring>) -> Vec<Ring> {
    if rings.len() < 2 {
        return rings;
    }
    // Keeps the time linear for a model of very many loose faces.
    const MAX_HOSTS: usize = 64;
    let mut joined = join(rings);
    joined.retain(|ring| signed_area(ring) > 0.0);
    joined.sort_by(|a, b| signed_area(b).total_cmp(&signed_area(a)));
    let mut outer: Vec<Ring> = Vec::new();
    for ring in joined {
        let point = inner_point(&ring);
        if !outer.iter().take(MAX_HOSTS).any(|host| contains(host, point)) {
            outer.push(ring);
        }
    }
    outer
}

/// The spaces that some rings enclose and that none of them lies in, where they tile an area.
pub fn enclosed(rings: Vec<Ring>) -> impl Iterator<Item = Ring> {
    // It takes two rings to enclose a space.
    let joined = if rings.len() < 2 { Vec::new() } else { join(rings) };
    joined.into_iter().filter(|ring| signed_area(ring) < 0.0)
}

/// Removes the edges that two rings share, and follows those that are left. An outer ring runs
/// anticlockwise, and a courtyard the other way.
fn join(rings: Vec<Ring>) -> Vec<Ring> {
    let key = |point: Point| point.map(|value| (value + 0.0).to_bits());
    let mut rings: Vec<Vec<[u64; 2]>> = rings
        .into_iter()
        .map(|mut ring| {
            if signed_area(&ring) < 0.0 {
                ring.reverse();
            }
            let mut ring: Vec<_> = ring.into_iter().map(key).collect();
            let least = (0..ring.len()).min_by_key(|&index| ring[index]).unwrap_or(0);
            ring.rotate_left(least);
            ring
        })
        .collect();
    rings.sort();
    rings.dedup();

    let mut open = BTreeMap::<([u64; 2], [u64; 2]), usize>::new();
    let take = |open: &mut BTreeMap<_, usize>, edge| match open.remove(&edge) {
        Some(count @ 2..) => open.insert(edge, count - 1).is_none(),
        count => count.is_some(),
    };
    for ring in &rings {
        for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            if from != to && !take(&mut open, (to, from)) {
                *open.entry((from, to)).or_default() += 1;
            }
        }
    }

    // As many edges leave each vertex as reach it, so every walk comes back to its start.
    let mut joined = Vec::new();
    while let Some(&(start, _)) = open.keys().next() {
        let (mut ring, mut at) = (Ring::new(), start);
        while let Some((&edge, _)) = open.range((at, [0; 2])..=(at, [u64::MAX; 2])).next() {
            take(&mut open, edge);
            ring.push(at.map(f64::from_bits));
            at = edge.1;
            if at == start {
                break;
            }
        }
        if !is_sliver(&ring) {
            joined.push(ring);
        }
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square(x: f64, y: f64, side: f64) -> Ring {
        vec![[x, y], [x + side, y], [x + side, y + side], [x, y + side]]
    }

    #[test]
    fn triangles_merge_into_the_floor_that_they_tile() {
        let [a, b, c, d] = square(0.0, 0.0, 4.0)[..] else { unreachable!() };
        assert_eq!(merge(vec![vec![a, b, c], vec![a, d, c]]), [square(0.0, 0.0, 4.0)]);
    }

    #[test]
    fn a_courtyard_a_tower_and_a_repeat_add_no_ring_but_an_annex_does() {
        let around =
            (0..9).filter(|&i| i != 4).map(|i| square(f64::from(i % 3), f64::from(i / 3), 1.0));
        let others = [square(0.2, 0.2, 0.5), square(0.0, 0.0, 1.0), square(7.0, 0.0, 2.0)];
        let merged = merge(around.chain(others).collect());
        assert_eq!(merged.iter().map(|ring| signed_area(ring)).collect::<Vec<_>>(), [9.0, 4.0]);
    }

    #[test]
    fn the_inner_point_of_an_l_is_inside_it() {
        let l = [[0.0, 0.0], [9.0, 0.0], [9.0, 1.0], [1.0, 1.0], [1.0, 9.0], [0.0, 9.0]];
        assert!(contains(&l, inner_point(&l)));
        assert!(!contains(&l, [3.0, 3.0]));
    }
}
