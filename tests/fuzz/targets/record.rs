//! A record, and the city and the path that it stores.

#![no_main]

use cellcity::record::Record;
use cellcity_fuzz::{assert_printable, assert_workers_accept, file};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    match Record::load(&file("record", input)) {
        Ok(record) => {
            record.to_trace();
            if let Ok(Some(city)) = record.city.restore() {
                assert_workers_accept(&city);
                let _ = record.check(&city);
            }
        }
        Err(error) => assert_printable(error),
    }
});
