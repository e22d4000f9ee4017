//! Frames over a wire, with a deadline on each.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::time::{Duration, Instant};

use cellcity_core::Code;
use cellcity_core::link::{self, Deframer, Greeting, Request, Response};

use super::failure::Failure;
use super::log::Log;
use super::options::Options;
use super::wire::{POLL_INTERVAL, Wire};

/// A board that is still starting misses the first `Hello`.
const HELLO_INTERVAL: Duration = Duration::from_millis(500);
/// Several times the longest response, so that later versions can add fields.
const RESPONSE_BYTES: usize = 1024;
const BITS_PER_BYTE: u32 = 10;

/// The most that the board has been seen to do, which it remembers unless it resets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Served {
    Nothing,
    /// It has begun or rejected a command.
    Command,
    /// Its worker has had an `init`.
    Init,
}

pub(super) struct Connection {
    wire: BufReader<Box<dyn Wire>>,
    log: Option<Log>,
    pub timeout: Duration,
    pub served: Served,
    byte_time: Duration,
    /// How long the last request may still have been on its way when the wire took it.
    in_flight: Duration,
    deframer: Deframer,
    message: [u8; RESPONSE_BYTES],
    heard_anything: bool,
    scratch: Vec<u8>,
}

impl Connection {
    pub fn new(wire: Box<dyn Wire>, log: Option<Log>, options: &Options) -> Self {
        Self {
            wire: BufReader::new(wire),
            log,
            timeout: options.timeout,
            served: Served::Nothing,
            byte_time: Duration::from_secs(BITS_PER_BYTE.into()) / options.baud.max(1),
            in_flight: Duration::ZERO,
            deframer: Deframer::new(),
            message: [0; _],
            heard_anything: false,
            scratch: vec![0; 1024],
        }
    }

    /// Says `Hello` until the latest one is answered. Whatever else comes is left from an earlier
    /// host, or is noise from a board that is starting.
    pub fn greet(&mut self) -> Result<Greeting, Failure> {
        let (mut remaining, mut token) = (self.timeout, std::process::id() as u8);
        while !remaining.is_zero() {
            token = token.wrapping_add(1);
            self.write(&[0])?;
            self.send(&Request::Hello { token, log: self.log.is_some() })?;
            let mut patience = HELLO_INTERVAL.min(remaining);
            remaining -= patience;
            while let Some(frame) = self.frame(&mut patience)? {
                let Ok(len) = frame else { continue };
                match (&self.message[..len], link::decode(&self.message[..len])) {
                    (&[0, version, _, _, ..], _) if version != link::VERSION => {
                        return Err(Failure::Version(version));
                    }
                    (_, Ok(Response::Greeting(greeting))) if greeting.token == token => {
                        return Ok(greeting);
                    }
                    (_, Ok(Response::Crash(crash))) => return Err(Failure::Crashed(crash)),
                    _ => {}
                }
            }
        }
        let failure = if self.heard_anything { Failure::Garbled } else { Failure::Mute };
        Err(failure(self.timeout, self.wire.get_ref().diagnostics()))
    }

    pub fn ask(&mut self, request: &Request<'_>) -> Result<Response<'_>, Failure> {
        self.send(request)?;
        self.receive()
    }

    pub fn send(&mut self, request: &Request<'_>) -> Result<(), Failure> {
        let frame = loop {
            match link::encode(request, &mut self.scratch) {
                Some(frame) => break frame.to_vec(),
                None => self.scratch.resize(2 * self.scratch.len(), 0),
            }
        };
        self.in_flight = self.byte_time * frame.len() as u32;
        self.write(&frame)
    }

    /// The next part of an answer. Log frames go to the decoder, and buy the board no time.
    pub fn receive(&mut self) -> Result<Response<'_>, Failure> {
        let mut patience = self.timeout.saturating_add(std::mem::take(&mut self.in_flight));
        let len = loop {
            let frame = self.frame(&mut patience)?.ok_or(Failure::Hung(self.timeout))?;
            let len = frame.map_err(Failure::Received)?;
            match (link::decode(&self.message[..len]), &mut self.log) {
                (Ok(Response::Log(bytes)), Some(log)) => log.write(bytes)?,
                (Ok(Response::Log(_)), None) => {}
                _ => break len,
            }
        };
        let response = link::decode(&self.message[..len]).map_err(Failure::Received)?;
        self.served = self.served.max(match response {
            Response::Fault(fault) => return Err(Failure::Sent(fault)),
            Response::Crash(crash) => return Err(Failure::Crashed(crash)),
            Response::Rejected(rejection)
                if rejection.code == Code::NotInitialised && self.served == Served::Init =>
            {
                return Err(Failure::Reset);
            }
            Response::Continue | Response::Rejected(_) => Served::Command,
            Response::Telemetry(_) | Response::Ack(_) | Response::Done { .. } => Served::Init,
            _ => Served::Nothing,
        });
        Ok(response)
    }

    /// The next frame's length in `message`, or `None` if patience runs out.
    fn frame(
        &mut self,
        patience: &mut Duration,
    ) -> Result<Option<Result<usize, link::Fault>>, Failure> {
        while !patience.is_zero() {
            let started = Instant::now();
            let filled = self.wire.fill_buf();
            // A longer wait means that this process was stopped, as by Ctrl-Z: no fault of the board's.
            *patience = patience.saturating_sub(started.elapsed().min(2 * POLL_INTERVAL));
            let bytes = match filled {
                Ok([]) => return Err(self.closed(ErrorKind::UnexpectedEof.into())),
                Ok(bytes) => bytes,
                Err(error) if is_pause(&error) => continue,
                Err(error) => return Err(self.closed(error)),
            };
            self.heard_anything = true;
            let mut used = 0;
            let frame = bytes.iter().find_map(|&byte| {
                used += 1;
                self.deframer.push(byte, &mut self.message)
            });
            self.wire.consume(used);
            if frame.is_some() {
                return Ok(frame);
            }
        }
        Ok(None)
    }

    fn write(&mut self, mut bytes: &[u8]) -> Result<(), Failure> {
        let mut progressed = Instant::now();
        while !bytes.is_empty() {
            match self.wire.get_mut().write(bytes) {
                Ok(0) => return Err(self.closed(ErrorKind::WriteZero.into())),
                Ok(written) => (bytes, progressed) = (&bytes[written..], Instant::now()),
                Err(error) if !is_pause(&error) => return Err(self.closed(error)),
                Err(_) if progressed.elapsed() < self.timeout => {}
                Err(_) => return Err(Failure::Hung(self.timeout)),
            }
        }
        Ok(())
    }

    fn closed(&mut self, error: io::Error) -> Failure {
        Failure::Closed(self.wire.get_mut().why_closed(error))
    }
}

fn is_pause(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
