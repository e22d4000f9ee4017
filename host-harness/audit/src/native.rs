//! The worker in this process.

use std::time::Instant;

use cellcity_core::{Event, Kernel, Observer, Refusal, Rejection, State, Worker, blocks_for};

use crate::protocol::{Command, Done, Reply};
use crate::{Driver, Error, Limits, Refusals};

const SLOTS: usize = Limits::HOST_CHUNK_SLOTS as usize;

/// The no_std worker, with memory of its own and slots for 5,825 chunks.
#[derive(Clone)]
pub struct Native<M = Box<[u8]>> {
    memory: M,
    state: Box<State<SLOTS, { blocks_for(SLOTS) }>>,
    kernel: Kernel,
    refusals: Refusals,
    longest: Longest,
}

/// The longest lists that replies have had. Reserving as much spares the next ones from growing.
#[derive(Clone, Copy, Default)]
struct Longest {
    bands: usize,
    entries: usize,
}

impl Native {
    /// A worker whose capacity can be up to `memory_bytes`. For a preset, its memory is a `[u8; N]` of just that size.
    pub fn new(memory_bytes: u32) -> Self {
        // A function for each size, or a debug build would hold all fourteen in one stack frame.
        fn array<const N: usize>() -> Box<[u8]> {
            Box::new([0u8; N])
        }
        macro_rules! arrays {
            ($($kib:literal)*) => {
                match memory_bytes {
                    $(bytes if bytes == $kib * 1024 => array::<{ $kib * 1024 }>(),)*
                    bytes => vec![0; bytes as usize].into(),
                }
            };
        }
        Self::with_memory(arrays!(8 16 24 32 48 64 80 96 112 128 144 160 192 256))
    }
}

impl<M: AsRef<[u8]> + AsMut<[u8]>> Native<M> {
    /// A worker in the caller's memory, with the fastest kernel that this processor has.
    pub fn with_memory(memory: M) -> Self {
        let kernel = Kernel::vector(fearless_simd::Level::new());
        Self {
            memory,
            state: Box::default(),
            kernel,
            refusals: Refusals::default(),
            longest: Longest::default(),
        }
    }

    /// Lights windows with another kernel.
    pub fn with_kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// The memory, whose first `capacity` bytes are the arena.
    pub fn memory(&self) -> &M {
        &self.memory
    }

    /// The memory, to paint or to damage.
    pub fn memory_mut(&mut self) -> &mut M {
        &mut self.memory
    }

    /// The worker itself, for what no command offers.
    pub fn worker(&mut self) -> Worker<'_> {
        Worker::new(self.memory.as_mut(), &mut self.state).with_kernel(self.kernel)
    }

    /// Runs one command, and shows `observer` what the cache does.
    ///
    /// # Panics
    /// In a debug build, if [`Worker::check`] fails afterwards.
    pub fn run(&mut self, command: &Command, mut observer: impl Observer) -> Reply {
        let (mut refusals, mut longest) = (self.refusals, self.longest);
        let worker = self.worker().observed_by(|event: Event| {
            match event {
                Event::Refused { refusal: Refusal::Full { .. }, .. } => refusals.full += 1,
                Event::Refused { .. } => refusals.never_fits += 1,
                _ => {}
            }
            observer.observe(event);
        });
        let reply = answer(worker, command, &mut longest)
            .unwrap_or_else(|rejection| Reply::Rejected(rejection.into()));
        (self.refusals, self.longest) = (refusals, longest);
        debug_assert_eq!(self.worker().check(), Ok(()), "broken invariant after {command}");
        reply
    }
}

fn answer(
    mut worker: Worker<'_, impl Observer>,
    command: &Command,
    longest: &mut Longest,
) -> Result<Reply, Rejection> {
    Ok(match command {
        Command::Init { config, chunks } => Reply::Ready(worker.init(*config, chunks)?),
        Command::Table { chunk_id, floats, bytes } => {
            let ack = worker.table(*chunk_id, floats, bytes)?;
            Reply::Ack { admitted: ack.admitted, telemetry: ack.telemetry }
        }
        Command::Configure(capacity) => Reply::Configured(worker.configure(*capacity)?),
        Command::Jobs { frame, view, jobs } => {
            let mut done = Done {
                results: Vec::with_capacity(4 * jobs.len()),
                bands: Vec::with_capacity(longest.bands),
                ..Done::default()
            };
            let started = Instant::now();
            let totals = worker.jobs(view, jobs, &mut done)?;
            let micros = started.elapsed().as_nanos() as f64 / 1e3;
            longest.bands = longest.bands.max(done.bands.len());
            Reply::Done(done.finish(*frame, totals, micros))
        }
        Command::Inspect => {
            let mut entries = Vec::with_capacity(longest.entries);
            let telemetry = worker.inspect(|entry| entries.push(entry))?;
            longest.entries = longest.entries.max(entries.len());
            Reply::Inspected { entries, telemetry }
        }
    })
}

impl<M: AsRef<[u8]> + AsMut<[u8]>> Driver for Native<M> {
    fn send(&mut self, command: &Command) -> Result<Reply, Error> {
        Ok(self.run(command, ()))
    }

    fn limits(&self) -> Limits {
        Limits {
            max_capacity: self.memory.as_ref().len().try_into().unwrap_or(u32::MAX),
            ..Limits::default()
        }
    }

    fn refusals(&self) -> Option<Refusals> {
        Some(self.refusals)
    }
}

impl<M: AsRef<[u8]>> std::fmt::Debug for Native<M> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Native")
            .field("memory_bytes", &self.memory.as_ref().len())
            .finish_non_exhaustive()
    }
}

#[cfg(all(test, debug_assertions))]
mod tests {
    use cellcity_core::{Chunk, Config};

    use super::*;

    #[test]
    #[should_panic = "broken invariant after inspect"]
    fn a_debug_build_checks_the_worker_after_each_command() {
        let (mut native, chunks) = (Native::new(256 * 1024), [Chunk::around(0.0, 0.0)].into());
        native.run(&Command::Init { config: Config::new(0), chunks }, ());
        native.memory_mut()[..45].fill(1);
        native.run(&Command::Inspect, ());
    }
}
