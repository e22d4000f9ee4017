//! The host's own account of what it sent.
//!
//! This repeats the price list on purpose. Calling the worker's would compare a number with itself.

use cellcity_core::Entry;

use super::Finding;
use crate::Check;
use crate::protocol::Command;

#[derive(Debug)]
pub(super) struct Bill {
    pub capacity: u32,
    pub metadata_bytes: u64,
    floor_height_m: f64,
    /// By chunk id, for the tables that were sent.
    prices: Vec<Option<Price>>,
}

#[derive(Clone, Copy, Debug)]
struct Price {
    table_bytes: u64,
    detail_bytes: u64,
}

impl Bill {
    /// Takes note of a command that the worker accepted.
    pub fn note(bill: &mut Option<Self>, command: &Command) {
        match (command, bill) {
            (Command::Init { config, chunks }, bill) => {
                let owned = (0..chunks.len() as u32)
                    .filter(|id| id.checked_rem(config.worker_count) == Some(config.id));
                *bill = Some(Self {
                    capacity: config.capacity.bytes,
                    metadata_bytes: 45 * owned.count() as u64,
                    floor_height_m: config.floor_height_m,
                    prices: vec![None; chunks.len()],
                });
            }
            (Command::Table { chunk_id, floats, .. }, Some(bill)) => {
                if let Some(price) = bill.prices.get_mut(*chunk_id as usize) {
                    *price = Some(Price::of(floats.as_chunks().0, bill.floor_height_m));
                }
            }
            (Command::Configure(capacity), Some(bill)) => bill.capacity = capacity.bytes,
            _ => {}
        }
    }

    #[inline]
    pub fn check(&self, entry: &Entry) -> Result<(), Finding> {
        let Entry { id, bytes, detailed, .. } = *entry;
        let Some(Some(price)) = self.prices.get(id as usize) else {
            return Err(Finding::new(
                Check::Price,
                format!("chunk {id} has an entry, but its table was never sent"),
            ));
        };
        let expected = price.table_bytes + if detailed { price.detail_bytes } else { 0 };
        Finding::equal(
            Check::Price,
            (format_args!("the entry of chunk {id}"), bytes),
            ("its price from the table sent", expected),
        )
    }
}

impl Price {
    fn of(buildings: &[[f32; 4]], floor_height_m: f64) -> Self {
        let nearest = |value: f64, least: f64, most: f64| (value.clamp(least, most) + 0.5) as u32;
        let windows = |&[_, _, height_m, radius_m]: &[f32; 4]| {
            u64::from(
                nearest(f64::from(height_m) / floor_height_m, 1.0, 80.0)
                    * nearest(f64::from(radius_m) * 2.2, 4.0, 72.0),
            )
        };
        let count = buildings.len() as u64;
        Self {
            table_bytes: 20 * count,
            detail_bytes: (8 + 4) * count + buildings.iter().map(windows).sum::<u64>(),
        }
    }
}
