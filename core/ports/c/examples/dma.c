// DMA into and out of a cache. `start_transfer` and `wait_for_transfer` stand in for a real controller.

#include <stdio.h>
#include <string.h>

#include "cellcity_cache.h"

// A line of the processor's data cache: 32 bytes on a Cortex-M7. Each value then has whole lines to itself,
// so cleaning or invalidating them touches no other value.
enum { LINE_BYTES = 32, SECTOR_BYTES = 512 };

static uint8_t memory[4 * SECTOR_BYTES + LINE_BYTES - 1], state[CELLCITY_CACHE_STATE_BYTES(8)];

static struct {
  volatile uint8_t *to;
  const volatile uint8_t *from;
  size_t len;
} controller;

static void start_transfer(void *to, const void *from, size_t len) {
  // With a data cache, first clean both ranges, as SCB_CleanDCache_by_Addr does. That includes the target,
  // which the cache has just zeroed.
  __sync_synchronize();  // Earlier writes must reach memory before the controller starts.
  controller.to = to, controller.from = from, controller.len = len;
}

static void wait_for_transfer(void) {
  for (size_t i = 0; i < controller.len; i++) controller.to[i] = controller.from[i];
  __sync_synchronize();  // No later read may be made before the transfer has ended.
  // With a data cache, now invalidate the target, as SCB_InvalidateDCache_by_Addr does.
}

// Other work goes on during a transfer, and may move or evict every value that is not reserved or locked.
static void other_work(CellcityCache *cache) {
  static const uint8_t filler[300];
  for (uint64_t key = 100; key < 120; key++) cellcity_cache_insert(cache, key, filler, 15 * (key - 100));
}

int main(void) {
  static uint8_t card[SECTOR_BYTES], speaker[SECTOR_BYTES];
  for (size_t i = 0; i < sizeof card; i++) card[i] = (uint8_t)(i * 7);
  CellcityCache *cache;
  if (cellcity_cache_create(state, sizeof state, memory, sizeof memory, CELLCITY_POLICY_LRU, LINE_BYTES, &cache))
    return 1;

  // In: a reservation keeps its address, and nobody can read it before the commit.
  CellcityCacheReservation sector;
  if (cellcity_cache_reserve(cache, 1, SECTOR_BYTES, &sector)) return 1;
  start_transfer(sector.value, card, sector.max_len);
  other_work(cache);
  wait_for_transfer();
  if (cellcity_cache_commit(cache, &sector, SECTOR_BYTES)) return 1;

  // Out: a lock keeps the bytes where they are, even if the key goes.
  void *sound;
  size_t len;
  if (cellcity_cache_lock(cache, 1, &sound, &len)) return 1;
  start_transfer(speaker, sound, len);
  cellcity_cache_clear(cache);
  other_work(cache);
  wait_for_transfer();
  if (cellcity_cache_unlock_at(cache, 1, sound)) return 1;

  bool is_right = memcmp(speaker, card, sizeof card) == 0 && (uintptr_t)sound % LINE_BYTES == 0;
  puts(is_right ? "The sector came through whole." : "The sector was damaged.");
  return !is_right;
}
