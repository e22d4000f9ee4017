//! The limits that a board announces, to the byte of its buffer.

#![cfg(feature = "link")]

use cellcity_core::link::{self, Board, Deframer, Request, Response};
use cellcity_core::{State, Worker, blocks_for};

struct Wire {
    input: std::vec::IntoIter<u8>,
    output: Vec<u8>,
}

impl Board for Wire {
    fn read(&mut self) -> Option<u8> {
        self.input.next()
    }

    fn write(&mut self, frame: &[u8]) {
        self.output.extend(frame);
    }
}

fn batch_jobs(buffer_bytes: usize) -> u32 {
    let (mut scratch, mut deframer) = ([0; 64], Deframer::new());
    let hello = link::encode(&Request::Hello { token: 1, log: false }, &mut scratch).unwrap();
    let mut wire = Wire { input: Vec::from(hello).into_iter(), output: Vec::new() };
    let mut state = State::<1, { blocks_for(1) }>::new();
    link::serve(&mut Worker::new(&mut [], &mut state), &mut vec![0; buffer_bytes], &mut wire);
    let len = wire.output.iter().find_map(|&byte| deframer.push(byte, &mut scratch));
    match link::decode(&scratch[..len.unwrap().unwrap()]) {
        Ok(Response::Greeting(greeting)) => greeting.batch_jobs,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_batch_needs_its_tag_view_length_and_checksum_and_four_bytes_a_job() {
    let ten_jobs = 1 + 120 + 5 + 4 + 4 * 10;
    assert_eq!([batch_jobs(ten_jobs - 1), batch_jobs(ten_jobs)], [9, 10]);
}
