//! A cache that tasks and interrupts share, on embassy-sync.

use core::cell::RefCell;
use core::fmt;
use core::future::poll_fn;
use core::task::{Context, Poll};

use cellcity_arena::cache::{
    Access, CacheInner, Filled, Key, Observer, Reservation, Storage, Ticket, Timing,
};
use cellcity_arena::{Config, EntryError, FillError};
use embassy_sync::blocking_mutex::Mutex;
use embassy_sync::blocking_mutex::raw::RawMutex;
use embassy_sync::waitqueue::MultiWakerRegistration;

/// More tasks than this can wait for loads, but they then wake each other while they do.
const WAITERS: usize = 8;

/// A cache of type `T` behind a blocking mutex, made to be a static.
///
/// With `CriticalSectionRawMutex`, interrupts can use it too. They are masked for the length of each call,
/// which a bounded cache keeps short, and of your closures. They are never masked while a load waits.
pub struct SharedCache<M, T> {
    shared: Mutex<M, RefCell<Shared<T>>>,
}

struct Shared<T> {
    cache: T,
    waiters: MultiWakerRegistration<WAITERS>,
}

/// What a look-up came to.
enum Step<T> {
    Read(T),
    Load(Ticket),
}

impl<M: RawMutex, T> SharedCache<M, T> {
    /// Shares `cache`.
    pub const fn new(cache: T) -> Self {
        Self {
            shared: Mutex::new(RefCell::new(Shared {
                cache,
                waiters: MultiWakerRegistration::new(),
            })),
        }
    }

    /// Lends the cache to `call`.
    ///
    /// # Panics
    /// If `call` uses this shared cache again.
    pub fn lock<R>(&self, call: impl FnOnce(&mut T) -> R) -> R {
        self.shared.lock(|shared| {
            let Shared { cache, waiters } = &mut *shared.borrow_mut();
            // The call may end or cancel a load that they wait for.
            waiters.wake();
            call(cache)
        })
    }
}

impl<M: RawMutex, S: Storage, C: Config, O: Observer<S::Key>> SharedCache<M, CacheInner<S, C, O>> {
    /// Shows `read` the value for `key`. On a miss, it reserves `max_len` bytes, and has `load` write them.
    ///
    /// A task that wants a key which is being loaded waits for that load. If that one fails or is cancelled,
    /// a waiting task loads instead. Dropping this future frees what it has reserved. If the key is
    /// invalidated during the load, the value is stale, so it is loaded again.
    ///
    /// # Errors
    /// The error of `load`, or a refusal, as when other loads take all the room.
    pub async fn get_or_load<'a, T, E>(
        &'a self,
        key: <S::Key as Key>::Arg<'_>,
        max_len: usize,
        mut load: impl AsyncFnMut(
            &mut Reservation<&'a Self>,
        ) -> Result<Filled<C::Meta, <C::Clock as Timing>::Deadline>, E>,
        mut read: impl FnMut(&[u8], C::Meta) -> T,
    ) -> Result<T, FillError<E>> {
        loop {
            let ticket =
                match poll_fn(|context| self.look_up(context, key, max_len, &mut read)).await? {
                    Step::Read(answer) => return Ok(answer),
                    Step::Load(ticket) => ticket,
                };
            let mut reservation = Reservation::resume(self, ticket);
            let filled = load(&mut reservation).await.map_err(FillError::Fill)?;
            let ticket = reservation.detach();
            // Under one lock, or the new value could be evicted before it is read.
            let answer = self.lock(|cache| {
                Reservation::resume(&mut *cache, ticket).commit_entry(filled)?;
                let key = S::Key::of(&key);
                let entry = cache.peek(key).zip(cache.meta(key)).ok_or(EntryError::Absent)?;
                Ok(read(entry.0, entry.1))
            });
            match answer {
                Err(EntryError::Cancelled) => {}
                answer => {
                    return answer.map_err(|error: EntryError| FillError::Refused(error.into()));
                }
            }
        }
    }

    fn look_up<T, E>(
        &self,
        context: &Context<'_>,
        key: <S::Key as Key>::Arg<'_>,
        max_len: usize,
        read: impl FnOnce(&[u8], C::Meta) -> T,
    ) -> Poll<Result<Step<T>, FillError<E>>> {
        self.shared.lock(|shared| {
            let Shared { cache, waiters } = &mut *shared.borrow_mut();
            let borrowed = S::Key::of(&key);
            if cache.is_on_its_way(borrowed) && !cache.contains_key(borrowed) {
                waiters.register(context.waker());
                return Poll::Pending;
            }
            Poll::Ready(match cache.get_entry(borrowed) {
                Some((value, meta)) => Ok(Step::Read(read(value, meta))),
                None => cache
                    .reserve(key, max_len)
                    .map(|new| Step::Load(new.detach()))
                    .map_err(FillError::Refused),
            })
        })
    }
}

impl<M: RawMutex, S: Storage, C: Config, O: Observer<S::Key>> Access
    for &SharedCache<M, CacheInner<S, C, O>>
{
    type Storage = S;
    type Config = C;
    type Observer = O;

    fn with<T>(&mut self, call: impl FnOnce(&mut CacheInner<S, C, O>) -> T) -> T {
        self.lock(call)
    }
}

impl<M, T> fmt::Debug for SharedCache<M, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SharedCache").finish_non_exhaustive()
    }
}
