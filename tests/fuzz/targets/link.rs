//! The link's frames, at both ends. The input is sent as it is, and then cut into messages that are
//! framed properly, since the fuzzer could never guess a checksum.

#![no_main]

use cellcity_core::link::{self, Board, Deframer, Response};
use cellcity_core::{State, Worker, blocks_for};
use serde::ser::{Serialize, SerializeTuple, Serializer};

const SEPARATOR: u8 = b'|';

struct Wire<'a> {
    input: std::slice::Iter<'a, u8>,
    answers: usize,
}

impl Board for Wire<'_> {
    fn read(&mut self) -> Option<u8> {
        self.input.next().copied()
    }

    fn write(&mut self, frame: &[u8]) {
        let (mut deframer, mut message) = (Deframer::new(), [0; 256]);
        let len = frame.iter().find_map(|&byte| deframer.push(byte, &mut message));
        let response: Response = link::decode(&message[..len.unwrap().unwrap()]).unwrap();
        let goes_on =
            matches!(response, Response::Bands(_) | Response::Result(_) | Response::Entry(_));
        self.answers += usize::from(!goes_on);
    }
}

/// Bytes that postcard writes as they are.
struct Verbatim<'a>(&'a [u8]);

impl Serialize for Verbatim<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut tuple = serializer.serialize_tuple(self.0.len())?;
        self.0.iter().try_for_each(|byte| tuple.serialize_element(byte))?;
        tuple.end()
    }
}

/// The number of answers, having checked the accounts.
fn serve(stream: &[u8]) -> usize {
    let (mut memory, mut state) = ([0; 8192], State::<4, { blocks_for(4) }>::new());
    let mut worker = Worker::new(&mut memory, &mut state);
    let mut wire = Wire { input: stream.iter(), answers: 0 };
    link::serve(&mut worker, &mut [0; link::buffer_bytes(4, 8)], &mut wire);
    let mut cached = 0;
    if let Ok(now) = worker.inspect(|entry| cached += entry.bytes) {
        assert_eq!([now.ls; 2], [now.arena.high_water, now.metadata_bytes + cached]);
        assert!(now.peak == now.arena.peak && now.peak <= now.capacity);
    }
    wire.answers
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    serve(input);
    let (mut stream, mut requests) = (Vec::new(), 0);
    for message in input.split(|&byte| byte == SEPARATOR) {
        let _ = link::decode::<Response>(message);
        let mut scratch = vec![0; link::scratch_bytes(message.len())];
        stream.extend(link::encode(&Verbatim(message), &mut scratch).unwrap());
        requests += 1;
    }
    assert_eq!(serve(&stream), requests);
});
