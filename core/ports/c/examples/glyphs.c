// A glyph cache in 16 KiB, all told. The text and the font are synthetic.

#include <stdio.h>
#include <string.h>

#include "cellcity_cache.h"

static uint8_t memory[13056], state[CELLCITY_CACHE_STATE_BYTES(68) + CELLCITY_ADAPTIVE_BYTES(68)];

static size_t glyph_bytes(uint32_t letter) { return 32 + letter * 7919 % 320; }

// Your font's decoder goes here.
static bool rasterise(void *font, uint64_t letter, void *bitmap, size_t len) {
  (void)font;
  for (size_t i = 0; i < len; i++) ((uint8_t *)bitmap)[i] = (uint8_t)(letter + i);
  return true;
}

// Low letters are the most common.
static uint32_t next_letter(void) {
  static uint32_t seed = 1;
  seed = seed * 1664525 + 1013904223;
  return (seed >> 12) % (2u << (seed >> 28) % 11);
}

int main(void) {
  CellcityCache *glyphs;
  if (cellcity_cache_create(state, sizeof state, memory, sizeof memory, CELLCITY_POLICY_ADAPTIVE, 1, &glyphs))
    return 1;
  cellcity_cache_set_bounded_for(glyphs, 352);  // The largest glyph.

  for (int i = 0; i < 20000; i++) {
    uint32_t letter = next_letter();
    size_t len = glyph_bytes(letter);
    void *bitmap;
    // A miss evicts as needed, and then decodes straight into place.
    if (cellcity_cache_get_or_insert(glyphs, letter, len, rasterise, NULL, &bitmap)) return 1;

    uint8_t fresh[352];
    rasterise(NULL, letter, fresh, len);
    if (memcmp(bitmap, fresh, len) != 0) return 1;
  }

  CellcityCacheStats stats;
  cellcity_cache_stats(glyphs, &stats);
  printf("%lu hits, %lu misses, %lu bytes moved, at most %lu in a call\n", (unsigned long)stats.hits,
         (unsigned long)stats.misses, (unsigned long)stats.moved_bytes, (unsigned long)stats.worst_move_bytes);
  return 0;
}
