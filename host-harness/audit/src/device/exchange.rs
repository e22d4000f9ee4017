//! One command as requests, and the responses as one reply.

use cellcity_core::link::{CHUNKS_PER_FRAME, ChunkLe, Greeting, Request, Response};
use cellcity_core::price::{BAND_BYTES, TABLE_BYTES};
use cellcity_core::{Chunk, Code, Config, F32Le, Sink, U32Le, View};

use super::connection::Connection;
use super::failure::Failure;
use crate::protocol::{Command, Done, Rejected, Reply};

pub(super) fn command(
    link: &mut Connection,
    board: &Greeting,
    command: &Command,
) -> Result<Reply, Failure> {
    match command {
        Command::Init { config, chunks } => init(link, *config, chunks),
        Command::Table { chunk_id, floats, bytes } => {
            let floats: Vec<F32Le> = floats.iter().map(|&value| value.into()).collect();
            match link.ask(&Request::Table { chunk_id: *chunk_id, floats: &floats, bytes })? {
                Response::Ack(ack) => {
                    Ok(Reply::Ack { admitted: ack.admitted, telemetry: ack.telemetry })
                }
                other => rejection(other),
            }
        }
        Command::Configure(capacity) => match link.ask(&Request::Configure(*capacity))? {
            Response::Telemetry(telemetry) => Ok(Reply::Configured(telemetry)),
            other => rejection(other),
        },
        Command::Jobs { frame, view, jobs } => batch(link, board, *frame, *view, jobs),
        Command::Inspect => inspect(link, board),
    }
}

pub(super) fn stack_bytes(link: &mut Connection) -> Result<Option<u32>, Failure> {
    match link.ask(&Request::Stack)? {
        Response::Stack(bytes) => Ok(bytes),
        other => Err(unexpected(other)),
    }
}

pub(super) fn cost_us(link: &mut Connection, board: &Greeting) -> Result<Option<f64>, Failure> {
    match link.ask(&Request::Cost)? {
        Response::Cost(ticks) => Ok(ticks.and_then(|ticks| microseconds(board, ticks))),
        other => Err(unexpected(other)),
    }
}

fn microseconds(board: &Greeting, ticks: u64) -> Option<f64> {
    (board.clock_hz > 0).then(|| ticks as f64 * 1e6 / f64::from(board.clock_hz))
}

/// For a command that would not fit the board's buffer. The board checks its other limits itself.
pub(super) fn past_limits(board: &Greeting, command: &Command) -> Option<Rejected> {
    let (what, count, limit) = match command {
        Command::Table { chunk_id, floats, bytes } => {
            let buildings = (4 * floats.len() + bytes.len()).div_ceil(TABLE_BYTES as usize);
            let what = format!("f32 and u8 give chunk {chunk_id} {buildings} buildings");
            (what, buildings, board.table_buildings)
        }
        Command::Jobs { jobs, .. } => {
            (format!("jobs has {} ids", jobs.len()), jobs.len(), board.batch_jobs)
        }
        _ => return None,
    };
    (count > limit as usize)
        .then(|| Rejected::new(Code::TooLong, format!("{what}, past this port's limit of {limit}")))
}

fn init(link: &mut Connection, config: Config, city: &[Chunk]) -> Result<Reply, Failure> {
    let city: Vec<ChunkLe> = city.iter().map(|&chunk| chunk.into()).collect();
    let chunks = city.chunks(CHUNKS_PER_FRAME).map(Request::Chunks);
    for request in [Request::Init(config)].into_iter().chain(chunks) {
        match link.ask(&request)? {
            Response::Continue => {}
            other => return Err(unexpected(other)),
        }
    }
    match link.ask(&Request::Commit)? {
        Response::Telemetry(telemetry) => Ok(Reply::Ready(telemetry)),
        other => rejection(other),
    }
}

/// The guards on the streamed responses stop a board that would never finish.
fn batch(
    link: &mut Connection,
    board: &Greeting,
    frame: u32,
    view: View,
    ids: &[u32],
) -> Result<Reply, Failure> {
    let jobs: Vec<U32Le> = ids.iter().map(|&id| id.into()).collect();
    link.send(&Request::Jobs { view, jobs: &jobs })?;
    let most_bands = ids.len() as u64 * u64::from(board.max_capacity / TABLE_BYTES * BAND_BYTES);
    let mut reply = Done::default();
    loop {
        match link.receive()? {
            Response::Bands(bands @ [_, ..]) if (reply.bands.len() as u64) < most_bands => {
                reply.bands(bands);
            }
            Response::Result(result) if reply.jobs().len() < ids.len() => reply.result(result),
            Response::Done { done, ticks } if reply.jobs().len() == ids.len() => {
                let us = microseconds(board, ticks).unwrap_or(0.0);
                return Ok(Reply::Done(reply.finish(frame, done, us)));
            }
            other => return rejection(other),
        }
    }
}

fn inspect(link: &mut Connection, board: &Greeting) -> Result<Reply, Failure> {
    link.send(&Request::Inspect)?;
    let mut entries = Vec::new();
    loop {
        match link.receive()? {
            Response::Entry(entry) if entries.len() < board.chunk_slots as usize => {
                entries.push(entry);
            }
            Response::Telemetry(telemetry) => return Ok(Reply::Inspected { entries, telemetry }),
            other => return rejection(other),
        }
    }
}

/// For a response that is not the one hoped for.
fn rejection(response: Response<'_>) -> Result<Reply, Failure> {
    match response {
        Response::Rejected(rejection) => Ok(Reply::Rejected(rejection.into())),
        other => Err(unexpected(other)),
    }
}

fn unexpected(response: Response<'_>) -> Failure {
    let debug = format!("{response:?}");
    let name = debug.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    Failure::Unexpected(format!("a {name} frame out of place"))
}
