//! libCacheSim's `oracleGeneral`: little-endian records of a u32 time, a u64 key, a u32 size and the
//! i64 number of the key's next request.

use std::io::{BufReader, Read};
use std::path::Path;

use super::builder::{Builder, MAX_REQUESTS, too_many_requests};
use super::options::{ReadOptions, to_bytes};
use crate::input::Error;

const RECORD_BYTES: usize = 24;
pub const NOT_A_FORMAT: &str = "is not a format that we read: it is binary, and not oracleGeneral";

pub fn read(
    path: &Path,
    source: impl Read,
    options: &ReadOptions,
    log: &mut Builder,
) -> Result<(), Error> {
    if options.key_column.is_some() || options.size_column.is_some() || options.pattern.is_some() {
        return Err(Error::new(path, "is read as oracleGeneral, which has no columns to name"));
    }
    let records = path.metadata().map_or(0, |file| file.len() / RECORD_BYTES as u64);
    if records.min(options.first.map_or(u64::MAX, |first| first as u64)) > MAX_REQUESTS as u64 {
        return Err(Error::new(path, too_many_requests()));
    }

    let (mut source, mut bytes) = (BufReader::new(source), Vec::new());
    let (mut number, mut time, mut steps_back) = (0, 0, 0);
    while log.wants_more() {
        number += 1;
        let error = |cause: String| Error::new(path, cause).at(format_args!("record {number}"));
        bytes.clear();
        let len = source.by_ref().take(RECORD_BYTES as u64).read_to_end(&mut bytes);
        if len.map_err(|cause| error(cause.to_string()))? == 0 {
            break;
        }
        let record = Record::parse(&bytes).ok_or_else(|| {
            let len = bytes.len();
            error(format!(
                "has {len} of an oracleGeneral record's 24 bytes; is the file cut short?"
            ))
        })?;
        // The file has no signature, so this is all that tells it from any other binary one.
        steps_back += u64::from(record.time < std::mem::replace(&mut time, record.time));
        if !record.is_plausible() || steps_back > 1 + number / 10 {
            return Err(error(NOT_A_FORMAT.into()));
        }
        let len = to_bytes(record.size.into(), options.size_unit.unwrap_or(1));
        let len = options
            .value_bytes
            .map_or(len, Ok)
            .map_err(|cause| error(format!("its size {cause}")))?;
        log.request(record.key.to_string().as_bytes(), len).map_err(error)?;
    }
    Ok(())
}

/// Whether a file that starts so could be in this format. NULs from a serial port would have no size.
pub fn could_start(head: &[u8]) -> bool {
    Record::parse(head).is_some_and(|record| record.is_plausible() && record.size > 0)
}

struct Record {
    time: u32,
    key: u64,
    size: u32,
    next_access: i64,
}

impl Record {
    fn parse(bytes: &[u8]) -> Option<Self> {
        let (time, rest) = bytes.split_first_chunk()?;
        let (key, rest) = rest.split_first_chunk()?;
        let (size, rest) = rest.split_first_chunk()?;
        Some(Self {
            time: u32::from_le_bytes(*time),
            key: u64::from_le_bytes(*key),
            size: u32::from_le_bytes(*size),
            next_access: i64::from_le_bytes(*rest.first_chunk()?),
        })
    }

    /// Writers mark "never" and "unknown" with -1, -2 or the largest number.
    fn is_plausible(&self) -> bool {
        matches!(self.next_access, -2..=0xff_ffff_ffff | i64::MAX)
    }
}
