//! Watching and recording a cache.

use core::ffi::{c_char, c_void};
use core::fmt;

use cellcity_arena::cache::{self, Call, Key, Observer, Recorder};

use super::state::Cache;
use super::with;
use crate::status::Status;

/// Sees what a cache does, as it happens. Each callback is optional.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct CacheObserver {
    pub context: *mut c_void,
    /// An entry is about to be evicted, and its bytes are still whole. This cannot fail, so it is no
    /// place to write them back: use `cellcity_cache_insert_dirty`.
    pub on_evict:
        Option<extern "C" fn(context: *mut c_void, key: u64, value: *const c_void, len: usize)>,
    /// A value was hit, or offered to the cache.
    pub on_request: Option<extern "C" fn(context: *mut c_void, key: u64, len: usize)>,
}

/// Why a value left a cache.
#[repr(u32)]
pub enum Cause {
    Evicted = 0,
    Replaced = 1,
    /// By `_remove`, `_pop` or `_retain`.
    Removed = 2,
    Cleared = 3,
    Invalidated = 4,
    Expired = 5,
}

/// Is shown a value that is about to leave.
pub type OnLeave = Option<
    extern "C" fn(context: *mut c_void, key: u64, value: *const c_void, len: usize, cause: Cause),
>;

/// Takes one line of `len` characters, which ends with a line feed and no NUL.
pub type WriteLine = Option<extern "C" fn(context: *mut c_void, line: *const c_char, len: usize)>;

/// Reports to a copy of `observer` from now on. Null ends that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_observe(
    cache: *mut Cache,
    observer: Option<&CacheObserver>,
) -> Status {
    unsafe { watch(cache, |watchers| watchers.observer = observer.copied().unwrap_or_default()) }
}

/// Shows `on_leave` every value that leaves from now on, and why. Null ends that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_on_leave(
    cache: *mut Cache,
    on_leave: OnLeave,
    context: *mut c_void,
) -> Status {
    unsafe { watch(cache, |watchers| watchers.on_leave = (on_leave, context)) }
}

/// Gives `write` one line for each call from now on. Capture them for `cellcity size`, which finds the
/// cache to declare. Call it on an empty cache. Null ends it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_record(
    cache: *mut Cache,
    write: WriteLine,
    context: *mut c_void,
) -> Status {
    unsafe { watch(cache, |watchers| watchers.recording = Recording::to(write, context)) }
}

unsafe fn watch(cache: *mut Cache, change: impl FnOnce(&mut Watchers)) -> Status {
    unsafe {
        with(cache, |cache| {
            change(cache.entries.observer_mut());
            Ok(())
        })
    }
}

/// The recorder is called through a pointer, so that only firmware that records links it.
///
/// cbindgen:ignore
type Record<K> = fn(&mut Recorder<Output>, Option<&K>, Call);

/// cbindgen:ignore
pub(super) struct Recording<K: ?Sized>(Option<(Record<K>, Recorder<Output>)>);

impl<K: Key + ?Sized> Recording<K> {
    pub fn to(write: WriteLine, context: *mut c_void) -> Self {
        let record: Record<K> = Observer::on_call;
        Self(write.map(|_| (record, Recorder::new(Output { write, context }))))
    }
}

impl<K: ?Sized> Default for Recording<K> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: ?Sized> Observer<K> for Recording<K> {
    fn on_call(&mut self, key: Option<&K>, call: Call) {
        if let Some((record, recorder)) = &mut self.0 {
            record(recorder, key, call);
        }
    }
}

#[derive(Default)]
pub(super) struct Watchers {
    observer: CacheObserver,
    on_leave: (OnLeave, *mut c_void),
    recording: Recording<u64>,
}

impl Observer<u64> for Watchers {
    fn on_leave(&mut self, &key: &u64, bytes: &[u8], cause: cache::Cause) {
        let (Some(callback), context) = self.on_leave else { return };
        let cause = match cause {
            cache::Cause::Evicted => Cause::Evicted,
            cache::Cause::Replaced => Cause::Replaced,
            cache::Cause::Cleared => Cause::Cleared,
            cache::Cause::Invalidated => Cause::Invalidated,
            cache::Cause::Expired => Cause::Expired,
            _ => Cause::Removed,
        };
        callback(context, key, bytes.as_ptr().cast(), bytes.len(), cause);
    }

    fn on_evict(&mut self, &key: &u64, bytes: &[u8]) {
        if let Some(callback) = self.observer.on_evict {
            callback(self.observer.context, key, bytes.as_ptr().cast(), bytes.len());
        }
    }

    fn on_request(&mut self, &key: &u64, len: usize) {
        if let Some(callback) = self.observer.on_request {
            callback(self.observer.context, key, len);
        }
    }

    fn on_call(&mut self, key: Option<&u64>, call: Call) {
        self.recording.on_call(key, call);
    }
}

struct Output {
    write: WriteLine,
    context: *mut c_void,
}

impl fmt::Write for Output {
    fn write_str(&mut self, line: &str) -> fmt::Result {
        self.write.ok_or(fmt::Error)?(self.context, line.as_ptr().cast(), line.len());
        Ok(())
    }
}
