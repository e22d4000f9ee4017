//! Every operation of the cache and the arena, in one seeded order, in memory that any board has.

use cellcity_arena::cache::Observer;
use cellcity_arena::{AdmitError, Arena, Cache, Directory, EntryError, FillError, Mode, Refusal};

use crate::digest::{Digest, write_pattern};
use crate::policy::ChosenPolicy;
use crate::random::Random;
use crate::report;

const STEPS: u16 = 3000;
const CAPACITY: usize = 2048;
const ENTRIES: usize = 24;
const KEYS: usize = 48;

pub fn run(memory: &mut [u8]) {
    let bounded = Mode::Bounded { slack: 64, max_move: 300 };
    cache("lru-exact", ChosenPolicy::Lru, memory, Mode::Exact, 1);
    cache("fifo-bounded", ChosenPolicy::Fifo, memory, bounded, 1);
    cache("sieve-exact-aligned", ChosenPolicy::SIEVE, memory, Mode::Exact, 8);
    cache("sieve-bounded", ChosenPolicy::SIEVE, memory, bounded, 1);
    arena(&mut memory[..CAPACITY]);
}

/// Mostly small, and now and then more than the capacity.
fn any_len(random: &mut Random) -> usize {
    let end = if random.below(16) == 0 { CAPACITY + 256 } else { 200 };
    random.below(end)
}

impl Observer<u32> for Digest {
    fn on_evict(&mut self, &key: &u32, bytes: &[u8]) {
        self.number(key);
        self.bytes(bytes);
    }
}

#[inline(never)]
fn cache(name: &str, policy: ChosenPolicy, memory: &mut [u8], mode: Mode, align: usize) {
    let cache = Cache::in_buffer(memory, ENTRIES, align).expect("the memory holds the slots");
    let mut cache = cache.with_policy(policy).observed_by(Digest::NEW);
    cache.set_mode(mode);
    assert!(cache.set_capacity(CAPACITY).is_ok());

    let (mut random, mut digest) = (Random(1), Digest::NEW);
    let (mut never_fit, mut blocked) = (0, 0);
    for _ in 0..STEPS {
        match step(&mut cache, &mut random, &mut digest) {
            Ok(()) => digest.number(0),
            Err(AdmitError::Entry(error)) => digest.number(1 + error as u32),
            Err(AdmitError::PinsInTheWay { available, .. }) => {
                blocked += 1;
                digest.number(available as u32);
            }
            Err(AdmitError::Dirty(entry)) => digest.number(entry.0.into()),
            Err(_) => never_fit += 1,
        }
    }
    cache.iter().for_each(|(_, bytes)| digest.bytes(bytes));
    digest.number(cache.observer().value());

    let stats = cache.stats();
    assert!(is_sound(&cache));
    assert!(never_fit > 0 && blocked > 0 && stats.moved_bytes > 0, "the steps reach too little");
    report::cache(name, stats, &digest);
    report::line(&["same", name], &[("never-fit", never_fit), ("blocked", blocked)]);
}

/// Kept out of its caller's large frame, where LLVM 22 miscompiles it for the AVR: reloading a distant
/// spill overwrites a product that waits in `r0`.
#[inline(never)]
fn is_sound(cache: &Cache<'_, u32, ChosenPolicy, Digest>) -> bool {
    cache.check().is_ok()
}

/// Kept out of that frame for the same reason.
#[inline(never)]
fn step(
    cache: &mut Cache<'_, u32, ChosenPolicy, Digest>,
    random: &mut Random,
    digest: &mut Digest,
) -> Result<(), AdmitError> {
    let number = random.below(KEYS);
    let key = number as u32 * 0x0101_0101;
    match random.below(32) {
        0 => cache.set_capacity(CAPACITY - 512 * random.below(2))?,
        1 => cache.pin(&key)?,
        2 => digest.bytes(cache.lock(&key)?),
        3..=4 => cache.unpin(&key)?,
        5 => cache.flush(|_, bytes| {
            digest.bytes(bytes);
            Ok::<(), EntryError>(())
        })?,
        6..=8 => cache.unlock(&key)?,
        9 | 10 => digest.bytes(cache.remove(&key)?),
        11..=13 => digest.bytes(cache.resize(&key, any_len(random))?),
        14 => cache.insert(key, &key.to_le_bytes()[..number % 5])?,
        15 => digest.bytes(cache.mark_dirty(&key)?),
        16..=18 => digest.bytes(cache.get(&key).ok_or(EntryError::Absent)?),
        choice => {
            let len = if choice < 24 { any_len(random) } else { 5 * number };
            let fill = |bytes: &mut [u8]| {
                write_pattern(bytes, len as u8);
                if choice == 19 { Err(()) } else { Ok(()) }
            };
            match cache.get_or_insert_with(key, len, fill) {
                Ok(bytes) => digest.bytes(bytes),
                Err(FillError::Refused(error)) => return Err(error),
                Err(FillError::Fill(())) => {}
            }
        }
    }
    Ok(())
}

#[inline(never)]
fn arena(memory: &mut [u8]) {
    let mut directory = Directory::<ENTRIES>::new();
    let mut arena = Arena::new(memory, &mut directory);
    let (mut random, mut digest, mut refusals) = (Random(2), Digest::NEW, 0);
    for _ in 0..STEPS {
        let outcome = match (arena.handle_at(random.below(ENTRIES) as u16), random.below(8)) {
            (Some(handle), 0 | 1) => arena.free(handle),
            (Some(handle), 2) => arena.discard(handle),
            (Some(handle), 3) => arena.pin(handle),
            (Some(handle), 4 | 5) => arena.unpin(handle),
            (Some(handle), 6) => arena.get(handle).map(|bytes| digest.bytes(bytes)),
            _ => match arena.alloc(any_len(&mut random)) {
                Ok(handle) => {
                    arena.get_mut(handle).map(|bytes| write_pattern(bytes, digest.value() as u8))
                }
                Err(refusal) => {
                    refusals += 1;
                    digest.number(matches!(refusal, Refusal::Full { .. }).into());
                    Ok(())
                }
            },
        };
        digest.number(outcome.is_ok().into());
        digest.number(arena.high_water() as u32);
    }
    assert!(arena.check().is_ok() && refusals > 0);
    let figures =
        [("refusals", refusals), ("peak", arena.peak() as u64), ("digest", digest.value().into())];
    report::line(&["same", "arena"], &figures);
}
