// The start of a program that plays `requests` through each declaration that is appended to it.

#include <inttypes.h>
#include <stdio.h>

#include "cellcity_cache.h"

#define COUNT (sizeof requests / sizeof *requests)

static bool fill(void *context, uint64_t key, void *value, size_t len) { return true; }
static bool fill_named(void *context, CellcityCacheEntry *draft) { return true; }

static void print(size_t ram_bytes, CellcityCacheStats stats) {
  printf("%zu %" PRIu64 " %" PRIu64 "\n", ram_bytes, stats.misses, stats.moved_bytes);
}

static void play(CellcityCache *cache, size_t ram_bytes) {
  CellcityCacheStats stats;
  for (size_t i = 0; i < COUNT; i++)
    cellcity_cache_get_or_insert(cache, requests[i][0], requests[i][1], fill, NULL, NULL);
  cellcity_cache_stats(cache, &stats);
  print(ram_bytes, stats);
}

static void play_named(CellcityNamedCache *cache, size_t ram_bytes) {
  CellcityCacheStats stats;
  for (size_t i = 0; i < COUNT; i++) {
    char name[16];
    size_t first = 0, name_len = sprintf(name, "/%u", requests[i][0]);
    while (requests[first][0] != requests[i][0]) first++;
    cellcity_named_cache_get_or_fill(cache, name, name_len, requests[first][1], fill_named, NULL, NULL);
  }
  cellcity_named_cache_stats(cache, &stats);
  print(ram_bytes, stats);
}

int main(void) {
