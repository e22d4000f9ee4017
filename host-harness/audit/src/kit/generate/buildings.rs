//! Buildings of random sizes, and of exact prices.

use crate::building::Building;
use crate::random::Rng;

/// What a building costs in a table and in detail, before its windows.
const FIXED_BYTES: u64 = 20 + 8 + 4;
const ROW_BYTES: u64 = 72;
pub(super) const LARGEST_BYTES: u64 = FIXED_BYTES + 80 * ROW_BYTES;

pub(super) fn random(floor_height_m: f64, tall: bool, rng: &mut Rng) -> Building {
    let (most_floors, most_columns) = if tall { (83, 75) } else { (9, 9) };
    // Whole numbers of floors and columns are the easy case: aim at the halves, where rounding turns.
    let mut length = |unit_m: f64, most: u32| match rng.below(12) {
        0 => rng.pick(&[0.0, -0.0, 1e-45]),
        1 if tall => rng.pick(&[1e9, f32::MAX]),
        2..=6 => {
            let half = (f64::from(rng.below(most)) + 0.5) * unit_m;
            rng.beside_f32(half as f32).max(0.0)
        }
        _ => (rng.between(0.0, most.into()) * unit_m).min(f32::MAX.into()) as f32,
    };
    let (height_m, radius_m) =
        (length(floor_height_m, most_floors), length(1.0 / 2.2, most_columns));
    let [usage, seed, spare @ .., _, _, _, _] = rng.next_u64().to_le_bytes();
    Building {
        x: rng.between(-600.0, 600.0) as f32,
        z: rng.between(-600.0, 600.0) as f32,
        height_m,
        radius_m,
        usage: if rng.one_in(8) { usage } else { usage % 5 },
        seed,
        spare,
    }
}

pub(super) fn sized(floors: u64, columns: u64, floor_height_m: f64, rng: &mut Rng) -> Building {
    Building {
        height_m: (floors as f64 * floor_height_m) as f32,
        radius_m: columns as f32 / 2.2,
        ..random(floor_height_m, false, rng)
    }
}

/// Buildings whose tables and detail cost exactly `bytes` + `extra` together. There are at most
/// `bytes / LARGEST_BYTES + 3`, and only the last two depend on `extra`, which may be up to 50.
///
/// `bytes` must be at least 100.
pub(super) fn costing(bytes: u64, extra: u64, floor_height_m: f64, mut rng: Rng) -> Vec<Building> {
    let mut sizes = Vec::new();
    // Any number of windows from 21 to 320 is 4a + 5b, for two buildings of a and b floors.
    let mut rest = bytes - 2 * FIXED_BYTES;
    while let floors @ 1.. = (rest.saturating_sub(21 + FIXED_BYTES) / ROW_BYTES).min(80) {
        sizes.push((floors, 72));
        rest -= FIXED_BYTES + floors * ROW_BYTES;
    }
    let windows = rest + extra;
    let floors_of_five = 1 + (windows - 1) % 4;
    sizes.extend([((windows - 5 * floors_of_five) / 4, 4), (floors_of_five, 5)]);
    let build = |(floors, columns)| sized(floors, columns, floor_height_m, &mut rng);
    sizes.into_iter().map(build).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kit::model::Table;
    use crate::protocol::Command;

    #[test]
    fn buildings_cost_exactly_what_was_asked() {
        for (bytes, extra) in (100..12_000).zip((0..=50).cycle()) {
            let buildings = costing(bytes, extra, 3.1, Rng::new(bytes));
            assert!(buildings.len() as u64 <= bytes / LARGEST_BYTES + 3);
            let Command::Table { floats, bytes: usages, .. } = Command::table(0, &buildings) else {
                unreachable!()
            };
            let table = Table::new(&floats, &usages, 3.1);
            assert_eq!(table.table_bytes + table.detail_bytes, bytes + extra);
        }
    }
}
