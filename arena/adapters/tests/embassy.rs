//! The shared cache, with its futures polled by hand.

use std::cell::Cell;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

use cellcity_adapters::embassy::SharedCache;
use cellcity_arena::cache::{Filled, Reservation};
use cellcity_arena::{FillError, FixedCache};
use embassy_futures::{block_on, yield_now};
use embassy_sync::blocking_mutex::raw::CriticalSectionRawMutex;

type Shared = SharedCache<CriticalSectionRawMutex, FixedCache<u32, 64, 4>>;
type Answer = Result<Vec<u8>, FillError<()>>;

const AWAITS: usize = 3;

/// Each load writes its own number, a byte for each await. The one numbered `failing` fails.
async fn get(cache: &Shared, loads: &Cell<u8>, failing: u8) -> Answer {
    let load = async |reservation: &mut Reservation<_>| {
        let number = loads.replace(loads.get() + 1) + 1;
        for index in 0..AWAITS {
            yield_now().await;
            reservation.write(|bytes| bytes[index] = number);
        }
        if number == failing { Err(()) } else { Ok(Filled::new(AWAITS)) }
    };
    cache.get_or_load(1, 32, load, |value, ()| value.to_vec()).await
}

#[derive(Default)]
struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Polls once, and returns what will tell whether the task has been woken since.
fn start(task: Pin<&mut impl Future<Output = Answer>>) -> Arc<Woken> {
    let woken = Arc::new(Woken::default());
    assert_eq!(task.poll(&mut Context::from_waker(&Waker::from(woken.clone()))), Poll::Pending);
    woken
}

#[test]
fn two_tasks_that_want_one_key_cause_one_load_unless_it_fails() {
    for (failing, first_answer, second_answer) in
        [(0, Ok(vec![1; 3]), vec![1; 3]), (1, Err(FillError::Fill(())), vec![2; 3])]
    {
        let (cache, loads) = (Shared::new(FixedCache::new()), Cell::new(0));
        let (mut first, mut second) =
            (pin!(get(&cache, &loads, failing)), pin!(get(&cache, &loads, failing)));
        start(first.as_mut());
        let woken = start(second.as_mut());
        assert!(!woken.0.load(Ordering::Relaxed));
        assert_eq!((block_on(first), woken.0.load(Ordering::Relaxed)), (first_answer, true));
        assert_eq!((block_on(second), loads.get()), (Ok(second_answer), 1 + failing));
    }
}

#[test]
fn cancelling_at_every_await_leaves_nothing_and_hands_the_load_on() {
    for polls in 1..=AWAITS {
        let (cache, loads) = (Shared::new(FixedCache::new()), Cell::new(0));
        let mut first = Box::pin(get(&cache, &loads, 0));
        (0..polls).for_each(|_| drop(start(first.as_mut())));
        let (mut second, mut third) =
            (pin!(get(&cache, &loads, 0)), Box::pin(get(&cache, &loads, 0)));
        let woken = start(second.as_mut());
        start(third.as_mut());
        drop((third, first));
        assert!(woken.0.load(Ordering::Relaxed));
        cache.lock(|cache| {
            assert_eq!((cache.used_bytes(), cache.len(), cache.check()), (0, 0, Ok(())))
        });
        assert_eq!(block_on(second), Ok(vec![2; 3]));
    }
}

#[test]
fn a_load_that_is_overtaken_gives_no_stale_value() {
    let (cache, loads) = (Shared::new(FixedCache::new()), Cell::new(0));
    let mut task = pin!(get(&cache, &loads, 0));
    start(task.as_mut());
    cache.lock(|cache| cache.clear());
    assert_eq!(block_on(task), Ok(vec![2; 3]));

    cache.lock(|cache| cache.clear());
    let mut task = pin!(get(&cache, &loads, 0));
    start(task.as_mut());
    cache.lock(|cache| cache.insert(1, b"newer")).unwrap();
    assert_eq!(block_on(task), Ok(b"newer".to_vec()));
}
