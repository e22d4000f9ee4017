//! One of the three files of a city folder, with its hash made good. The other two are the seed's.

#![no_main]

use cellcity::import::{self, Options};
use cellcity_files::sha256_hex;
use cellcity_fuzz::{assert_printable, assert_workers_accept, file, folder};

const MANIFEST: &str = include_str!("../seeds/city_folder/cellcity.json");
const TABLES: &[u8] = include_bytes!("../seeds/city_folder/tables.bin");
const FOOTPRINTS: &[u8] = include_bytes!("../seeds/city_folder/footprints.bin");

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let rehashed = |old| MANIFEST.replace(&sha256_hex(old), &sha256_hex(input)).into_bytes();
    let (manifest, tables, footprints) = match input {
        [b'{', ..] => (input.to_vec(), TABLES, FOOTPRINTS),
        _ if input.len() == TABLES.len() => (rehashed(TABLES), input, FOOTPRINTS),
        _ => (rehashed(FOOTPRINTS), TABLES, input),
    };
    file("cellcity.json", &manifest);
    file("tables.bin", tables);
    file("footprints.bin", footprints);
    let mut recut = Options::default();
    recut.chunk_size_m = Some(50.0);
    for options in [Options::default(), recut] {
        match import::read(&[folder()], &options) {
            Ok(imported) => assert_workers_accept(&imported.city),
            Err(error) => assert_printable(error),
        }
    }
});
