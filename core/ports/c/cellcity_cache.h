// A cache for your own bytes, under a hard memory limit.
// Generated from core/ports/c/src by cbindgen: do not edit.
//
// The library allocates nothing and has no global state. An object lies in the `state` that its
// `_create` was given, keeps its bytes in `memory`, and needs no freeing. Neither block needs any
// alignment or contents, and `memory` is cleared. They must not overlap, and must stay in place and be
// left to the object for as long as it is used.
//
// A call that returns anything but CELLCITY_STATUS_OK has changed nothing, unless it says so. A pointer
// may be null where its count is 0, or where it is said to be optional. One object serves one thread at
// a time, and a call from one of its own callbacks returns CELLCITY_STATUS_BUSY.
//
// Every callback must return. One that leaves by `longjmp`, an exception or the end of its thread leaves
// the object busy for ever.

#ifndef CELLCITY_CACHE_H
#define CELLCITY_CACHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CELLCITY_BY_WIDTH_(bits_32, bits_64) (UINTPTR_MAX > 0xFFFFFFFFu ? (bits_64) : (bits_32))

// The bytes of state for a cache of up to `entries` entries, at most 65,535.
#define CELLCITY_CACHE_STATE_BYTES(entries) (CELLCITY_BY_WIDTH_(272, 384) + 32 * (entries))
#define CELLCITY_NAMED_CACHE_STATE_BYTES(entries) (CELLCITY_BY_WIDTH_(248, 336) + 26 * (entries))

// Add these for an adaptive policy, for metadata and for a clock. Without them there are fewer entries.
#define CELLCITY_ADAPTIVE_BYTES(entries) (450 + 4 * (entries))
#define CELLCITY_META_BYTES(entries) (0 + 16 * (entries))
#define CELLCITY_DEADLINE_BYTES(entries) (0 + 8 * (entries))

// How a call ended. The values are stable, and later releases may add more.
enum CellcityStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CELLCITY_STATUS_OK = 0,
  // A pointer that the call needs is null.
  CELLCITY_STATUS_NULL_POINTER = 1,
  // The state is too small to be of use: size it with its `_STATE_BYTES` macro.
  CELLCITY_STATUS_STATE_TOO_SMALL = 2,
  // No `cellcity_init` has succeeded yet.
  CELLCITY_STATUS_NOT_INITIALISED = 3,
  // A number is outside its range.
  CELLCITY_STATUS_OUT_OF_RANGE = 4,
  // A number is NaN or infinite.
  CELLCITY_STATUS_NOT_FINITE = 5,
  // A minimum is above its maximum.
  CELLCITY_STATUS_INVERTED_BOUNDS = 6,
  // The capacity is no preset, and `any_capacity` is false.
  CELLCITY_STATUS_NOT_PRESET = 7,
  // The capacity cannot hold the worker's metadata.
  CELLCITY_STATUS_BELOW_METADATA = 8,
  // The capacity is more than the memory given to `cellcity_create`.
  CELLCITY_STATUS_ABOVE_MEMORY = 9,
  // The worker would own more chunks than its state has slots for.
  CELLCITY_STATUS_TOO_MANY_CHUNKS = 10,
  // The city has no chunk with this id.
  CELLCITY_STATUS_UNKNOWN_CHUNK = 11,
  // The chunk is another worker's.
  CELLCITY_STATUS_NOT_OWNED = 12,
  // A batch lists a chunk twice.
  CELLCITY_STATUS_DUPLICATE_JOB = 13,
  // A table's length is not its chunk's building count.
  CELLCITY_STATUS_WRONG_LENGTH = 14,
  // An array or a name is longer than can be counted, or a value is longer than the room lent for it.
  CELLCITY_STATUS_TOO_LONG = 15,
  // A callback called the object that it was called by.
  CELLCITY_STATUS_BUSY = 16,
  // Two blocks that must lie apart do not.
  CELLCITY_STATUS_OVERLAP = 17,
  // The cache has no entry with this key.
  CELLCITY_STATUS_ABSENT = 18,
  // The bytes can never fit: in a cache's capacity, or beside an arena's pinned blocks.
  CELLCITY_STATUS_NEVER_FITS = 19,
  // Entries that are pinned, locked, held or reserved leave too few bytes.
  CELLCITY_STATUS_PINS_IN_THE_WAY = 20,
  // Every slot of the cache holds such an entry.
  CELLCITY_STATUS_ALL_SLOTS_PINNED = 21,
  // The entry or block is pinned, so it cannot be removed or replaced.
  CELLCITY_STATUS_PINNED = 22,
  // The entry has no pin, or no lock, to undo.
  CELLCITY_STATUS_NOT_HELD = 23,
  // The entry already has 65,535 pins, or 255 locks.
  CELLCITY_STATUS_TOO_MANY_HOLDS = 24,
  // `fill` returned false.
  CELLCITY_STATUS_FILL_FAILED = 25,
  // The arena has too few free bytes now.
  CELLCITY_STATUS_FULL = 26,
  // The arena has the bytes, but holds as many blocks as it can.
  CELLCITY_STATUS_NO_SLOT = 27,
  // The block has been freed.
  CELLCITY_STATUS_STALE = 28,
  // The bookkeeping does not add up, as after a stray write.
  CELLCITY_STATUS_DAMAGED = 29,
  // The entry is dirty, or a dirty entry is in the way.
  CELLCITY_STATUS_DIRTY = 30,
  // `write` returned false.
  CELLCITY_STATUS_WRITE_FAILED = 31,
  // The key has a reservation that is not yet committed.
  CELLCITY_STATUS_ON_ITS_WAY = 32,
  // The reservation has ended, or its key was written or removed meanwhile.
  CELLCITY_STATUS_CANCELLED = 33,
  // The entry could only grow by moving, and it is larger than `max_move`.
  CELLCITY_STATUS_OVER_MAX_MOVE = 34,
  // The cache was made without the option that this call needs.
  CELLCITY_STATUS_NOT_CONFIGURED = 35,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum CellcityStatus CellcityStatus;
#else
typedef int32_t CellcityStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why a value left a cache.
enum CellcityCause
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CELLCITY_CAUSE_EVICTED = 0,
  CELLCITY_CAUSE_REPLACED = 1,
  // By `_remove`, `_pop` or `_retain`.
  CELLCITY_CAUSE_REMOVED = 2,
  CELLCITY_CAUSE_CLEARED = 3,
  CELLCITY_CAUSE_INVALIDATED = 4,
  CELLCITY_CAUSE_EXPIRED = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum CellcityCause CellcityCause;
#else
typedef uint32_t CellcityCause;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which entry a cache evicts next.
enum CellcityPolicy
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The one that was used least recently.
  CELLCITY_POLICY_LRU = 0,
  // The one that came in first.
  CELLCITY_POLICY_FIFO = 1,
  // SIEVE, whose hits are cheap. It suits popular keys that stay the same.
  CELLCITY_POLICY_SIEVE = 2,
  // It learns from the requests which entries will be wanted, and saves the most misses. Add
  // `CELLCITY_ADAPTIVE_BYTES` to the state.
  CELLCITY_POLICY_ADAPTIVE = 3,
  // Likewise, for the fewest missed bytes.
  CELLCITY_POLICY_ADAPTIVE_BYTES = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum CellcityPolicy CellcityPolicy;
#else
typedef uint32_t CellcityPolicy;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A cache of values of any length under a hard limit, with 64-bit keys. A value is admitted if it fits
// beside the entries that are kept. Running out of slots evicts, as running out of bytes does.
typedef struct CellcityCache CellcityCache;

// A cache whose keys are strings of up to 65,535 bytes, which are stored with their values.
typedef struct CellcityNamedCache CellcityNamedCache;

// A cache's options. All zeroes give an exact LRU cache.
typedef struct CellcityCacheOptions {
  // A `CellcityPolicy`.
  uint32_t policy;
  // A power of two that each value is aligned to, and takes a multiple of. 0 means 1.
  size_t align;
  // Keeps a `CellcityMeta` beside each value. Add `CELLCITY_META_BYTES` to the state.
  bool keep_meta;
  // Lends bytes out to be filled without zeroing them. That is faster, and shows earlier entries.
  bool skip_zeroing;
  // Lets entries expire, by this clock, which must never run backwards or wrap. Add
  // `CELLCITY_DEADLINE_BYTES` to the state.
  uint64_t (*now)(void *context);
  // What `now` is given.
  void *context;
} CellcityCacheOptions;

// A cache's counters and measures.
typedef struct CellcityCacheStats {
  uint64_t hits;
  uint64_t misses;
  uint64_t evictions;
  // Bytes copied to close holes.
  uint64_t moved_bytes;
  // The most of those that one call copied.
  uint32_t worst_move_bytes;
  // The most bytes that have been in use at once.
  uint32_t peak_bytes;
  uint32_t used_bytes;
  uint32_t capacity;
  uint32_t entries;
  uint32_t max_entries;
} CellcityCacheStats;

// The figures of a cache's refusal, in bytes.
typedef struct CellcityCacheRefusal {
  // What was asked for. If pins keep a capacity from shrinking: what was to be given up. For
  // `_OVER_MAX_MOVE`: what would have to move.
  size_t needed;
  // The most that could be had, or moved.
  size_t available;
} CellcityCacheRefusal;

// Your own 16 bytes beside a value, such as a glyph's metrics. Copy a struct in and out with `memcpy`.
typedef struct CellcityMeta {
  uint32_t words[4];
} CellcityMeta;

// A value, and what is kept with it.
typedef struct CellcityCacheEntry {
  void *value;
  size_t len;
  // When it expires, or `UINT64_MAX` for never.
  uint64_t deadline;
  // All zeroes, unless it was set.
  struct CellcityMeta meta;
} CellcityCacheEntry;

// Stores a dirty value elsewhere, and returns whether it did.
typedef bool (*CellcityWriteBack)(void *context, uint64_t key, const void *value, size_t len);

// Takes one line of `len` characters, which ends with a line feed and no NUL.
typedef void (*CellcityWriteLine)(void *context, const char *line, size_t len);

// Room for a value that is on its way. It is all zeroes once it has been committed or aborted.
typedef struct CellcityCacheReservation {
  // The bytes to write, which keep their address.
  void *value;
  size_t max_len;
  // The cache's own.
  uint16_t ticket;
} CellcityCacheReservation;

// Stores a dirty value elsewhere, and returns whether it did.
typedef bool (*CellcityNamedWriteBack)(void *context,
                                       const void *name,
                                       size_t name_len,
                                       const void *value,
                                       size_t len);

// Sees what a cache does, as it happens. Each callback is optional.
typedef struct CellcityCacheObserver {
  void *context;
  // An entry is about to be evicted, and its bytes are still whole. This cannot fail, so it is no
  // place to write them back: use `cellcity_cache_insert_dirty`.
  void (*on_evict)(void *context, uint64_t key, const void *value, size_t len);
  // A value was hit, or offered to the cache.
  void (*on_request)(void *context, uint64_t key, size_t len);
} CellcityCacheObserver;

// Is shown a value that is about to leave.
typedef void (*CellcityOnLeave)(void *context,
                                uint64_t key,
                                const void *value,
                                size_t len,
                                CellcityCause cause);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// A status in words, such as "not-owned": the contract's code, where it has one. Never null.
const char *cellcity_status_name(int32_t status);

// Makes an empty, exact cache whose values lie in `memory`. `CELLCITY_CACHE_STATE_BYTES` sizes `state`.
//
// `policy` is a `CellcityPolicy`. Each value is aligned to `align`, a power of two, and so takes a
// multiple of it. The capacity is the aligned part of `memory`: all of it, if `align` is 1.
CellcityStatus cellcity_cache_create(void *state,
                                     size_t state_bytes,
                                     void *memory,
                                     size_t memory_bytes,
                                     uint32_t policy,
                                     size_t align,
                                     struct CellcityCache **cache);

// Like `cellcity_cache_create`, with all the options. Null gives the defaults.
CellcityStatus cellcity_cache_create_with(void *state,
                                          size_t state_bytes,
                                          void *memory,
                                          size_t memory_bytes,
                                          const struct CellcityCacheOptions *options,
                                          struct CellcityCache **cache);

// From now on no call copies more than `max_move` bytes: what cannot be moved is evicted out of turn.
// Eviction keeps `slack` bytes free. `cellcity_cache_set_bounded_for` chooses both.
CellcityStatus cellcity_cache_set_bounded(struct CellcityCache *cache,
                                          size_t slack,
                                          size_t max_move);

// Sets the bounded mode that we advise for this capacity, if the largest value has `largest` bytes.
CellcityStatus cellcity_cache_set_bounded_for(struct CellcityCache *cache, size_t largest);

// From now on nothing is evicted while the bytes fit. One call may copy the whole capacity, and
// `cellcity_cache_resize` twice that.
CellcityStatus cellcity_cache_set_exact(struct CellcityCache *cache);

// Evicts until the values fit `capacity`, and leaves the rest of the memory alone.
CellcityStatus cellcity_cache_set_capacity(struct CellcityCache *cache, size_t capacity);

// Reads the counters and measures.
CellcityStatus cellcity_cache_stats(const struct CellcityCache *cache,
                                    struct CellcityCacheStats *stats);

// Counts the evictions that the policy did not choose, of entries that were in the way. If there are
// many, raise `max_move` or the slack.
CellcityStatus cellcity_cache_out_of_turn_evictions(const struct CellcityCache *cache,
                                                    uint64_t *count);

// Zeroes the counters, and lowers the peak to the used bytes.
CellcityStatus cellcity_cache_reset_stats(struct CellcityCache *cache);

// The figures of the last call that ended in `_NEVER_FITS`, `_PINS_IN_THE_WAY` or `_OVER_MAX_MOVE`, or
// zeroes.
CellcityStatus cellcity_cache_last_refusal(const struct CellcityCache *cache,
                                           struct CellcityCacheRefusal *refusal);

// Recomputes the bookkeeping from the entries. No use of this API can make it fail.
CellcityStatus cellcity_cache_check(const struct CellcityCache *cache);

// Gives the value for `key`, to read or write, and its length. Both are optional. This counts as a
// use, and `_ABSENT` as a miss.
//
// The address of any value holds until the next call that stores, fills, reserves or resizes a value,
// or sets the capacity. That of a locked value holds until it is unlocked.
CellcityStatus cellcity_cache_get(struct CellcityCache *cache,
                                  uint64_t key,
                                  void **value,
                                  size_t *len);

// Like `cellcity_cache_get`, with the metadata and the deadline. `entry` is optional.
CellcityStatus cellcity_cache_get_entry(struct CellcityCache *cache,
                                        uint64_t key,
                                        struct CellcityCacheEntry *entry);

// Like `cellcity_cache_get`, without telling the policy, the counters or the observer.
CellcityStatus cellcity_cache_peek(const struct CellcityCache *cache,
                                   uint64_t key,
                                   const void **value,
                                   size_t *len);

// Gives the value for `key`; `value` is optional. On a miss it makes room for `len` bytes, which start
// as zeroes, and has `fill` write them in place.
//
// An entry of another length counts as a miss and is replaced, unless `cellcity_cache_resize` gave it
// that length. If `fill` returns false, what was evicted for it is gone, and the key's old value stays
// whenever both fit.
CellcityStatus cellcity_cache_get_or_insert(struct CellcityCache *cache,
                                            uint64_t key,
                                            size_t len,
                                            bool (*fill)(void *context,
                                                         uint64_t key,
                                                         void *value,
                                                         size_t len),
                                            void *context,
                                            void **value);

// Gives the entry for `key`, when its length is known only once it is made. `entry` is optional.
//
// On a miss, `fill` gets a draft of `max_len` zeroes. It writes them, lowers `len`, and may set `meta`
// and `deadline`. Setting one that the cache's options do not keep ends in `_FILL_FAILED`.
CellcityStatus cellcity_cache_get_or_fill(struct CellcityCache *cache,
                                          uint64_t key,
                                          size_t max_len,
                                          bool (*fill)(void *context,
                                                       uint64_t key,
                                                       struct CellcityCacheEntry *draft),
                                          void *context,
                                          struct CellcityCacheEntry *entry);

// Stores a copy of `value` in place of any that `key` had, and evicts as needed. Making room moves
// the cache's own bytes, so a `value` among them is an `_OVERLAP`.
CellcityStatus cellcity_cache_insert(struct CellcityCache *cache,
                                     uint64_t key,
                                     const void *value,
                                     size_t len);

// Changes an entry's length, evicting others as needed, and gives its value; `value` is optional.
// It keeps its first bytes, and gains zeroes.
CellcityStatus cellcity_cache_resize(struct CellcityCache *cache,
                                     uint64_t key,
                                     size_t len,
                                     void **value);

// Sets an entry's metadata. The cache's options must have `keep_meta`.
CellcityStatus cellcity_cache_set_meta(struct CellcityCache *cache,
                                       uint64_t key,
                                       const struct CellcityMeta *meta);

// Makes an entry expire when the options' clock reaches `time`. It then misses, and goes before any
// other is evicted, even if it is pinned.
CellcityStatus cellcity_cache_set_deadline(struct CellcityCache *cache,
                                           uint64_t key,
                                           uint64_t time);

// Shows `visit` each entry, from the oldest if the policy keeps a queue. This is no use of them.
CellcityStatus cellcity_cache_visit(const struct CellcityCache *cache,
                                    void (*visit)(void *context,
                                                  uint64_t key,
                                                  const void *value,
                                                  size_t len),
                                    void *context);

// Like `cellcity_cache_visit`, to write, and in no particular order.
CellcityStatus cellcity_cache_visit_mut(struct CellcityCache *cache,
                                        void (*visit)(void *context,
                                                      uint64_t key,
                                                      void *value,
                                                      size_t len),
                                        void *context);

// Like `cellcity_cache_insert`, for a value that must be written back. A dirty entry is never evicted,
// removed, cleared or expired, and only a newer dirty value replaces it. When one is in the way of a
// call, that returns `_DIRTY`: call `cellcity_cache_flush_blocker`, and try again.
CellcityStatus cellcity_cache_insert_dirty(struct CellcityCache *cache,
                                           uint64_t key,
                                           const void *value,
                                           size_t len);

// Makes an entry dirty, and gives its value to change. `value` and `len` are optional.
CellcityStatus cellcity_cache_mark_dirty(struct CellcityCache *cache,
                                         uint64_t key,
                                         void **value,
                                         size_t *len);

// Makes an entry clean, once you have written it yourself or to give its changes up.
CellcityStatus cellcity_cache_mark_clean(struct CellcityCache *cache, uint64_t key);

// Has `write` store each dirty entry, and makes it clean. The first that fails ends the call with
// `_WRITE_FAILED`. It stays dirty, as do those not yet reached.
CellcityStatus cellcity_cache_flush(struct CellcityCache *cache,
                                    CellcityWriteBack write,
                                    void *context);

// Like `cellcity_cache_flush`, for the one entry that was in the way of the last call to be refused room
// with `_DIRTY`.
CellcityStatus cellcity_cache_flush_blocker(struct CellcityCache *cache,
                                            CellcityWriteBack write,
                                            void *context);

// Keeps an entry until it has been unpinned as often. It may still move, expire or be invalidated.
CellcityStatus cellcity_cache_pin(struct CellcityCache *cache, uint64_t key);

// Undoes one `cellcity_cache_pin`.
CellcityStatus cellcity_cache_unpin(struct CellcityCache *cache, uint64_t key);

// Keeps a value's bytes at their address until it has been unlocked as often, as DMA needs. `value` and
// `len` are optional.
//
// A lock does not keep the key: an entry that is removed, cleared or replaced is absent at once, and
// its bytes are freed by the last unlock. A lock splits the memory, so that no value can span it.
CellcityStatus cellcity_cache_lock(struct CellcityCache *cache,
                                   uint64_t key,
                                   void **value,
                                   size_t *len);

// Undoes one `cellcity_cache_lock`. If the key was replaced and locked again, all its values stay until
// it has no lock left.
CellcityStatus cellcity_cache_unlock(struct CellcityCache *cache,
                                     uint64_t key);

// Undoes the `cellcity_cache_lock` that gave `value`.
CellcityStatus cellcity_cache_unlock_at(struct CellcityCache *cache,
                                        uint64_t key,
                                        const void *value);

// Keeps an entry from eviction until `cellcity_cache_release_holds`. It may still move. To use several
// values together, load and hold each of them, and then peek at them all.
CellcityStatus cellcity_cache_hold(struct CellcityCache *cache,
                                   uint64_t key);

// Ends every hold.
CellcityStatus cellcity_cache_release_holds(struct CellcityCache *cache);

// Like `cellcity_cache_create_with`. `CELLCITY_NAMED_CACHE_STATE_BYTES` sizes `state`.
//
// Each `cellcity_named_cache_` function does what its `cellcity_cache_` namesake does, for the `name_len`
// bytes at `name`. Those must lie outside the cache's memory.
CellcityStatus cellcity_named_cache_create(void *state,
                                           size_t state_bytes,
                                           void *memory,
                                           size_t memory_bytes,
                                           const struct CellcityCacheOptions *options,
                                           struct CellcityNamedCache **cache);

CellcityStatus cellcity_named_cache_set_bounded(struct CellcityNamedCache *cache,
                                                size_t slack,
                                                size_t max_move);

CellcityStatus cellcity_named_cache_get_entry(struct CellcityNamedCache *cache,
                                              const void *name,
                                              size_t name_len,
                                              struct CellcityCacheEntry *entry);

CellcityStatus cellcity_named_cache_get_or_fill(struct CellcityNamedCache *cache,
                                                const void *name,
                                                size_t name_len,
                                                size_t max_len,
                                                bool (*fill)(void *context,
                                                             struct CellcityCacheEntry *draft),
                                                void *context,
                                                struct CellcityCacheEntry *entry);

CellcityStatus cellcity_named_cache_insert(struct CellcityNamedCache *cache,
                                           const void *name,
                                           size_t name_len,
                                           const void *value,
                                           size_t len);

CellcityStatus cellcity_named_cache_set_deadline(struct CellcityNamedCache *cache,
                                                 const void *name,
                                                 size_t name_len,
                                                 uint64_t time);

CellcityStatus cellcity_named_cache_record(struct CellcityNamedCache *cache,
                                           CellcityWriteLine write,
                                           void *context);

CellcityStatus cellcity_named_cache_stats(const struct CellcityNamedCache *cache,
                                          struct CellcityCacheStats *stats);

CellcityStatus cellcity_named_cache_pin(struct CellcityNamedCache *cache,
                                        const void *name,
                                        size_t name_len);

CellcityStatus cellcity_named_cache_unpin(struct CellcityNamedCache *cache,
                                          const void *name,
                                          size_t name_len);

CellcityStatus cellcity_named_cache_lock(struct CellcityNamedCache *cache,
                                         const void *name,
                                         size_t name_len,
                                         void **value,
                                         size_t *len);

CellcityStatus cellcity_named_cache_unlock_at(struct CellcityNamedCache *cache,
                                              const void *name,
                                              size_t name_len,
                                              const void *value);

CellcityStatus cellcity_named_cache_reserve(struct CellcityNamedCache *cache,
                                            const void *name,
                                            size_t name_len,
                                            size_t max_len,
                                            struct CellcityCacheReservation *reservation);

CellcityStatus cellcity_named_cache_commit(struct CellcityNamedCache *cache,
                                           struct CellcityCacheReservation *reservation,
                                           size_t len);

CellcityStatus cellcity_named_cache_abort(struct CellcityNamedCache *cache,
                                          struct CellcityCacheReservation *reservation);

CellcityStatus cellcity_named_cache_insert_dirty(struct CellcityNamedCache *cache,
                                                 const void *name,
                                                 size_t name_len,
                                                 const void *value,
                                                 size_t len);

CellcityStatus cellcity_named_cache_flush(struct CellcityNamedCache *cache,
                                          CellcityNamedWriteBack write,
                                          void *context);

CellcityStatus cellcity_named_cache_flush_blocker(struct CellcityNamedCache *cache,
                                                  CellcityNamedWriteBack write,
                                                  void *context);

CellcityStatus cellcity_named_cache_remove(struct CellcityNamedCache *cache,
                                           const void *name,
                                           size_t name_len);

CellcityStatus cellcity_named_cache_invalidate(struct CellcityNamedCache *cache,
                                               const void *name,
                                               size_t name_len);

CellcityStatus cellcity_named_cache_clear(struct CellcityNamedCache *cache);

CellcityStatus cellcity_named_cache_invalidate_where(struct CellcityNamedCache *cache,
                                                     bool (*is_stale)(void *context,
                                                                      const void *name,
                                                                      size_t name_len),
                                                     void *context,
                                                     size_t *stayed);

// Reports to a copy of `observer` from now on. Null ends that.
CellcityStatus cellcity_cache_observe(struct CellcityCache *cache,
                                      const struct CellcityCacheObserver *observer);

// Shows `on_leave` every value that leaves from now on, and why. Null ends that.
CellcityStatus cellcity_cache_on_leave(struct CellcityCache *cache,
                                       CellcityOnLeave on_leave,
                                       void *context);

// Gives `write` one line for each call from now on. Capture them for `cellcity size`, which finds the
// cache to declare. Call it on an empty cache. Null ends it.
CellcityStatus cellcity_cache_record(struct CellcityCache *cache,
                                     CellcityWriteLine write,
                                     void *context);

// Removes an entry that is not pinned or dirty. It is absent at once. If it is locked or held, its
// bytes stay until their last release. A reservation for its key is cancelled.
CellcityStatus cellcity_cache_remove(struct CellcityCache *cache, uint64_t key);

// Like `cellcity_cache_remove`, for a value that is no longer true. It goes even if it is pinned.
CellcityStatus cellcity_cache_invalidate(struct CellcityCache *cache, uint64_t key);

// Removes the entry that the policy would evict next, and gives it. All three results are optional,
// and the value lasts until the next call.
CellcityStatus cellcity_cache_pop(struct CellcityCache *cache,
                                  uint64_t *key,
                                  const void **value,
                                  size_t *len);

// Removes every entry that is not pinned or dirty. `cellcity_cache_stats` then counts those that were
// kept. The counters carry on.
CellcityStatus cellcity_cache_clear(struct CellcityCache *cache);

// Removes every entry for which `keep` returns false, in one pass. `stayed` is optional, and counts
// those of them that are pinned or dirty. A reservation is shown as an empty value.
CellcityStatus cellcity_cache_retain(struct CellcityCache *cache,
                                     bool (*keep)(void *context,
                                                  uint64_t key,
                                                  const void *value,
                                                  size_t len),
                                     void *context,
                                     size_t *stayed);

// Invalidates every key for which `is_stale` returns true, in one pass. `stayed` is optional, and counts
// those of them that are dirty.
CellcityStatus cellcity_cache_invalidate_where(struct CellcityCache *cache,
                                               bool (*is_stale)(void *context, uint64_t key),
                                               void *context,
                                               size_t *stayed);

// Makes room for up to `max_len` bytes. No look-up finds them until they are committed, and other calls
// may be made meanwhile. Every reservation must be committed or aborted.
//
// Any value that `key` has stays until then, if both fit. Another reservation or fill of the key gets
// `_ON_ITS_WAY`. If the key is written or removed meanwhile, the commit gets `_CANCELLED`.
CellcityStatus cellcity_cache_reserve(struct CellcityCache *cache,
                                      uint64_t key,
                                      size_t max_len,
                                      struct CellcityCacheReservation *reservation);

// Makes an entry of a reservation's first `len` bytes. The reservation ends even if this fails.
CellcityStatus cellcity_cache_commit(struct CellcityCache *cache,
                                     struct CellcityCacheReservation *reservation,
                                     size_t len);

// Frees a reservation's room. One that has already ended is left as it is.
CellcityStatus cellcity_cache_abort(struct CellcityCache *cache,
                                    struct CellcityCacheReservation *reservation);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* CELLCITY_CACHE_H */
