// A glyph is copied from the cache into the draw buffer that LVGL lends. So LVGL never holds a pointer into
// the cache, which may slide, and there is nothing for it to release.

#include "cellcity_lvgl.h"

typedef struct {
  const lv_font_t *source;
  const lv_font_glyph_dsc_t *glyph;
  lv_draw_buf_t *scratch;
} Request;

static const CellcityLvFont *wrapper_of(const lv_font_t *font) { return font->dsc; }

static void copy_rows(uint8_t *to, size_t to_stride, const uint8_t *from, size_t from_stride,
                      const lv_font_glyph_dsc_t *glyph) {
  for (size_t row = 0; row < glyph->box_h; row++)
    lv_memcpy(to + row * to_stride, from + row * from_stride, glyph->box_w);
}

static bool rasterise(void *context, uint64_t key, void *coverage, size_t len) {
  const Request *request = context;
  LV_UNUSED(key);
  LV_UNUSED(len);
  lv_font_glyph_dsc_t own = *request->glyph;
  own.resolved_font = request->source;
  const lv_draw_buf_t *bitmap = lv_font_get_glyph_bitmap(&own, request->scratch);
  if (bitmap) copy_rows(coverage, own.box_w, bitmap->data, bitmap->header.stride, &own);
  lv_font_glyph_release_draw_data(&own);
  return bitmap != NULL;
}

static bool get_glyph_dsc(const lv_font_t *font, lv_font_glyph_dsc_t *glyph, uint32_t letter, uint32_t next) {
  const lv_font_t *source = wrapper_of(font)->source;
  return source->get_glyph_dsc(source, glyph, letter, next);
}

static const void *get_glyph_bitmap(lv_font_glyph_dsc_t *glyph, lv_draw_buf_t *draw_buf) {
  const lv_font_t *font = glyph->resolved_font;
  const CellcityLvFont *wrapper = wrapper_of(font);
  if (draw_buf && glyph->format > LV_FONT_GLYPH_FORMAT_NONE && glyph->format <= LV_FONT_GLYPH_FORMAT_A8) {
    Request request = {wrapper->source, glyph, draw_buf};
    uint64_t key = (uint64_t)wrapper->id << 32 | glyph->gid.index;
    size_t len = (size_t)glyph->box_w * glyph->box_h;
    void *coverage;
    if (!cellcity_cache_get_or_insert(wrapper->cache, key, len, rasterise, &request, &coverage)) {
      copy_rows(draw_buf->data, draw_buf->header.stride, coverage, glyph->box_w, glyph);
      lv_draw_buf_flush_cache(draw_buf, NULL);
      return draw_buf;
    }
  }
  // Pictures, outlines and what the cache refuses come straight from the source.
  glyph->resolved_font = wrapper->source;
  const void *bitmap = wrapper->source->get_glyph_bitmap(glyph, draw_buf);
  glyph->resolved_font = font;
  return bitmap;
}

// LVGL calls this only if the source has set `entry`.
static void release_glyph(const lv_font_t *font, lv_font_glyph_dsc_t *glyph) {
  glyph->resolved_font = wrapper_of(font)->source;
  lv_font_glyph_release_draw_data(glyph);
  glyph->resolved_font = font;
}

void cellcity_lv_font_init(CellcityLvFont *wrapper, const lv_font_t *source, CellcityCache *cache, uint16_t id) {
  *wrapper = (CellcityLvFont){*source, source, cache, id};
  wrapper->font.get_glyph_dsc = get_glyph_dsc;
  wrapper->font.get_glyph_bitmap = get_glyph_bitmap;
  wrapper->font.release_glyph = release_glyph;
  wrapper->font.static_bitmap = 0;
  wrapper->font.dsc = wrapper;
}

static bool is_of_font(void *id, uint64_t key) { return key >> 32 == *(uint16_t *)id; }

void cellcity_lv_font_invalidate(const CellcityLvFont *wrapper) {
  uint16_t id = wrapper->id;
  cellcity_cache_invalidate_where(wrapper->cache, is_of_font, &id, NULL);
}
