//! Logs as people save them.

use std::fs::File;
use std::io::Write;

use flate2::{Compression, write::GzEncoder};

use super::{Request, csv, number, size, skewed_log};
use crate::{cellcity, failure, json};

const ONE_RUN: &str = "--policy lru --bytes 2000 --entries 50 --exact";

fn oracle_general(log: &[Request]) -> Vec<u8> {
    let record = |(at, &(key, size)): (usize, &Request)| {
        let next = log.iter().skip(at + 1).position(|later| later.0 == key);
        let next = next.map_or(-1, |distance| (at + distance + 2) as i64);
        // The first time reads as a byte-order mark, and the keys differ only in their upper halves.
        let (time, key) = (0xfeff + at as u32, key << 32);
        [&time.to_le_bytes()[..], &key.to_le_bytes(), &size.to_le_bytes(), &next.to_le_bytes()]
            .concat()
    };
    log.iter().enumerate().flat_map(record).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_way_of_saving_gives_the_same_run() {
    let log = skewed_log(400);
    let rows = |header: &str, row: fn(u64, u32) -> String| -> Vec<u8> {
        log.iter().fold(header.to_owned(), |text, &(key, size)| text + &row(key, size)).into()
    };
    let utf16 = format!("\u{feff}{}", csv(&log).replace(',', "\t"));
    let runs = |file, flags| {
        json(&mut size(file, &format!("{ONE_RUN} --key-bytes 8 {flags}")))["runs"].take()
    };
    let clean = runs(csv(&log).into(), "");
    for (file, flags) in [
        (
            rows("\u{feff}Monday\r\n\r\nSize;Note;KEY\r\n", |key, size| {
                format!("{size},0;x;{key}\r\n;;\r\n")
            }),
            "",
        ),
        (rows("key, size\n", |key, size| format!("\"a, \"\"{key}\"\"\", {size}.0\n")), ""),
        (
            rows("key,glyph,n\n", |key, size| format!("0,字{key},{size}\n")),
            "--key-column glyph --size-column n",
        ),
        (rows("", |key, size| format!(" 9  {size} {key}\r\n")), "--key-column 3 --size-column 2"),
        (
            rows("", |key, size| format!("get k={key} took {size} B\nok\n")),
            r"--pattern k=(?<key>\d+).took.(?<size>\d+)",
        ),
        (csv(&[&log[..], &log].concat()).into(), "--first 400"),
        (utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(), ""),
        (gzip(csv(&log).as_bytes()), ""),
        (oracle_general(&log), ""),
        (gzip(&oracle_general(&log)), "--format oracleGeneral"),
    ] {
        let start = file[..40].escape_ascii().to_string();
        assert_eq!(runs(file, flags), clean, "{start}");
    }
}

#[test]
fn keys_are_text_in_any_encoding() {
    let file =
        b"key,size\n7,1\n07,1\n7.0,1\na,1\nA,1\n\xe9,1\n\xe8,1\n\" \",1\n\xe3\x80\x80,1\n a ,1\n";
    assert_eq!(number(&json(&mut size(*file, ONE_RUN)), "firstRequests"), 9);
}

#[test]
fn a_bad_log_is_refused_with_its_place_and_cause() {
    let records = oracle_general(&[(1, 1), (2, 2)]);
    for (file, flags, cause) in [
        (&b""[..], "", "is empty"),
        (b"key,size\n", "", "has no requests"),
        (b"id,bytes\n1,2\n", "", "--key-column and --size-column"),
        (b"key,size,size\n1,2,3\n", "", "more than one column named \"size\""),
        (b"key,size\n1,2\n", "--key-column size", "cannot hold both"),
        (b"key,size\n1,2\n,2\n", "", "line 3: key \"\" is empty"),
        (b"key,size\n1\n", "", "has no requests. Skipped 1 line"),
        (b"key,size\n1,-2\n", "", "is negative"),
        (b"key,size\n1,2.5\n", "", "not a whole number"),
        (b"key,size\n1,2 KB\n", "", "is not a number"),
        (b"key;size\n1;2.000\n", "", "thousands separator"),
        (b"key,size\n1,2,000\n", "", "has 3 cells"),
        (b"key,size\n1,4294967296\n", "", "4 GiB"),
        (b"size,key\n2,\"1\n4,3\n", "", "line 2: a quote is never closed"),
        (b"key,size\na,2\ntotal,2\nTotal,4\n", "", "line 4: key \"Total\" sums the rows above"),
        (&records[..40], "", "record 2: has 16 of"),
        (&records, "--key-column id", "no columns"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\0\0\0\x01\x01", "", "not a format that we read"),
        (b"\x28\xb5\x2f\xfd\0", "", "cut short"),
        (b"key,size\n1,5\n2,5\n3,5\n", "", "no key comes twice"),
        (b"time,key,size\n1,\",5\n2,b,6\n3,\",5\n", "", "holds rows"),
        (b"key,size (kB)\n1,5\n", "", "--size-unit 1024"),
        (b"1 5\n", "--key-column 1", "two different numbers"),
        (b"1 5\n", "--pattern (?<key>1)", "(?<size>"),
        (b"1 5\n", "--pattern (", "unclosed group"),
    ] {
        let error = failure(&mut size(file, flags), 2);
        assert!(error.contains(cause), "{}: {error}", file.escape_ascii());
    }
    assert!(failure(&mut cellcity(&["size", "absent.csv"]), 2).contains("absent.csv"));
}

#[test]
fn too_many_records_are_refused_unread_unless_only_the_first_are_wanted() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("large.oracleGeneral");
    let mut file = File::create(&path).unwrap();
    file.write_all(&oracle_general(&[(1, 9); 5])).unwrap();
    file.set_len(24 * 20_000_001).unwrap();
    let error = failure(cellcity(&["size"]).arg(&path), 2);
    assert!(
        error.contains("large.oracleGeneral: the log passes the limit of 20,000,000"),
        "{error}"
    );
    assert_eq!(json(cellcity(&["size", "--first", "5"]).arg(&path))["requests"], 5);
}
