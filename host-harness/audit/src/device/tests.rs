//! The host's end, against the real serve loop in a thread, through a wire that can damage frames.

mod resets;

use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::thread;
use std::time::Duration;

use cellcity_core::link::{self, Board, Crash, Response};
use cellcity_core::{Capacity, Code, State, View, Worker, blocks_for};

use super::wire::POLL_INTERVAL;
use super::*;
use crate::city::City;
use crate::{Audited, Native};

const MEMORY_BYTES: u32 = 64 << 10;

impl Wire for UnixStream {}

/// What to send in place of a response.
type Tamper = fn(Response<'_>, &mut dyn FnMut(&[u8]) -> bool);

struct Mock {
    stream: UnixStream,
    tamper: Tamper,
    /// Flips a bit of the byte at this position of the host's stream.
    flip_input_at: Option<usize>,
    received: usize,
}

impl Board for Mock {
    const CLOCK_HZ: u32 = 4_000_000;

    fn read(&mut self) -> Option<u8> {
        let mut byte = [0];
        self.stream.read_exact(&mut byte).ok()?;
        self.received += 1;
        Some(byte[0] ^ u8::from(self.flip_input_at == Some(self.received)) << 6)
    }

    fn write(&mut self, frame: &[u8]) {
        let (mut deframer, mut message) = (link::Deframer::new(), [0; 256]);
        let len = frame.iter().find_map(|&byte| deframer.push(byte, &mut message));
        let response = link::decode(&message[..len.unwrap().unwrap()]).unwrap();
        (self.tamper)(response, &mut |bytes| self.stream.write_all(bytes).is_ok());
    }

    fn lap_ticks(&mut self) -> u32 {
        2
    }
}

fn frame(message: &impl serde::Serialize) -> Vec<u8> {
    link::encode(message, &mut [0; 512]).unwrap().to_vec()
}

const FAITHFUL: Tamper = |response, out| _ = out(&frame(&response));
/// For a test that expects no timeout, on however slow a machine.
const PATIENT: Duration = Duration::from_secs(60);
const HASTY: Duration = Duration::from_millis(200);

fn open(tamper: Tamper, flip_input_at: Option<usize>, timeout: Duration) -> Result<Device, Error> {
    let (host, stream) = UnixStream::pair().unwrap();
    host.set_read_timeout(Some(POLL_INTERVAL)).unwrap();
    host.set_write_timeout(Some(POLL_INTERVAL)).unwrap();
    thread::spawn(move || {
        let (mut memory, mut state) =
            ([0; MEMORY_BYTES as usize], State::<64, { blocks_for(64) }>::new());
        let mut board = Mock { stream, tamper, flip_input_at, received: 0 };
        let mut buffer = [0; link::buffer_bytes(64, 300)];
        link::serve(&mut Worker::new(&mut memory, &mut state), &mut buffer, &mut board);
    });
    Device::greet(host, &Options { timeout, ..Options::default() })
}

/// An `init`, the tables, a batch, and one more of each kind of command.
fn script() -> Vec<Command> {
    let city = City::synthetic();
    let owned: Vec<u32> = city.owned_by(1, 6).collect();
    let view = View { time_s: 3.0, planes: View::OPEN_PLANES, camera_x: 0.0, camera_z: 0.0 };
    let mut script = vec![Command::Inspect, city.init(1, 6, Capacity::preset(MEMORY_BYTES))];
    script.extend(owned.iter().map(|&id| city.table(id)));
    script.extend([
        Command::Jobs { frame: 9, view, jobs: owned },
        Command::Jobs { frame: 10, view, jobs: vec![0] },
        Command::Configure(Capacity::preset(8192)),
        Command::Configure(Capacity::preset(2 * MEMORY_BYTES)),
        city.table(0),
        Command::Inspect,
    ]);
    script
}

fn first_error(mut device: Device) -> String {
    let error = script().iter().find_map(|command| device.send(command).err()).unwrap();
    let later = device.send(&Command::Inspect).unwrap_err();
    assert_eq!(later.to_string(), "the board was given up after an earlier error");
    error.to_string()
}

#[test]
fn every_reply_equals_the_native_one() {
    let mut device = Audited::new(open(FAITHFUL, None, PATIENT).unwrap());
    let mut native = Native::new(MEMORY_BYTES);
    for command in script() {
        let mut replies = [device.send(&command).unwrap(), native.send(&command).unwrap()];
        if let [Reply::Done(remote), Reply::Done(local)] = &mut replies {
            assert!(remote.full_detail > 0 && remote.analytic > 0 && remote.us > 0.0);
            remote.us = local.us;
        }
        assert_eq!(replies[0], replies[1], "{command}");
    }
    assert_eq!(device.inner_mut().stack_bytes().unwrap(), None);
}

#[test]
fn ticks_become_microseconds() {
    let mut device = open(FAITHFUL, None, PATIENT).unwrap();
    device.send(&script()[1]).unwrap();
    let view = View { time_s: 0.0, planes: View::OPEN_PLANES, camera_x: 0.0, camera_z: 0.0 };
    let reply = device.send(&Command::Jobs { frame: 0, view, jobs: Vec::new() }).unwrap();
    assert!(matches!(reply, Reply::Done(done) if done.us == 1.0), "two laps of two ticks");
}

#[test]
fn every_command_that_was_sent_has_a_cost() {
    let mut device = open(FAITHFUL, None, PATIENT).unwrap();
    for command in script() {
        device.send(&command).unwrap();
        assert!(device.latest_cost_us().unwrap() >= Some(0.5), "{command}");
    }
    device.send(&Command::Table { chunk_id: 1, floats: vec![0.0; 9999], bytes: vec![] }).unwrap();
    assert_eq!(device.latest_cost_us().unwrap(), None, "it was never sent");
}

#[test]
fn a_command_too_long_for_the_board_is_rejected_and_the_link_goes_on() {
    let mut device = Audited::new(open(FAITHFUL, None, PATIENT).unwrap());
    let limits = device.limits();
    assert_eq!((limits.max_capacity, limits.chunk_slots, limits.table_buildings), (65536, 64, 300));
    device.send(&script()[1]).unwrap();

    let view = View { time_s: 0.0, planes: View::OPEN_PLANES, camera_x: 0.0, camera_z: 0.0 };
    let table = |buildings: usize| Command::Table {
        chunk_id: 1,
        floats: vec![0.0; 4 * buildings],
        bytes: vec![0; 4 * buildings],
    };
    let batch = |jobs| Command::Jobs { frame: 0, view, jobs: vec![1; jobs as usize] };
    let mut rejected = |command| match device.send(&command).unwrap() {
        Reply::Rejected(rejected) => rejected,
        other => panic!("{other:?}"),
    };
    assert_eq!(
        rejected(table(301)).to_string(),
        "f32 and u8 give chunk 1 301 buildings, past this port's limit of 300 (too-long)"
    );
    assert!(rejected(table(300)).is(Code::WrongLength));
    assert!(rejected(batch(limits.batch_jobs + 1)).is(Code::TooLong));
    assert!(rejected(batch(limits.batch_jobs)).is(Code::DuplicateJob));
}

#[test]
fn a_corrupt_frame_is_an_error_in_either_direction() {
    let device = open(FAITHFUL, Some(3000), PATIENT).unwrap();
    assert_eq!(first_error(device), "the board received a corrupt frame, and ignored it");

    let damage: Tamper = |response, out| {
        let mut bytes = frame(&response);
        bytes[3] ^= u8::from(matches!(response, Response::Bands(_)));
        out(&bytes);
    };
    assert_eq!(first_error(open(damage, None, PATIENT).unwrap()), "the board sent a corrupt frame");
}

#[test]
fn a_crash_is_reported_with_its_cause() {
    let crash: Tamper = |response, out| match response {
        Response::Ack(_) => _ = out(&frame(&Response::Crash(Crash::Guard { offset: 8192 }))),
        _ => FAITHFUL(response, out),
    };
    assert_eq!(
        first_error(open(crash, None, PATIENT).unwrap()),
        "the board has crashed: its guard caught an access at arena offset 8192"
    );
}

/// Answers the greeting, and then has 200 ms for each frame.
fn hasty(tamper: Tamper) -> Device {
    let mut device = open(tamper, None, PATIENT).unwrap();
    device.connection.as_mut().unwrap().timeout = HASTY;
    device
}

#[test]
fn silence_noise_and_endless_logs_all_count_as_a_hang() {
    let silent: Tamper = |response, out| {
        if let Response::Greeting(_) = response {
            FAITHFUL(response, out);
        }
    };
    let noisy: Tamper = |response, out| match response {
        Response::Greeting(_) => FAITHFUL(response, out),
        _ => while out(b"noise") {},
    };
    let logging: Tamper = |response, out| match response {
        Response::Greeting(_) => FAITHFUL(response, out),
        _ => while out(&frame(&Response::Log(b"tick"))) {},
    };
    for tamper in [silent, noisy, logging] {
        assert_eq!(
            first_error(hasty(tamper)),
            "the board has hung: it did not answer within 200ms"
        );
    }
}

#[test]
fn an_answer_that_never_ends_or_lacks_a_result_is_an_error() {
    macro_rules! endless {
        ($pattern:pat) => {
            |response, out| match response {
                $pattern => while out(&frame(&response)) {},
                _ => FAITHFUL(response, out),
            }
        };
    }
    let lossy: Tamper = |response, out| match response {
        Response::Result(result) if result.id == 7 => {}
        _ => FAITHFUL(response, out),
    };
    let cases: [(Tamper, &str); 4] = [
        (endless!(Response::Bands(_)), "Bands"),
        (endless!(Response::Result(_)), "Result"),
        (endless!(Response::Entry(_)), "Entry"),
        (lossy, "Done"),
    ];
    for (tamper, name) in cases {
        let error = first_error(open(tamper, None, PATIENT).unwrap());
        assert!(error.ends_with(&format!("a {name} frame out of place")), "{error}");
    }
}

#[test]
fn the_greeting_survives_noise_a_stale_greeting_and_a_lost_hello() {
    let cluttered: Tamper = |response, out| {
        if let Response::Greeting(mut stale) = response {
            (stale.token, stale.max_capacity) = (stale.token.wrapping_sub(1), 1);
            out(&[b"boot 1.0\r\n\0", &frame(&Response::Greeting(stale))[..]].concat());
        }
        FAITHFUL(response, out);
    };
    let device = open(cluttered, Some(5), PATIENT).unwrap();
    assert_eq!(device.limits().max_capacity, MEMORY_BYTES);
}

#[test]
fn a_failed_greeting_says_why() {
    let error = |tamper, timeout| open(tamper, None, timeout).unwrap_err().to_string();
    assert!(error(|_, _| {}, HASTY).starts_with("the board did not answer the greeting"));
    assert_eq!(
        error(|_, out| _ = out(&frame(&[0u8, 2, 0, 0])), PATIENT),
        "the board speaks version 2 of the link, and this program version 1"
    );
    assert!(error(|_, _| panic!("the board is unplugged"), PATIENT).contains("has closed"));

    let (host, mut board) = UnixStream::pair().unwrap();
    host.set_read_timeout(Some(POLL_INTERVAL)).unwrap();
    board.write_all(b"login: ").unwrap();
    let garbled = Device::greet(host, &Options { timeout: HASTY, ..Options::default() });
    assert!(garbled.unwrap_err().to_string().ends_with("check its firmware and the baud rate"));
}
