//! The board's end of the link. A request reaches the worker only once its checksum holds.

use heapless::Vec;

use super::frame::CHECKSUM_BYTES;
use super::message::MAX_RESPONSE_BYTES;
use super::{
    CHUNKS_PER_FRAME, ChunkLe, Deframer, Fault, Greeting, PIECE_BYTES, Request, Response, VERSION,
    decode, encode, scratch_bytes,
};
use crate::price::{METADATA_BYTES, TABLE_BYTES};
use crate::{
    Config, InitStream, JobResult, Observer, Rejection, Sink, Telemetry, U32Le, View, Worker,
};

// What a request takes beside its records: a tag, its other fields and lengths, and the checksum.
const VARINT_BYTES: usize = 5;
const TABLE_OVERHEAD_BYTES: usize = 1 + 3 * VARINT_BYTES + CHECKSUM_BYTES;
const JOBS_OVERHEAD_BYTES: usize = 1 + size_of::<View>() + VARINT_BYTES + CHECKSUM_BYTES;
/// During an `init` this much of the buffer takes frames, and the rest stages metadata.
const INIT_FRAME_BYTES: usize =
    1 + VARINT_BYTES + CHUNKS_PER_FRAME * size_of::<ChunkLe>() + CHECKSUM_BYTES;

/// What [`serve`] needs of a board. Only `read` and `write` are required.
pub trait Board {
    /// The rate of [`lap_ticks`](Self::lap_ticks), or 0 without a clock.
    const CLOCK_HZ: u32 = 0;

    /// Sends anything still buffered, and waits for the host's next byte. `None` ends [`serve`].
    fn read(&mut self) -> Option<u8>;

    /// Sends a frame to the host.
    fn write(&mut self, frame: &[u8]);

    /// The ticks since this was last called. A lap that counts is never longer than one job.
    fn lap_ticks(&mut self) -> u32 {
        0
    }

    /// The worker may touch only this many bytes of its memory until the next call. A board with a
    /// memory protection unit forbids the rest.
    fn guard(&mut self, _arena_bytes: u32) {}

    /// The host has asked for [`Response::Log`] frames, or for none.
    fn set_logging(&mut self, _enabled: bool) {}

    /// A command was rejected.
    fn rejected(&mut self, _rejection: &Rejection) {}

    /// The deepest that the stack has been, in bytes.
    fn stack_bytes(&mut self) -> Option<u32> {
        None
    }
}

/// The buffer that [`serve`] needs to fill `chunk_slots` slots, and for tables of `table_buildings`.
pub const fn buffer_bytes(chunk_slots: usize, table_buildings: usize) -> usize {
    let init = INIT_FRAME_BYTES + chunk_slots * METADATA_BYTES as usize;
    let table = TABLE_OVERHEAD_BYTES + table_buildings * TABLE_BYTES as usize;
    table + init.saturating_sub(table)
}

/// Frames one response and hands it to `write`. Firmware sends its own `Log` and `Crash` this way.
///
/// A piece of more than [`PIECE_BYTES`] may not be sent.
#[inline(never)]
pub fn send(response: &Response<'_>, write: impl FnOnce(&[u8])) {
    if let Some(frame) = encode(response, &mut [0; scratch_bytes(MAX_RESPONSE_BYTES)]) {
        write(frame);
    }
}

/// Answers the host's requests until [`Board::read`] returns `None`.
///
/// `buffer` holds one request at a time, so its [length](buffer_bytes) sets the limits that the
/// greeting announces. Replies are streamed.
pub fn serve<O: Observer>(worker: &mut Worker<'_, O>, buffer: &mut [u8], board: &mut impl Board) {
    board.guard(worker.capacity());
    let mut server = Server { worker, board };
    while server.exchange(buffer).is_some() {}
}

struct Server<'a, 'w, O, B> {
    worker: &'a mut Worker<'w, O>,
    board: &'a mut B,
}

impl<O: Observer, B: Board> Server<'_, '_, O, B> {
    /// Answers one request, or one whole `init`. `None` once the link has closed.
    fn exchange(&mut self, buffer: &mut [u8]) -> Option<()> {
        let buffer_bytes = buffer.len();
        let answer = match receive(self.board, buffer)? {
            Ok(Request::Hello { token, log }) => {
                self.board.set_logging(log);
                Ok(Response::Greeting(self.greeting(token, buffer_bytes)))
            }
            Ok(Request::Init(config)) => self.init(config, buffer)?,
            Ok(Request::Chunks(_) | Request::Commit) => Ok(Response::Fault(Fault::OutOfOrder)),
            Ok(Request::Table { chunk_id, floats, bytes }) => {
                self.worker.table(chunk_id, floats, bytes).map(Response::Ack)
            }
            Ok(Request::Configure(capacity)) => self.resize(|worker| worker.configure(capacity)),
            Ok(Request::Jobs { ref view, jobs }) => self.jobs(view, jobs),
            Ok(Request::Inspect) => self
                .worker
                .inspect(|entry| respond(self.board, &Response::Entry(entry)))
                .map(Response::Telemetry),
            Ok(Request::Stack) => Ok(Response::Stack(self.board.stack_bytes())),
            Err(fault) => Ok(Response::Fault(fault)),
        };
        match &answer {
            Ok(response) => respond(self.board, response),
            Err(rejection) => {
                self.board.rejected(rejection);
                respond(self.board, &Response::Rejected(*rejection));
            }
        }
        Some(())
    }

    fn greeting(&self, token: u8, buffer_bytes: usize) -> Greeting {
        let records = |overhead_bytes: usize| buffer_bytes.saturating_sub(overhead_bytes) as u32;
        Greeting {
            version: VERSION,
            token,
            max_capacity: self.worker.max_capacity(),
            chunk_slots: self.worker.chunk_slots().min(records(INIT_FRAME_BYTES) / METADATA_BYTES),
            table_buildings: records(TABLE_OVERHEAD_BYTES) / TABLE_BYTES,
            batch_jobs: records(JOBS_OVERHEAD_BYTES) / size_of::<U32Le>() as u32,
            clock_hz: B::CLOCK_HZ,
        }
    }

    /// Any frame but the next of the `init` abandons it. Kept apart, like `jobs`, so that the two
    /// do not add up on the stack.
    #[inline(never)]
    fn init(&mut self, config: Config, buffer: &mut [u8]) -> Option<Answer> {
        let (frames, staging) = buffer.split_at_mut(INIT_FRAME_BYTES.min(buffer.len()));
        let mut stream = InitStream::new(config, staging);
        loop {
            respond(self.board, &Response::Continue);
            match receive(self.board, frames)? {
                Ok(Request::Chunks(chunks)) => {
                    chunks.iter().for_each(|&chunk| stream.push(&chunk.into()));
                }
                Ok(Request::Commit) => break,
                other => {
                    return Some(Ok(Response::Fault(other.err().unwrap_or(Fault::OutOfOrder))));
                }
            }
        }
        Some(self.resize(|worker| worker.init_from(&stream)))
    }

    /// Lifts the guard for a command that may change the capacity, and sets it at the result.
    fn resize(
        &mut self,
        command: impl FnOnce(&mut Worker<'_, O>) -> Result<Telemetry, Rejection>,
    ) -> Answer {
        self.board.guard(self.worker.max_capacity());
        let answer = command(self.worker).map(Response::Telemetry);
        self.board.guard(self.worker.capacity());
        answer
    }

    #[inline(never)]
    fn jobs(&mut self, view: &View, jobs: &[U32Le]) -> Answer {
        self.board.lap_ticks();
        let mut sink = TimedSink { board: self.board, ticks: 0, gathered: Vec::new() };
        let done = self.worker.jobs(view, jobs, &mut sink)?;
        Ok(Response::Done { done, ticks: sink.ticks + u64::from(self.board.lap_ticks()) })
    }
}

type Answer = Result<Response<'static>, Rejection>;

#[inline(never)]
fn receive<'a>(board: &mut impl Board, buffer: &'a mut [u8]) -> Option<Result<Request<'a>, Fault>> {
    let mut deframer = Deframer::new();
    loop {
        if let Some(frame) = deframer.push(board.read()?, buffer) {
            return Some(frame.and_then(|len| decode(buffer.get(..len).unwrap_or_default())));
        }
    }
}

fn respond(board: &mut impl Board, response: &Response<'_>) {
    send(response, |frame| board.write(frame));
}

/// Sends a batch's output as it comes, with the clock stopped.
struct TimedSink<'a, B> {
    board: &'a mut B,
    ticks: u64,
    /// Analytic bands come four bytes at a time, which would be less than their framing.
    gathered: Vec<u8, PIECE_BYTES>,
}

impl<B: Board> TimedSink<'_, B> {
    /// Sends the gathered bands, then `bands`, then `result`.
    fn flush(&mut self, bands: &[u8], result: Option<JobResult>) {
        self.ticks += u64::from(self.board.lap_ticks());
        for piece in self.gathered.chunks(PIECE_BYTES).chain(bands.chunks(PIECE_BYTES)) {
            respond(self.board, &Response::Bands(piece));
        }
        self.gathered.clear();
        if let Some(result) = result {
            respond(self.board, &Response::Result(result));
        }
        self.board.lap_ticks();
    }
}

impl<B: Board> Sink for TimedSink<'_, B> {
    fn bands(&mut self, bands: &[u8]) {
        if self.gathered.extend_from_slice(bands).is_err() {
            self.flush(bands, None);
        } else if self.gathered.is_full() {
            self.flush(&[], None);
        }
    }

    fn result(&mut self, result: JobResult) {
        self.flush(&[], Some(result));
    }
}
