// The CELL CITY worker. Generated from core/ports/c/src by cbindgen: do not edit.
//
// The library allocates nothing and has no global state. A command that returns anything but
// CELLCITY_STATUS_OK has changed nothing. A pointer may be null where its count is 0, or where it
// is said to be optional. One worker serves one thread at a time, and is not to be called from its
// own callbacks.

#ifndef CELLCITY_H
#define CELLCITY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The bytes of state for a worker that owns up to `chunks` chunks, at most 8192.
// Slots come in powers of two, from 16.
#define CELLCITY_STATE_BYTES(chunks) \
  (512 + 48 * ((chunks) <= 16 ? 16 : (chunks) <= 32 ? 32 : (chunks) <= 64 ? 64 : \
               (chunks) <= 128 ? 128 : (chunks) <= 256 ? 256 : (chunks) <= 512 ? 512 : \
               (chunks) <= 1024 ? 1024 : (chunks) <= 2048 ? 2048 : (chunks) <= 4096 ? 4096 : 8192))

// How a call ended. The values are stable, and later releases may add more.
enum CellcityStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CELLCITY_STATUS_OK = 0,
  // A pointer that the call needs is null.
  CELLCITY_STATUS_NULL_POINTER = 1,
  // The state is smaller than `CELLCITY_STATE_BYTES(1)`.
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
  // An array is longer than the worker can count.
  CELLCITY_STATUS_TOO_LONG = 15,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum CellcityStatus CellcityStatus;
#else
typedef int32_t CellcityStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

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

// A worker. It lies in the state given to `cellcity_create`, and needs no freeing.
typedef struct CellcityWorker CellcityWorker;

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

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Makes a worker that waits for `cellcity_init`. Its arena is the first `capacity` bytes of
// `memory`; all else that it keeps lies in `state`, which `CELLCITY_STATE_BYTES` sizes.
//
// Neither needs any alignment or contents, and `memory` is cleared. They must not overlap, and must stay in place and
// untouched for as long as the worker is used.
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

// A status in words, such as "not-owned": the contract's code, where it has one. Never null.
const char *cellcity_status_name(int32_t status);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* CELLCITY_H */
