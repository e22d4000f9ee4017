//! libCacheSim's `oracleGeneral`: little-endian records of a u32 time, a u64 key, a u32 size and the
//! i64 number of the key's next request.

use std::io::{BufReader, Read};
use std::path::Path;

use super::builder::{Builder, MAX_REQUESTS, too_many_requests};
use super::options::ReadOptions;
use crate::input::Error;

const RECORD_BYTES: usize = 24;

pub fn read(
    path: &Path,
    source: impl Read,
    options: &ReadOptions,
    log: &mut Builder,
) -> Result<(), Error> {
    if options.key_column.is_some() || options.size_column.is_some() {
        return Err(Error::new(path, "is read as oracleGeneral, which has no columns to name"));
    }
    let records = path.metadata().map_or(0, |file| file.len() / RECORD_BYTES as u64);
    if records.min(options.first.map_or(u64::MAX, |first| first as u64)) > MAX_REQUESTS as u64 {
        return Err(Error::new(path, too_many_requests()));
    }

    let (mut source, mut bytes) = (BufReader::new(source), Vec::new());
    while log.wants_more() {
        let number = log.request_count() + 1;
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
        if options.format.is_none() && !record.is_plausible() {
            return Err(error(format!(
                "is neither CSV nor oracleGeneral, as its next access would be {}; --format overrules",
                record.next_access
            )));
        }
        log.push(record.key.to_string().as_bytes(), record.size).map_err(error)?;
    }
    Ok(())
}

/// Whether a file that starts so could be in this format.
pub fn could_start(head: &[u8]) -> bool {
    Record::parse(head).is_some_and(|record| record.is_plausible())
}

struct Record {
    key: u64,
    size: u32,
    next_access: i64,
}

impl Record {
    fn parse(bytes: &[u8]) -> Option<Self> {
        let (key, rest) = bytes.get(4..)?.split_first_chunk()?;
        let (size, rest) = rest.split_first_chunk()?;
        Some(Self {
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
