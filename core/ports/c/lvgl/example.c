// Puts a font and the PNG decoder behind one cache. Call this once, after `lv_init`.

#include "cellcity_lvgl.h"

const lv_font_t *cache_font_and_images(const lv_font_t *source) {
  static uint8_t memory[96 * 1024], state[CELLCITY_CACHE_STATE_BYTES(160) + CELLCITY_ADAPTIVE_BYTES(160)];
  static CellcityLvFont font;
  static CellcityLvDecoder decoder;
  CellcityCache *cache;

  size_t align = LV_MAX(8, LV_DRAW_BUF_ALIGN);
  if (cellcity_cache_create(state, sizeof state, memory, sizeof memory, CELLCITY_POLICY_ADAPTIVE, align, &cache) ||
      !cellcity_lv_decoder_init(&decoder, "LODEPNG", cache))
    return NULL;
  cellcity_lv_font_init(&font, source, cache, 1);
  return &font.font;
}
