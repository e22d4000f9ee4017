//! The worker as a WebAssembly module: no imports, and a memory that cannot grow.
//!
//! Scalars arrive as arguments, and arrays in the two input buffers that [`describe`] locates. Each
//! command returns the address of its [`reply`], which lasts until the next call.
//! `host-harness/web/worker/binding.js` is the other side.

#![no_std]

#[cfg(not(target_feature = "simd128"))]
compile_error!(
    "build with -Ctarget-feature=+simd128, or the vector kernel falls back to scalar code"
);

mod output;
mod reply;

use cellcity_core::price::METADATA_BYTES;
use cellcity_core::{
    Capacity, Chunk, Config, DEFAULT_CAPACITY, InitStream, Kernel, Observer, State, View, Worker,
    blocks_for,
};

use output::{Batch, EventLog, Rows};
use reply::Reply;

const MEMORY_BYTES: usize = DEFAULT_CAPACITY as usize;
const CHUNK_SLOTS: usize = MEMORY_BYTES / METADATA_BYTES as usize;
/// Five times the buildings that can ever fit: a table must be read even to be declined.
const MAX_TABLE_BUILDINGS: usize = 1 << 16;
const PLANE_VALUES: usize = 24;

/// `.ci/lab-assets.sh` sets both: the label of `arena` and `core`, and a hash that also covers this crate.
const SOURCE_LABEL: Option<&str> = option_env!("CELLCITY_SOURCE_LABEL");
const BUILD_STAMP: Option<&str> = option_env!("CELLCITY_BUILD_STAMP");

/// All zeroes at first, so none of it is in the module's file.
struct Port {
    machine: Machine,
    /// A table's floats, or a batch's planes and then its jobs.
    input_words: [u32; 4 * MAX_TABLE_BUILDINGS],
    input_bytes: [u8; 4 * MAX_TABLE_BUILDINGS],
    batch: Batch,
    rows: Rows,
    reply: Reply,
}

struct Machine {
    memory: [u8; MEMORY_BYTES],
    state: State<CHUNK_SLOTS, { blocks_for(CHUNK_SLOTS) }>,
    log: EventLog,
}

impl Machine {
    /// The worker for one command, whose events replace the last one's.
    fn worker(&mut self) -> Worker<'_, impl Observer> {
        self.log.clear();
        Worker::new(&mut self.memory, &mut self.state)
            .with_kernel(Kernel::vector(fearless_simd::Level::baseline()))
            .observed_by(|event| self.log.push(event))
    }
}

static mut PORT: Port = Port {
    machine: Machine { memory: [0; _], state: State::new(), log: EventLog::new() },
    input_words: [0; _],
    input_bytes: [0; _],
    batch: Batch::new(),
    rows: Rows::new(),
    reply: Reply::new(),
};
static mut STREAM: Option<InitStream<'static>> = None;
static mut STAGING: [u8; MEMORY_BYTES] = [0; _];

fn with_port<T>(work: impl FnOnce(&mut Port, &mut Option<InitStream<'static>>) -> T) -> T {
    let (port, stream) = (&raw mut PORT, &raw mut STREAM);
    // SAFETY: the module has one thread and no imports, so no export can begin during another,
    // and each calls this once.
    unsafe { work(&mut *port, &mut *stream) }
}

/// Replies with the two input buffers, the memory, the limits, the source label and the build stamp.
#[unsafe(no_mangle)]
pub extern "C" fn describe() -> *const f64 {
    with_port(|port, _| {
        port.reply
            .begin()
            .buffer(&mut port.input_words)
            .buffer(&mut port.input_bytes)
            .slice(&port.machine.memory)
            .number(CHUNK_SLOTS as u32)
            .text(SOURCE_LABEL.unwrap_or_default())
            .text(BUILD_STAMP.unwrap_or_default())
            .address()
    })
}

/// Begins an `init`. The worker is untouched until [`finish_init`].
#[unsafe(no_mangle)]
pub extern "C" fn begin_init(id: u32, worker_count: u32, capacity: u32, any: u32, floor_h: f64) {
    let capacity = Capacity { bytes: capacity, any: any != 0 };
    let config = Config { id, worker_count, capacity, floor_height_m: floor_h };
    with_port(|_, stream| {
        *stream = None;
        let staging = &raw mut STAGING;
        // SAFETY: only a stream borrows the staging, and the last one has just been dropped.
        *stream = Some(InitStream::new(config, unsafe { &mut *staging }));
    });
}

/// Adds the city's next chunk to the `init`.
#[unsafe(no_mangle)]
pub extern "C" fn push_chunk(
    centre_x: f32,
    centre_z: f32,
    x_min: f32,
    x_max: f32,
    y_min: f32,
    y_max: f32,
    z_min: f32,
    z_max: f32,
    first_building: u32,
    building_count: u32,
) {
    let bounds = Chunk { x_min, x_max, y_min, y_max, z_min, z_max, ..Chunk::around(0.0, 0.0) };
    let chunk = Chunk { centre_x, centre_z, first_building, building_count, ..bounds };
    with_port(|_, stream| stream.as_mut().map(|stream| stream.push(&chunk)));
}

/// Runs the `init`, and replies with telemetry. Null if none was begun.
#[unsafe(no_mangle)]
pub extern "C" fn finish_init() -> *const f64 {
    with_port(|port, stream| match stream.take() {
        Some(stream) => {
            port.reply.either(port.machine.worker().init_from(&stream), Reply::telemetry)
        }
        None => core::ptr::null(),
    })
}

/// Replies with telemetry and whether the table was admitted.
#[unsafe(no_mangle)]
pub extern "C" fn table(chunk_id: u32, float_count: usize, byte_count: usize) -> *const f64 {
    with_port(|port, _| {
        let floats: &[f32] = bytemuck::cast_slice(first(&port.input_words, float_count));
        let bytes = first(&port.input_bytes, byte_count);
        let ack = port.machine.worker().table(chunk_id, floats, bytes);
        port.reply.either(ack, |reply, ack| reply.telemetry(ack.telemetry).number(ack.admitted))
    })
}

/// Replies with telemetry.
#[unsafe(no_mangle)]
pub extern "C" fn configure(capacity: u32, any: u32) -> *const f64 {
    let capacity = Capacity { bytes: capacity, any: any != 0 };
    with_port(|port, _| {
        port.reply.either(port.machine.worker().configure(capacity), Reply::telemetry)
    })
}

/// Replies with telemetry, the two counts of jobs, results, bands and misses.
#[unsafe(no_mangle)]
pub extern "C" fn jobs(time_s: f64, camera_x: f64, camera_z: f64, job_count: usize) -> *const f64 {
    with_port(|Port { machine, input_words, batch, reply, .. }, _| {
        let (planes, jobs) = input_words.split_at(PLANE_VALUES);
        let planes = bytemuck::pod_read_unaligned(bytemuck::cast_slice(planes));
        let view = View { time_s, planes, camera_x, camera_z };
        batch.clear();
        let done = machine.worker().jobs(&view, first(jobs, job_count), batch);
        reply.either(done, |reply, done| {
            reply
                .telemetry(done.telemetry)
                .number(done.full_detail)
                .number(done.analytic)
                .slice(batch.results.as_flattened())
                .slice(&batch.bands)
                .slice(&batch.misses)
        })
    })
}

/// Replies with telemetry and a row for each entry.
#[unsafe(no_mangle)]
pub extern "C" fn inspect() -> *const f64 {
    with_port(|Port { machine, rows, reply, .. }, _| {
        rows.clear();
        let telemetry = machine.worker().inspect(|entry| rows.push_entry(entry));
        reply.either(telemetry, |reply, telemetry| reply.telemetry(telemetry).slice(rows.values()))
    })
}

/// Replies with a row for each block of the arena, then the last command's events and how many more it had.
#[unsafe(no_mangle)]
pub extern "C" fn observe() -> *const f64 {
    with_port(|Port { machine: Machine { memory, state, log }, rows, reply, .. }, _| {
        rows.clear();
        let listed = Worker::new(memory, state).layout(|block| rows.push_block(block));
        reply.either(listed, |reply, ()| {
            reply.slice(rows.values()).slice(log.events.as_flattened()).number(log.dropped)
        })
    })
}

/// The binding keeps within the buffers. A longer count is cut, and never read past them.
fn first<T>(buffer: &[T], count: usize) -> &[T] {
    buffer.get(..count).unwrap_or(buffer)
}

#[panic_handler]
fn trap(_: &core::panic::PanicInfo<'_>) -> ! {
    core::arch::wasm32::unreachable()
}
