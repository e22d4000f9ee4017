//! A file of buildings. Its content tells the format: GeoJSON, CSV with WKT, CityJSON, CityGML or
//! the original demo's index.

#![no_main]

use cellcity::import::{self, Options};
use cellcity_fuzz::{assert_printable, assert_workers_accept, file};

libfuzzer_sys::fuzz_target!(init: file("city.bin", &[0x41; 200]), |input: &[u8]| {
    let mut lenient = Options::default();
    lenient.default_height_m = Some(9.0);
    let path = file("buildings", input);
    let read = |options| import::read(&[&path], options);
    match read(&Options::default()).map_err(assert_printable).or_else(|()| read(&lenient)) {
        Ok(imported) => assert_workers_accept(&imported.city),
        Err(error) => assert_printable(error),
    }
});
