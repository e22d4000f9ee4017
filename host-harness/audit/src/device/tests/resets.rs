//! A board that resets, or only loses a byte, at each kind of moment. It runs in the host's
//! thread, so that no timeout depends on how busy the machine is.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};

use cellcity_core::link::Server;

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mishap {
    /// It prints this as it starts again.
    Reset(&'static [u8]),
    LostByte,
}

struct Simulated {
    memory: Vec<u8>,
    state: State<64, { blocks_for(64) }>,
    server: Server<'static>,
    output: VecDeque<u8>,
    mishap: Mishap,
    /// Counts the bytes of both directions.
    bytes_until_mishap: i64,
}

fn new_server() -> Server<'static> {
    Server::new(vec![0; link::buffer_bytes(64, 300)].leak())
}

impl Simulated {
    /// Whether this byte gets through.
    fn carries_byte(&mut self) -> bool {
        self.bytes_until_mishap -= 1;
        match self.mishap {
            _ if self.bytes_until_mishap != 0 => return true,
            Mishap::Reset(banner) => {
                (self.state, self.server) = (State::new(), new_server());
                self.output.extend(banner);
            }
            Mishap::LostByte => {}
        }
        false
    }
}

impl Write for Simulated {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for &byte in bytes {
            if self.carries_byte() {
                self.server.feed(&[byte]);
            }
            while let [byte, ..] =
                *self.server.poll(&mut Worker::new(&mut self.memory, &mut self.state), &mut ())
            {
                self.server.consume(1);
                if self.carries_byte() {
                    self.output.push_back(byte);
                }
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Simulated {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.output.is_empty() {
            thread::sleep(POLL_INTERVAL);
            return Err(ErrorKind::TimedOut.into());
        }
        self.output.read(buffer)
    }
}

impl Wire for Simulated {}

/// The error of each run, whose mishap comes at one of many bytes of the script.
fn errors(mishap: Mishap) -> Vec<(i64, String)> {
    let (script, options) = (script(), Options { timeout: 5 * HASTY, ..Options::default() });
    let run = |bytes_until_mishap| {
        let (memory, output) = (vec![0; MEMORY_BYTES as usize], VecDeque::new());
        let (state, server) = (State::new(), new_server());
        let board = Simulated { memory, state, server, output, mishap, bytes_until_mishap };
        let mut device = Device::greet(board, &options).unwrap();
        let error = script[1..].iter().find_map(|command| device.send(command).err());
        (bytes_until_mishap, error.map_or("none".into(), |error| error.to_string()))
    };
    // Each byte round the end of the first `Chunks` and its answer, and then a spread.
    let moments = (385..410).chain((1000..43_000).step_by(1499));
    thread::scope(|scope| {
        let runs: Vec<_> = moments.map(|moment| scope.spawn(move || run(moment))).collect();
        runs.into_iter().map(|run| run.join().unwrap()).collect()
    })
}

#[test]
fn a_reset_is_reported_as_one_whenever_it_strikes() {
    for banner in [&b""[..], b"boot 1.0\r\n", b"\0"] {
        for (moment, error) in errors(Mishap::Reset(banner)) {
            assert!(error.starts_with("the board has reset"), "{banner:?} at {moment}: {error}");
        }
    }
}

#[test]
fn a_lost_byte_is_never_taken_for_a_reset() {
    for (moment, error) in errors(Mishap::LostByte) {
        assert!(error.contains("a corrupt frame") || error.contains("hung"), "{moment}: {error}");
    }
}

#[test]
fn a_reset_between_two_commands_is_no_rejection() {
    let forgetful: Tamper = |response, out| match response {
        Response::Ack(_) => {
            let mut state = State::<1, 3>::new();
            let rejection = Worker::new(&mut [], &mut state).inspect(|_| {}).unwrap_err();
            FAITHFUL(Response::Rejected(rejection), out);
        }
        _ => FAITHFUL(response, out),
    };
    let error = first_error(open(forgetful, None, PATIENT).unwrap());
    assert!(error.starts_with("the board has reset"), "{error}");
}
