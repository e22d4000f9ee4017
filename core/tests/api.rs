//! What the worker tells a caller beyond the contract's replies: the facts of a rejection, and its helpers.

use cellcity_core::price::Facade;
use cellcity_core::{
    Capacity, Chunk, Code, Config, DEFAULT_CAPACITY, Field, InitStream, JobResult, MAX_CHUNK_SLOTS,
    PRESETS, Rejection, Sink, State, View, Worker, blocks_for,
};

const VIEW: View = View { time_s: 0.0, planes: View::OPEN_PLANES, camera_x: 0.0, camera_z: 0.0 };

struct Nowhere;

impl Sink for Nowhere {
    fn bands(&mut self, _: &[u8]) {}
    fn result(&mut self, _: JobResult) {}
}

fn config() -> Config {
    Config { worker_count: 2, capacity: Capacity::any(200), ..Config::new(0) }
}

fn chunk() -> Chunk {
    Chunk { building_count: 1, ..Chunk::around(0.0, 0.0) }
}

/// Worker 0 of 2, in a city of three chunks, with 300 bytes and two slots.
fn with_worker<T>(work: impl FnOnce(&mut Worker) -> T) -> T {
    let (mut memory, mut state) = ([0; 300], State::<2, { blocks_for(2) }>::new());
    let mut worker = Worker::new(&mut memory, &mut state);
    worker.init(config(), &[chunk(); 3]).unwrap();
    work(&mut worker)
}

/// The code, field, index, value and limit.
fn facts<T>(
    command: impl FnOnce(&mut Worker) -> Result<T, Rejection>,
) -> (Code, Field, Option<u32>, f64, u32) {
    let Rejection { code, field, index, value, limit, .. } = with_worker(command).err().unwrap();
    (code, field, index, value, limit)
}

#[test]
fn a_rejection_holds_the_offending_value_and_the_limit() {
    assert_eq!(
        facts(|worker| worker.init(Config { id: 3, ..config() }, &[])),
        (Code::OutOfRange, Field::Id, None, 3.0, 2)
    );
    assert_eq!(
        facts(|worker| worker.init(config(), &[chunk(), Chunk { z_min: 83.0, ..chunk() }])),
        (Code::InvertedBounds, Field::ZMin, Some(1), 83.0, 0)
    );
    let overflowing = Chunk { first_building: u32::MAX - 5, building_count: 6, ..chunk() };
    assert_eq!(
        facts(|worker| worker.init(config(), &[overflowing])),
        (Code::OutOfRange, Field::BuildingCount, Some(0), 6.0, 5)
    );
    assert_eq!(
        facts(|worker| worker.init(config(), &[chunk(); 5])),
        (Code::TooManyChunks, Field::Chunks, None, 3.0, 2)
    );
    assert_eq!(
        facts(|worker| worker.configure(Capacity::any(89))),
        (Code::BelowMetadata, Field::Capacity, None, 89.0, 90)
    );
    assert_eq!(
        facts(|worker| worker.configure(Capacity::any(301))),
        (Code::AboveMemory, Field::Capacity, None, 301.0, 300)
    );
    assert_eq!(
        facts(|worker| worker.table(0, &[0.0f32, 0.0, 1.0, -2.0], &[0; 4])),
        (Code::OutOfRange, Field::Floats, Some(3), -2.0, 0)
    );
    assert_eq!(
        facts(|worker| worker.table(0, &[0.0f32; 4], &[0; 5])),
        (Code::WrongLength, Field::Bytes, None, 5.0, 1)
    );
    assert_eq!(
        facts(|worker| worker.jobs(&VIEW, &[0u32, 4], &mut Nowhere)),
        (Code::UnknownChunk, Field::Jobs, Some(1), 4.0, 3)
    );
}

#[test]
fn a_rejection_prints_its_field_and_code() {
    let rejection = with_worker(|worker| worker.configure(Capacity::preset(200))).unwrap_err();
    assert_eq!(rejection.to_string(), "capacity: not-preset");
}

#[test]
fn a_worker_tells_its_limits_and_its_ledger() {
    with_worker(|worker| {
        assert_eq!((worker.capacity(), worker.max_capacity(), worker.chunk_slots()), (200, 300, 2));
        assert!(format!("{worker:?}").contains("metadata_bytes: 90"));
    });
}

#[test]
fn the_defaults_are_the_contracts() {
    let kib = [8, 16, 24, 32, 48, 64, 80, 96, 112, 128, 144, 160, 192, 256];
    assert_eq!((PRESETS, DEFAULT_CAPACITY), (kib.map(|kib| kib * 1024), 262_144));
    let capacity = Capacity { bytes: 262_144, any: false };
    assert_eq!(Config::new(4), Config { id: 4, worker_count: 6, capacity, floor_height_m: 3.1 });
    let Chunk { x_min, x_max, z_min, z_max, .. } = Chunk::around(100.0, -7.0);
    assert_eq!([x_min, x_max, z_min, z_max], [18.0, 182.0, -89.0, 75.0]);
}

#[test]
fn a_facade_is_priced_by_its_windows() {
    let facade = Facade::new(31.0, 3.0, 3.1);
    assert_eq!((facade.floors(), facade.columns(), facade.windows()), (10, 7, 70));
    assert_eq!(facade.detail_bytes(), 82);
}

#[test]
fn the_most_chunk_slots_just_fill_the_largest_directory() {
    assert_eq!((MAX_CHUNK_SLOTS, blocks_for(MAX_CHUNK_SLOTS)), (32_767, 65_535));
}

#[test]
fn staging_need_not_be_a_whole_number_of_records() {
    let mut staging = [0; 2 * 45 + 10];
    let mut stream = InitStream::new(config(), &mut staging);
    [chunk(); 3].iter().for_each(|chunk| stream.push(chunk));
    with_worker(|worker| {
        assert_eq!(worker.init_from(&stream).unwrap().metadata_bytes, 90);
        assert!(worker.table(2, &[1.0f32; 4], &[0; 4]).unwrap().admitted);
    });
}
