//! Outlines and roofs for the renderer. Only the page that is written beside this file reads it.

use earcut::Earcut;

use crate::city::{City, Footprint};
use crate::input::sha256_hex;

const VERSION: u32 = 1;

type Point = [f32; 2];

/// The version, the SHA-256 of all that follows it, and the compact binary's, both in hexadecimal.
/// Then for each building: its ground's y; its count of rings, and for each its count of points and
/// their x and z; and its roof's count of corners, each an index into those points.
///
/// Words are little-endian. Metres are `f32`, and the rest `u32`.
pub(super) fn encode(city: &City) -> Vec<u8> {
    let mut body = crate::input::sha256_hex(&city.compact_binary()).into_bytes();
    let mut earcut = Earcut::new();
    for footprint in (0..city.buildings().len()).map(|index| city.footprint(index)) {
        let polygons = polygons(footprint);
        let (rings, roof) = (polygons.iter().flatten(), roof(&polygons, &mut earcut));
        body.extend(footprint.ground_m().unwrap_or(0.0).to_le_bytes());
        body.extend((rings.clone().count() as u32).to_le_bytes());
        for ring in rings {
            body.extend((ring.len() as u32).to_le_bytes());
            body.extend(ring.as_flattened().iter().flat_map(|metres| metres.to_le_bytes()));
        }
        body.extend((roof.len() as u32).to_le_bytes());
        body.extend(roof.iter().flat_map(|corner| corner.to_le_bytes()));
    }
    [&VERSION.to_le_bytes(), sha256_hex(&body).as_bytes(), &body].concat()
}

/// Each outer ring, clockwise on a map, followed by its courtyards, which run the other way.
fn polygons(footprint: Footprint<'_>) -> Vec<Vec<Vec<Point>>> {
    let wound = |ring: &[Point], clockwise: bool| {
        let mut ring = ring.to_vec();
        if (clockwise_area(&ring) > 0.0) != clockwise {
            ring.reverse();
        }
        ring
    };
    let outer_rings = footprint.rings().filter(|ring| ring.len() >= 3);
    let mut polygons: Vec<_> = outer_rings.map(|ring| vec![wound(ring, true)]).collect();
    // Smallest first, so that a house in a courtyard gets its own courtyard.
    polygons.sort_by(|a, b| clockwise_area(&a[0]).total_cmp(&clockwise_area(&b[0])));
    for courtyard in footprint.courtyards().filter(|ring| ring.len() >= 3) {
        let area = clockwise_area(courtyard).abs();
        // A courtyard may touch the ring around it at one corner.
        let host = polygons.iter_mut().find(|rings| {
            clockwise_area(&rings[0]) > area
                && courtyard[..3].iter().filter(|&&corner| contains(&rings[0], corner)).count() > 1
        });
        if let Some(rings) = host {
            rings.push(wound(courtyard, false));
        }
    }
    polygons
}

/// Clockwise triangles that cover the polygons.
fn roof(polygons: &[Vec<Vec<Point>>], earcut: &mut Earcut<f64>) -> Vec<u32> {
    let (mut roof, mut corners, mut first) = (Vec::new(), Vec::<u32>::new(), 0);
    for rings in polygons {
        let (mut points, mut starts) = (Vec::<Point>::new(), Vec::new());
        for ring in rings {
            starts.push(points.len() as u32);
            points.extend(ring);
        }
        earcut.earcut(points.iter().map(|point| point.map(f64::from)), &starts[1..], &mut corners);
        for &[a, b, c] in corners.as_chunks().0 {
            let is_clockwise = clockwise_area(&[a, b, c].map(|at| points[at as usize])) > 0.0;
            roof.extend(if is_clockwise { [a, b, c] } else { [a, c, b] }.map(|at| first + at));
        }
        first += points.len() as u32;
    }
    roof
}

fn edges(ring: &[Point]) -> impl Iterator<Item = [[f64; 2]; 2]> {
    let ends = ring.iter().zip(ring.iter().cycle().skip(1));
    ends.map(|(from, to)| [from.map(f64::from), to.map(f64::from)])
}

/// Negative if the ring runs anticlockwise on a map, where z points south.
fn clockwise_area(ring: &[Point]) -> f64 {
    edges(ring).map(|[from, to]| (from[0] - to[0]) * (from[1] + to[1])).sum::<f64>() / 2.0
}

fn contains(ring: &[Point], point: Point) -> bool {
    let [x, z] = point.map(f64::from);
    let crosses = |[a, b]: &[[f64; 2]; 2]| {
        (a[1] > z) != (b[1] > z) && x < a[0] + (z - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
    };
    edges(ring).filter(crosses).count() % 2 == 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::city::Footprints;

    #[test]
    fn a_roof_leaves_out_each_courtyard_however_the_rings_run() {
        let square = |half: f32| [[-half, -half], [half, -half], [half, half], [-half, half]];
        for reversed in [false, true] {
            let ring = |half| {
                let mut ring = square(half);
                if reversed {
                    ring.reverse();
                }
                ring
            };
            // A house with its own courtyard stands in the courtyard of a block.
            let mut footprints = Footprints::default();
            footprints.push([40.0, 10.0].map(ring), [5.0, 20.0].map(ring), None);
            let polygons = polygons(footprints.get(0));
            let points = polygons.concat().concat();
            let corners = roof(&polygons, &mut Earcut::new());
            let area = |corners: &[u32; 3]| clockwise_area(&corners.map(|at| points[at as usize]));
            let roofed: f64 = corners.as_chunks().0.iter().map(area).sum();
            assert_eq!(roofed, (80.0 * 80.0 - 40.0 * 40.0) + (20.0 * 20.0 - 10.0 * 10.0));
        }
    }
}
