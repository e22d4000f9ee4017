//! A camera path. Its content tells the format: GPX, GeoJSON, JSON or CSV.

#![no_main]

use std::sync::LazyLock;

use cellcity::Limits;
use cellcity::city::City;
use cellcity::import;
use cellcity::kit::Model;
use cellcity::protocol::Command;
use cellcity::trace::Trace;
use cellcity::worker::Capacity;
use cellcity_fuzz::{assert_printable, file};

/// It has a place on the Earth, so that paths in degrees get past their first step.
static CITY: LazyLock<City> = LazyLock::new(|| {
    let path = file("town", include_bytes!("../seeds/city/polygons.geojson"));
    import::read(&[path], &import::Options::default()).unwrap().city
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let trace = match Trace::read(&file("path", input), &CITY) {
        Ok(trace) => trace,
        Err(error) => return assert_printable(error),
    };
    let mut model = Model::new(Limits::default());
    model.answer(&CITY.init(0, 1, Capacity::default()));
    for view in trace.views().step_by(1 + trace.poses().len() / 100) {
        assert_eq!(model.faults(&Command::Jobs { frame: 0, view, jobs: vec![] }), [], "{view:?}");
    }
});
