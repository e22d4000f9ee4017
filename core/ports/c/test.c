// Every function and error code of the C library, on the contract's admission fixture.

#undef NDEBUG
#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cellcity.h"

#define EXPECT(name, call) assert(strcmp(cellcity_status_name(call), name) == 0)
enum { BUILDINGS = 6, CAPACITY = 64 * 1024, CANARY = 0xA5 };

static const CellcityConfig config = {.worker_count = 1, .capacity = CAPACITY, .floor_height_m = 3.1};
static const CellcityChunk pair[] = {{.building_count = BUILDINGS},
                                     {.centre_x = 30, .building_count = BUILDINGS}};
static uint8_t memory[CAPACITY], state[CELLCITY_STATE_BYTES(2)], tenants[4 * BUILDINGS];
static float shapes[4 * BUILDINGS];

typedef struct {
  size_t band_bytes, calls;
  CellcityJobResult result;
  CellcityEntry entry;
} Seen;

static void on_bands(void *seen, const uint8_t *bands, size_t len) {
  assert(bands[0] > 0);
  ((Seen *)seen)->band_bytes += len;
}

static void on_result(void *seen, const CellcityJobResult *result) {
  ((Seen *)seen)->result = *result;
  ((Seen *)seen)->calls++;
}

static void on_entry(void *seen, const CellcityEntry *entry) {
  ((Seen *)seen)->entry = *entry;
  ((Seen *)seen)->calls++;
}

static CellcityWorker *loaded(void) {
  CellcityWorker *worker;
  EXPECT("ok", cellcity_create(state, sizeof state, memory, sizeof memory, &worker));
  EXPECT("not-initialised", cellcity_inspect(worker, NULL, NULL, NULL));
  EXPECT("ok", cellcity_init(worker, &config, pair, 2));
  for (uint32_t id = 0; id < 2; id++) {
    bool admitted = false;
    EXPECT("ok", cellcity_table(worker, id, shapes, tenants, BUILDINGS, &admitted));
    assert(admitted);
  }
  return worker;
}

static void the_second_request_evicts_the_first(void) {
  CellcityWorker *worker = loaded();
  Seen seen = {0};
  CellcitySink sink = {&seen, on_bands, on_result};
  CellcityView view = {.time_s = 1};
  EXPECT("ok", cellcity_jobs(worker, &view, (uint32_t[]){0, 1}, 2, &sink));
  assert(seen.calls == 2 && seen.band_bytes == 48 && seen.result.bands_offset == 24);
  assert(seen.result.id == 1 && seen.result.visible && seen.result.distance_m == 30);
  assert(seen.result.outcome == CELLCITY_OUTCOME_DETAILED);

  CellcityTelemetry now;
  EXPECT("ok", cellcity_inspect(worker, &now, on_entry, &seen));
  assert(seen.calls == 3 && seen.entry.id == 1 && seen.entry.bytes == 34752);
  assert(seen.entry.detailed && seen.entry.serial == 4);
  assert(now.ls == 34842 && now.arena_high_water == 34842 && now.cache_bytes == 34752);
  assert(now.peak == 34962 && now.arena_peak == 34962 && now.metadata_bytes == 90);
  assert(now.evict == 1 && now.dma_in == 344 && now.capacity == CAPACITY);

  EXPECT("ok", cellcity_jobs(worker, &view, (uint32_t[]){0}, 1, &sink));
  assert(seen.result.outcome == CELLCITY_OUTCOME_MISSED && seen.result.bands_offset == -1);

  EXPECT("ok", cellcity_configure(worker, 8192, false));
  EXPECT("ok", cellcity_table(worker, 0, shapes, tenants, BUILDINGS, NULL));
  EXPECT("ok", cellcity_jobs(worker, &view, (uint32_t[]){0}, 1, &sink));
  assert(seen.result.outcome == CELLCITY_OUTCOME_ANALYTIC);

  bool admitted = true;
  EXPECT("ok", cellcity_configure(worker, 100, true));
  EXPECT("ok", cellcity_table(worker, 0, shapes, tenants, BUILDINGS, &admitted));
  EXPECT("ok", cellcity_jobs(worker, &view, (uint32_t[]){0}, 1, &(CellcitySink){0}));
  EXPECT("ok", cellcity_inspect(worker, &now, NULL, NULL));
  assert(!admitted && now.unavailable == 1 && now.fallbacks == 1 && now.arena_size == 100);
}

static void each_error_has_its_code_and_changes_nothing(void) {
  CellcityWorker *worker = loaded(), *other;
  CellcityTelemetry before, after;
  CellcityView view = {0};
  CellcitySink sink = {0};
  EXPECT("ok", cellcity_inspect(worker, &before, NULL, NULL));

  EXPECT("null-pointer", cellcity_create(NULL, sizeof state, memory, 1, &other));
  EXPECT("null-pointer", cellcity_create(state, sizeof state, NULL, 1, &other));
  EXPECT("null-pointer", cellcity_create(state, sizeof state, memory, 1, NULL));
  EXPECT("state-too-small", cellcity_create(state, sizeof state - 1, memory, CAPACITY, &other));
  EXPECT("null-pointer", cellcity_init(worker, NULL, pair, 2));
  EXPECT("null-pointer", cellcity_init(worker, &config, NULL, 2));
  EXPECT("null-pointer", cellcity_configure(NULL, 8192, false));
  EXPECT("null-pointer", cellcity_jobs(worker, &view, NULL, 0, NULL));
  EXPECT("inverted-bounds", cellcity_init(worker, &config, &(CellcityChunk){.y_min = 1}, 1));
  EXPECT("not-preset", cellcity_configure(worker, 100, false));
  EXPECT("below-metadata", cellcity_configure(worker, 89, true));
  EXPECT("above-memory", cellcity_configure(worker, CAPACITY + 1, true));
  EXPECT("wrong-length", cellcity_table(worker, 0, shapes, tenants, BUILDINGS - 1, NULL));
  EXPECT("too-long", cellcity_table(worker, 0, shapes, tenants, SIZE_MAX, NULL));
  EXPECT("out-of-range", cellcity_jobs(worker, &(CellcityView){.time_s = -1}, NULL, 0, &sink));
  EXPECT("not-finite", cellcity_jobs(worker, &(CellcityView){.camera_x = NAN}, NULL, 0, &sink));
  EXPECT("duplicate-job", cellcity_jobs(worker, &view, (uint32_t[]){1, 1}, 2, &sink));
  EXPECT("unknown-chunk", cellcity_jobs(worker, &view, (uint32_t[]){0, 7}, 2, &sink));
  EXPECT("unknown", -1);

  CellcityRejection why;
  EXPECT("ok", cellcity_last_rejection(worker, &why));
  assert(strcmp(why.field, "jobs") == 0 && why.index == 1 && why.value == 7 && why.limit == 2);
  EXPECT("ok", cellcity_inspect(worker, &after, NULL, NULL));
  assert(memcmp(&before, &after, sizeof before) == 0);
  assert(memory[41] == 0 && memory[40] == BUILDINGS);

  CellcityConfig half = config;
  half.worker_count = 2;
  EXPECT("ok", cellcity_init(worker, &half, pair, 2));
  EXPECT("not-owned", cellcity_table(worker, 1, shapes, tenants, BUILDINGS, NULL));
}

static void state_of_any_size_and_alignment_keeps_within_its_bytes(void) {
  static CellcityChunk city[8193];
  static uint8_t large[45 * 8193], block[CELLCITY_STATE_BYTES(8192) + 16];
  CellcityConfig roomy = config;
  roomy.capacity = sizeof large;
  roomy.any_capacity = true;
  for (size_t slots = 16, shift = 0; slots <= 8192; slots *= 2, shift++) {
    size_t bytes = CELLCITY_STATE_BYTES(slots / 2 + 1);
    CellcityWorker *worker;
    memset(block, CANARY, sizeof block);
    EXPECT("ok", cellcity_create(block + shift, bytes, large, sizeof large, &worker));
    EXPECT("too-many-chunks", cellcity_init(worker, &roomy, city, slots + 1));
    EXPECT("ok", cellcity_init(worker, &roomy, city, slots));
    EXPECT("ok", cellcity_table(worker, slots - 1, NULL, NULL, 0, NULL));
    for (size_t i = 0; i < sizeof block; i++)
      assert((i >= shift && i < shift + bytes) || block[i] == CANARY);
  }
}

int main(void) {
  for (int i = 0; i < BUILDINGS; i++) {
    shapes[4 * i + 2] = 248; // 80 floors
    shapes[4 * i + 3] = 33;  // 72 columns
  }
  the_second_request_evicts_the_first();
  each_error_has_its_code_and_changes_nothing();
  state_of_any_size_and_alignment_keeps_within_its_bytes();
}
