//! DMA into and out of a cache. A thread stands in for the controller.
//!
//! The one `unsafe` step is giving an address to the controller. It rests on three things:
//!
//! 1. The bytes stay at that address: the cache is a static, and the value is reserved or locked.
//! 2. The cache neither reads nor writes them meanwhile, which it promises for a reserved or locked value.
//! 3. You hold no slice of them during the transfer, and ask the cache for a new one afterwards. The
//!    compiler may keep what it once read through a slice, and would not see the controller's writes.

use std::error::Error;
use std::sync::Mutex;
use std::sync::atomic::{Ordering, fence};
use std::thread::{self, JoinHandle};

use cellcity_arena::cache::Reservation;
use cellcity_arena::{FixedCache, config};

const SECTOR_BYTES: usize = 512;

config! {
    /// A Cortex-M7's data cache has lines of 32 bytes. Each value then has whole lines to itself, so
    /// cleaning or invalidating them touches no other value.
    struct ForDma { align: 32 }
}

static CACHE: Mutex<FixedCache<u32, { 4 * SECTOR_BYTES }, 8, ForDma>> =
    Mutex::new(FixedCache::new());

/// # Safety
/// Both ranges must stay in place, and be left alone, until the transfer has been waited for.
unsafe fn start_transfer(to: *mut u8, from: *const u8, len: usize) -> JoinHandle<()> {
    // With a data cache, first clean both ranges. That includes the target, which has just been zeroed.
    // Earlier writes must reach memory before the controller starts.
    fence(Ordering::SeqCst);
    let (to, from) = (to.expose_provenance(), from.expose_provenance());
    thread::spawn(move || {
        for offset in 0..len {
            let (to, from) = (
                std::ptr::with_exposed_provenance_mut::<u8>(to + offset),
                std::ptr::with_exposed_provenance::<u8>(from + offset),
            );
            // SAFETY: promised by the caller.
            unsafe { to.write_volatile(from.read_volatile()) };
        }
    })
}

fn wait_for(transfer: JoinHandle<()>) {
    transfer.join().expect("the controller does not panic");
    // No later read may be made before the transfer has ended. With a data cache, now invalidate the target.
    fence(Ordering::SeqCst);
}

/// Other work goes on during a transfer, and may move or evict every value that is not reserved or locked.
fn other_work() {
    for key in 100..120 {
        CACHE.lock().unwrap().insert(key, &[0; 300][..15 * (key as usize - 100)]).unwrap();
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let card: [u8; SECTOR_BYTES] = std::array::from_fn(|index| (index * 7) as u8);
    let mut speaker = [0; SECTOR_BYTES];

    // In: a reservation keeps its address, and nobody can read it before the commit. It must outlive the
    // transfer, so firmware that may drop it early stops the controller first.
    let mut sector = Reservation::new(|| CACHE.lock().unwrap(), 1, SECTOR_BYTES)?;
    let address = sector.write(|bytes| bytes.as_mut_ptr());
    // SAFETY: the sector stays reserved until the transfer has ended.
    let transfer = unsafe { start_transfer(address, card.as_ptr(), SECTOR_BYTES) };
    other_work();
    wait_for(transfer);
    sector.commit(SECTOR_BYTES)?;

    // Out: a lock keeps the bytes where they are, even if the key goes.
    let address = CACHE.lock()?.lock(&1)?.as_ptr();
    // SAFETY: the value stays locked until the transfer has ended.
    let transfer = unsafe { start_transfer(speaker.as_mut_ptr(), address, SECTOR_BYTES) };
    CACHE.lock()?.clear();
    other_work();
    wait_for(transfer);
    CACHE.lock()?.unlock_at(&1, address)?;

    assert!(speaker == card && address.addr().is_multiple_of(32));
    println!("The sector came through whole.");
    Ok(())
}
