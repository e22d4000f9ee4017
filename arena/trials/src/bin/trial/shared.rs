//! Two tasks and a timer's interrupt share a cache through embassy-sync. The requests are synthetic.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cellcity_adapters::embassy::SharedCache;
use cellcity_arena::cache::{Filled, Reservation};
use cellcity_arena::{Adaptive, FixedCache, Mode, NarrowSlot, config};
use embassy_futures::{block_on, join::join, yield_now};
use embassy_sync::blocking_mutex::raw::RawMutex;

use crate::random::Random;
use crate::{measure, report};

const KEYS: usize = 600;
const REQUESTS: usize = 20_000;
const MAX_VALUE_BYTES: usize = 512;
const PACKET_BYTES: usize = 128;

/// The registers of the MPS2's first timer, and the word that enables its interrupt, number 8.
const TIMER_CONTROL: *mut u32 = 0x4000_0000 as _;
const TIMER_RELOAD: *mut u32 = 0x4000_0008 as _;
const TIMER_CLEAR: *mut u32 = 0x4000_000C as _;
const NVIC_ENABLE: *mut u32 = 0xE000_E100_usize as _;

config! {
    struct Shared { policy: Adaptive, slot: NarrowSlot, mode: Mode::Bounded { slack: 7100, max_move: 4096 } }
}

static CACHE: SharedCache<TimedMask, FixedCache<u32, 56_800, 340, Shared>> =
    SharedCache::new(FixedCache::new());
static LONGEST_MASK: AtomicU32 = AtomicU32::new(0);
static INTERRUPTS: AtomicU32 = AtomicU32::new(0);
static INTERRUPT_HITS: AtomicU32 = AtomicU32::new(0);

/// Masks interrupts, as `CriticalSectionRawMutex` does, and notes for how long.
struct TimedMask;

// SAFETY: there is one core, and no interrupt runs during `call`.
unsafe impl RawMutex for TimedMask {
    const INIT: Self = Self;

    fn lock<R>(&self, call: impl FnOnce() -> R) -> R {
        cortex_m::interrupt::free(|_| {
            let (result, instructions) = measure::instructions(call);
            LONGEST_MASK.fetch_max(instructions, Relaxed);
            result
        })
    }
}

fn len_of(key: u32) -> usize {
    16 + key as usize * 37 % (MAX_VALUE_BYTES - 16)
}

fn check(key: u32, value: &[u8]) {
    let is_whole = value.len() == len_of(key) && value.iter().all(|&byte| byte == key as u8 | 1);
    assert!(is_whole, "a value was served before it was loaded");
}

#[cortex_m_rt::exception]
unsafe fn DefaultHandler(_: i16) {
    // SAFETY: this is the timer's register.
    unsafe { TIMER_CLEAR.write_volatile(1) };
    let turn = INTERRUPTS.fetch_add(1, Relaxed);
    let key = turn.wrapping_mul(7) % KEYS as u32;
    CACHE.lock(|cache| match cache.get(&key) {
        Some(value) if !turn.is_multiple_of(16) => {
            check(key, value);
            INTERRUPT_HITS.fetch_add(1, Relaxed);
        }
        _ => _ = cache.invalidate(&key),
    });
}

async fn task(mut random: Random) {
    for _ in 0..REQUESTS {
        let popular = 1 + random.below(KEYS);
        let key = random.below(popular) as u32;
        let load = async |value: &mut Reservation<_>| {
            for start in (0..len_of(key)).step_by(PACKET_BYTES) {
                yield_now().await;
                value.write(|bytes| bytes[start..][..PACKET_BYTES].fill(key as u8 | 1));
            }
            Ok::<_, ()>(Filled::new(len_of(key)))
        };
        let read = CACHE.get_or_load(key, MAX_VALUE_BYTES, load, |value, ()| check(key, value));
        assert!(read.await.is_ok());
    }
}

pub fn run() {
    // SAFETY: these are the timer's and the interrupt controller's registers, and the handler is above.
    unsafe {
        TIMER_RELOAD.write_volatile(499);
        TIMER_CONTROL.write_volatile(0b1001);
        NVIC_ENABLE.write_volatile(1 << 8);
    }
    block_on(join(task(Random(1)), task(Random(2))));
    // SAFETY: as above.
    unsafe { TIMER_CONTROL.write_volatile(0) };

    let figures =
        [("interrupts", &INTERRUPTS), ("hits", &INTERRUPT_HITS), ("masked", &LONGEST_MASK)];
    let figures = figures.map(|(name, figure)| (name, figure.load(Relaxed).into()));
    assert!(figures[1].1 > 100, "the interrupt seldom ran");
    assert!(CACHE.lock(|cache| cache.check().is_ok() && cache.stats().evictions > 1000));
    report::line(&["shared"], &figures);
}
