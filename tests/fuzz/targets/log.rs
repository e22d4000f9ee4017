//! A request log, as CSV, `oracleGeneral` or a recording, played through a small audited cache.

#![no_main]

use std::path::Path;

use cellcity::size::{Error, Log, Question, ReadOptions};
use cellcity_fuzz::assert_printable;

const BYTES: u32 = 256;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let log = match Log::read(Path::new("log"), input, &ReadOptions::default()) {
        Ok(log) => log,
        Err(error) => return assert_printable(error),
    };
    let mut question = Question::default();
    (question.bytes, question.entries) = (Some(BYTES), Some(6));
    (question.slack, question.max_move) = (Some(16), Some(32));
    match question.answer(&log, |_, _| {}) {
        Ok(sizing) => assert!(sizing.best().misses >= sizing.lower_bound(BYTES)),
        Err(error) => assert!(matches!(error, Error::Question(_)), "{error}"),
    }
});
