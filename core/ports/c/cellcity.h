// The CELL CITY worker and its link, an arena, and the cache.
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

#ifndef CELLCITY_H
#define CELLCITY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cellcity_cache.h"

#define CELLCITY_MAX_(a, b) ((a) > (b) ? (a) : (b))

// The bytes of state for a worker that owns up to `chunks` chunks, at most 32,767.
#define CELLCITY_STATE_BYTES(chunks) (CELLCITY_BY_WIDTH_(208, 240) + 48 * (chunks))

// For a streamed init, of which the worker will own up to `chunks` chunks.
#define CELLCITY_INIT_STREAM_STATE_BYTES(chunks) (CELLCITY_BY_WIDTH_(72, 80) + 45 * (chunks))

// For a link that takes up to `chunks` owned chunks, and tables of up to `buildings`.
#define CELLCITY_LINK_STATE_BYTES(chunks, buildings) \
  (CELLCITY_BY_WIDTH_(448, 512) + CELLCITY_MAX_((330 + 45 * (chunks)), (20 + 20 * (buildings))))

// For an arena of up to `blocks` blocks, at most 65,535.
#define CELLCITY_ARENA_STATE_BYTES(blocks) (CELLCITY_BY_WIDTH_(56, 80) + 12 * (blocks))

// What a job did.
enum CellcityOutcome
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // No update: the chunk is hidden, too far, or flagged unavailable.
  CELLCITY_OUTCOME_SKIPPED = 0,
  // No update: its table is not cached, and should be sent.
  CELLCITY_OUTCOME_MISSED = 1,
  // Bands from the table alone.
  CELLCITY_OUTCOME_ANALYTIC = 2,
  // Bands from the stored windows.
  CELLCITY_OUTCOME_DETAILED = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum CellcityOutcome CellcityOutcome;
#else
typedef uint8_t CellcityOutcome;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// One step of a worker's cache. Later releases may add kinds.
enum CellcityEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The arena granted `bytes` for `part`, on top of all the other blocks.
  CELLCITY_EVENT_KIND_ADMITTED = 0,
  // The arena refused `bytes` for `part`, with `free_bytes` free. With no part, it was to shrink.
  CELLCITY_EVENT_KIND_REFUSED = 1,
  // The worker gave up `bytes` for `part`: a fallback for detail, an unavailable flag for a table.
  CELLCITY_EVENT_KIND_DECLINED = 2,
  // Chunk `id` was dropped to make room, which freed `bytes`.
  CELLCITY_EVENT_KIND_EVICTED = 3,
  // Chunk `id` was dropped because its table came again. This is no eviction.
  CELLCITY_EVENT_KIND_REPLACED = 4,
  // The detail of the distant chunk `id` was dropped. This is no eviction.
  CELLCITY_EVENT_KIND_RELEASED = 5,
  // `bytes` slid down from the offset `from` to `to`.
  CELLCITY_EVENT_KIND_MOVED = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum CellcityEventKind CellcityEventKind;
#else
typedef uint8_t CellcityEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a block of a worker's arena holds. A table or detail is that of chunk `id`.
enum CellcityPart
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CELLCITY_PART_NONE = 0,
  CELLCITY_PART_METADATA = 1,
  CELLCITY_PART_TABLE = 2,
  CELLCITY_PART_DETAIL = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum CellcityPart CellcityPart;
#else
typedef uint8_t CellcityPart;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Blocks of any length with no headers, padding or holes, so a request fails exactly when it exceeds
// the free bytes. They are reached by handle, and slide down when one below them is freed.
typedef struct CellcityArena CellcityArena;

// An `init` under way, for firmware that cannot hold a whole city's list.
typedef struct CellcityInitStream CellcityInitStream;

// Serves a worker to the `cellcity` command over a byte stream. It does no I/O, and never waits.
typedef struct CellcityLink CellcityLink;

// A worker. It lies in the state given to `cellcity_create`, and needs no freeing.
typedef struct CellcityWorker CellcityWorker;

// An arena's measures, in bytes.
typedef struct CellcityArenaUsage {
  size_t size;
  // The largest request that would succeed now.
  size_t free_bytes;
  // Where the highest block ends.
  size_t high_water;
  // The highest that has been.
  size_t peak;
} CellcityArenaUsage;

// What firmware may add to a link. Each callback is optional.
typedef struct CellcityLinkHooks {
  void *context;
  // The rate of `lap_ticks`, or 0 without a clock.
  uint32_t clock_hz;
  // The ticks since this was last called, for `us` and `--measure`.
  uint32_t (*lap_ticks)(void *context);
  // The worker may touch only this many bytes of its memory until the next call: for an MPU.
  void (*guard)(void *context, uint32_t arena_bytes);
  // The deepest that the stack has been, for `--measure`.
  uint32_t (*stack_bytes)(void *context);
} CellcityLinkHooks;

// Everything in an `init` but the chunks.
typedef struct CellcityConfig {
  // The worker owns the chunks whose id leaves this remainder.
  uint32_t id;
  // How many workers share the city: usually 6.
  uint32_t worker_count;
  // The length of the arena, in bytes.
  uint32_t capacity;
  // Whether a capacity that is no preset is allowed.
  bool any_capacity;
  // Usually 3.1.
  double floor_height_m;
} CellcityConfig;

// One cell of the city, in metres: x east, y up, z south. Its id is its position in the city's list.
typedef struct CellcityChunk {
  float centre_x;
  float centre_z;
  float x_min;
  float x_max;
  float y_min;
  float y_max;
  float z_min;
  float z_max;
  uint32_t first_building;
  uint32_t building_count;
} CellcityChunk;

// The camera for one batch.
typedef struct CellcityView {
  // From 0 to 1e12 seconds.
  double time_s;
  // a, b, c, d for each plane. A point is outside it where a*x + b*y + c*z + d < 0.
  float planes[6][4];
  double camera_x;
  double camera_z;
} CellcityView;

// The result of one job.
typedef struct CellcityJobResult {
  uint32_t id;
  // From the camera to the chunk's centre, floored and saturated.
  int32_t distance_m;
  // Where its bands begin among those of the batch, or -1.
  int32_t bands_offset;
  bool visible;
  CellcityOutcome outcome;
} CellcityJobResult;

// Takes a batch's output as it is made. Each callback is optional.
typedef struct CellcitySink {
  void *context;
  // The next bands: four bytes a building, bottom first. One job's may come in several pieces.
  void (*bands)(void *context, const uint8_t *bands, size_t len);
  // Ends a job, after its bands.
  void (*result)(void *context, const struct CellcityJobResult *result);
} CellcitySink;

// The contract's counters. `ls` and `peak` come from the price list, and the `arena_` fields from
// the arena's own blocks.
typedef struct CellcityTelemetry {
  uint64_t evict;
  uint64_t dma_in;
  uint64_t fallbacks;
  uint32_t id;
  uint32_t capacity;
  uint32_t ls;
  uint32_t cache_bytes;
  uint32_t metadata_bytes;
  uint32_t peak;
  uint32_t unavailable;
  uint32_t arena_size;
  uint32_t arena_high_water;
  uint32_t arena_peak;
} CellcityTelemetry;

// One cached chunk.
typedef struct CellcityEntry {
  uint32_t id;
  // Its table, and its detail if it has any.
  uint32_t bytes;
  // When it was last used. The lowest is the next victim.
  uint64_t serial;
  bool detailed;
} CellcityEntry;

// What was wrong with a rejected command.
typedef struct CellcityRejection {
  // The field's name in the contract, such as "chunkId". Empty if nothing has been rejected.
  char field[16];
  // The offending value, or an array's length.
  double value;
  // The position in the array, or for a chunk's field the chunk's id. Otherwise -1.
  int64_t index;
  // The limit that the value broke, for the codes that have one. Otherwise 0.
  uint32_t limit;
} CellcityRejection;

// The fields that its kind does not mention are 0.
typedef struct CellcityEvent {
  CellcityEventKind kind;
  CellcityPart part;
  uint32_t id;
  uint32_t bytes;
  uint32_t free_bytes;
  uint32_t from;
  uint32_t to;
} CellcityEvent;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Makes an empty arena of `memory`. `CELLCITY_ARENA_STATE_BYTES` sizes `state`.
CellcityStatus cellcity_arena_create(void *state,
                                     size_t state_bytes,
                                     void *memory,
                                     size_t memory_bytes,
                                     struct CellcityArena **arena);

// Makes a block of exactly `len` bytes, which holds whatever the memory held there. Its handle is
// never 0, and never comes again.
CellcityStatus cellcity_arena_alloc(struct CellcityArena *arena, size_t len, uint64_t *handle);

// Gives a block's bytes, which have no alignment, and their number. Both are optional. The address
// holds until the next `_alloc`, `_free` or `_compact`.
CellcityStatus cellcity_arena_get(struct CellcityArena *arena,
                                  uint64_t handle,
                                  void **bytes,
                                  size_t *len);

// Frees a block, and slides those above it down.
CellcityStatus cellcity_arena_free(struct CellcityArena *arena, uint64_t handle);

// Frees a block, but leaves its hole to the next `_alloc`, `_free` or `_compact`, which closes all
// holes in one pass.
CellcityStatus cellcity_arena_discard(struct CellcityArena *arena, uint64_t handle);

// Closes every hole.
CellcityStatus cellcity_arena_compact(struct CellcityArena *arena);

// Keeps a block from being freed. It still slides.
CellcityStatus cellcity_arena_pin(struct CellcityArena *arena, uint64_t handle);

// Undoes `cellcity_arena_pin`, however often that was called.
CellcityStatus cellcity_arena_unpin(struct CellcityArena *arena, uint64_t handle);

// Reads the measures.
CellcityStatus cellcity_arena_usage(const struct CellcityArena *arena,
                                    struct CellcityArenaUsage *usage);

// Recomputes the totals from the blocks. No use of this API can make it fail.
CellcityStatus cellcity_arena_check(const struct CellcityArena *arena);

// Makes a link to `worker`, in a `state` that `CELLCITY_LINK_STATE_BYTES` sizes. `hooks` is optional,
// and is copied. Give the worker no commands of your own while a host is using it.
CellcityStatus cellcity_link_create(void *state,
                                    size_t state_bytes,
                                    struct CellcityWorker *worker,
                                    const struct CellcityLinkHooks *hooks,
                                    struct CellcityLink **link);

// Takes bytes from the host up to the end of a request, and no more until that is answered.
// `taken` is optional: offer the rest again later, or drop them, as only a host that is connecting
// sends early.
//
// It never runs the worker, so an interrupt may call it, if that is masked during the link's other
// calls.
CellcityStatus cellcity_link_feed(struct CellcityLink *link,
                                  const uint8_t *bytes,
                                  size_t len,
                                  size_t *taken);

// Gives the bytes to send next, or a `len` of 0. The same come again until they are consumed, and
// only then does it run the worker: for one command at most, and of a batch for one job.
CellcityStatus cellcity_link_poll(struct CellcityLink *link, const uint8_t **bytes, size_t *len);

// Marks the first `count` of the bytes that `cellcity_link_poll` gave as sent.
CellcityStatus cellcity_link_consume(struct CellcityLink *link, size_t count);

// Makes a worker that waits for `cellcity_init`. Its arena is the first `capacity` bytes of `memory`.
// All else that it keeps lies in `state`, which `CELLCITY_STATE_BYTES` sizes.
CellcityStatus cellcity_create(void *state,
                               size_t state_bytes,
                               void *memory,
                               size_t memory_bytes,
                               struct CellcityWorker **worker);

// Takes the worker's share of the whole city, and clears all state and counters.
CellcityStatus cellcity_init(struct CellcityWorker *worker,
                             const struct CellcityConfig *config,
                             const struct CellcityChunk *chunks,
                             size_t chunk_count);

// Caches a chunk's table, evicting as needed. For each building, `floats` holds x, z, height and
// radius, and `bytes` holds usage, seed and two spare bytes.
//
// `admitted` is optional. It is set to false if the table can never fit.
CellcityStatus cellcity_table(struct CellcityWorker *worker,
                              uint32_t chunk_id,
                              const float *floats,
                              const uint8_t *bytes,
                              size_t building_count,
                              bool *admitted);

// Changes the capacity: evicts until the cache fits, clears the unavailable flags and resets the peak.
CellcityStatus cellcity_configure(struct CellcityWorker *worker,
                                  uint32_t capacity,
                                  bool any_capacity);

// Lights the chunks whose ids are in `jobs`, in that order. A rejected batch gives `sink` nothing.
CellcityStatus cellcity_jobs(struct CellcityWorker *worker,
                             const struct CellcityView *view,
                             const uint32_t *jobs,
                             size_t job_count,
                             const struct CellcitySink *sink);

// Reads the counters, and shows `visit` each entry by ascending id. Both are optional.
CellcityStatus cellcity_inspect(struct CellcityWorker *worker,
                                struct CellcityTelemetry *telemetry,
                                void (*visit)(void *context, const struct CellcityEntry *entry),
                                void *context);

// The field and value of the last command that the worker rejected.
CellcityStatus cellcity_last_rejection(const struct CellcityWorker *worker,
                                       struct CellcityRejection *rejection);

// Shows `observe` each step of the worker's cache from now on, as it happens. Null ends that.
CellcityStatus cellcity_observe(struct CellcityWorker *worker,
                                void (*observe)(void *context, const struct CellcityEvent *event),
                                void *context);

// Begins a city. `state`, which `CELLCITY_INIT_STREAM_STATE_BYTES` sizes, stages the chunks that
// the worker will own. No worker is touched until `cellcity_init_from`, which reports any fault in
// the config or a chunk. So a stream may be abandoned at any point.
CellcityStatus cellcity_init_stream_create(void *state,
                                           size_t state_bytes,
                                           const struct CellcityConfig *config,
                                           struct CellcityInitStream **stream);

// Takes the city's next chunks, whoever is to own them.
CellcityStatus cellcity_init_stream_push(struct CellcityInitStream *stream,
                                         const struct CellcityChunk *chunks,
                                         size_t chunk_count);

// Like `cellcity_init`, for the city that was pushed. The stream's state is then free for other use.
CellcityStatus cellcity_init_from(struct CellcityWorker *worker,
                                  const struct CellcityInitStream *stream);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* CELLCITY_H */
