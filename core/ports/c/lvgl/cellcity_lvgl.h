// Keeps LVGL 9's glyphs and decoded images in a cellcity cache. Build both .c files with your LVGL.
//
// Fonts and decoders may share one cache. Make it with an alignment of at least 8, and at least
// LV_DRAW_BUF_ALIGN. Like the cache, this glue takes no mutex, so it suits one drawing thread.

#ifndef CELLCITY_LVGL_H
#define CELLCITY_LVGL_H

#include "cellcity_cache.h"
#include "lvgl.h"

#ifdef __cplusplus
extern "C" {
#endif

// A font that takes each bitmap from another font only once. Give `&wrapper.font` to LVGL.
typedef struct CellcityLvFont {
  lv_font_t font;
  const lv_font_t *source;
  CellcityCache *cache;
  uint16_t id;
} CellcityLvFont;

// `id` tells this font from the others in the cache. Metrics and fallback fonts are not cached.
void cellcity_lv_font_init(CellcityLvFont *wrapper, const lv_font_t *source, CellcityCache *cache, uint16_t id);

// Drops the font's glyphs. Call it when the source changes its size or goes away.
void cellcity_lv_font_invalidate(const CellcityLvFont *wrapper);

// A decoder that has another decode each image only once.
typedef struct CellcityLvDecoder {
  lv_image_decoder_t *source;
  CellcityCache *cache;
} CellcityLvDecoder;

// Puts `wrapper` before the decoder of this name, such as "LODEPNG". It returns false if there is none.
// An image that does not fit the cache is decoded as before.
bool cellcity_lv_decoder_init(CellcityLvDecoder *wrapper, const char *name, CellcityCache *cache);

// Drops an image whose file or data has changed, or whose descriptor is about to be freed. One that is
// being drawn stays whole until LVGL closes it.
void cellcity_lv_image_invalidate(const CellcityLvDecoder *wrapper, const void *src);

#ifdef __cplusplus
}
#endif

#endif
