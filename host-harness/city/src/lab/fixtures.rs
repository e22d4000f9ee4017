//! The authored scripts that the instruments send, and the invoices that explain them.

use cellcity_core::{Capacity, Config};

use crate::city::{Building, City};
use crate::fixture::Fixture;
use crate::invoice::ChunkInvoice;
use crate::protocol::Command;

/// A taller building has no more windows.
const MAX_FLOORS: u8 = 80;

/// The camera visits the dearest chunk that can have its detail.
pub(super) fn of(city: &City) -> serde_json::Value {
    let visited = Fixture::chunk_to_visit(city, Capacity::default());
    serde_json::json!({
        "admission": Fixture::admission(),
        "distance": Fixture::distance(city, visited, Capacity::default()),
        "distanceChunk": visited,
        "height": Fixture::height(0.0),
        "heightInvoices": Vec::from_iter((1..=MAX_FLOORS).map(height_invoice)),
    })
}

/// The invoice of the height fixture's chunk, whose buildings have this many floors.
fn height_invoice(floors: u8) -> ChunkInvoice {
    let floor_height_m = Config::new(0).floor_height_m;
    let fixture = Fixture::height((f64::from(floors) * floor_height_m) as f32);
    let table = fixture.steps.iter().find_map(|step| match &step.command {
        Command::Table { floats, .. } => Some(floats.as_chunks().0),
        _ => None,
    });
    let building = |&[x, z, height_m, radius_m]: &[f32; 4]| Building {
        x,
        z,
        height_m,
        radius_m,
        usage: 0,
        seed: 0,
        spare: [0; 2],
    };
    let buildings = Vec::from_iter(table.expect("the fixture sends a table").iter().map(building));
    ChunkInvoice::for_buildings(0, &buildings, floor_height_m)
}
