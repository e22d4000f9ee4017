// Real LVGL draws the same frames with no cache, with its own and with ours. The scenes and images are synthetic.

#undef NDEBUG
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "cellcity_lvgl.h"
#include "lvgl_private.h"
#include "src/libs/lodepng/lodepng.h"

enum { WIDTH = 320, HEIGHT = 200, FRAMES = 400, IMAGES = 40, SHOWN = 6, RAM_BYTES = 96 * 1024, ENTRIES = 64 };

typedef enum { NO_CACHE, LVGL_CACHE, OUR_IMAGES, OUR_IMAGES_AND_GLYPHS, EXAMPLE } Setup;

typedef struct {
  uint32_t hash;
  unsigned decodes, rasterisations;
  size_t heap_bytes;
  CellcityCacheStats stats;
} Outcome;

const lv_font_t *cache_font_and_images(const lv_font_t *source);

static Outcome outcome;
static uint32_t seed;
static lv_image_decoder_open_f_t open_png;
static lv_image_dsc_t arrays[IMAGES];
static char paths[IMAGES][16];

static uint32_t below(uint32_t end) { return ((seed = seed * 1664525 + 1013904223) >> 12) % end; }

// Half of the images are files, and half are arrays.
static const void *source_of(int image) { return image % 2 ? (const void *)paths[image] : &arrays[image]; }

static void paint(int image, int version) {
  static uint8_t pixels[64 * 64 * 4], files[IMAGES][20000];
  unsigned side = 20 + image * 7 % 40;
  for (unsigned i = 0; i < side * side * 4; i++) pixels[i] = (uint8_t)(i / 4 % side * (image + i % 4) + 50 * version + 128);
  uint8_t *png;
  size_t len;
  assert(lodepng_encode32(&png, &len, pixels, side, side) == 0 && len <= sizeof files[0]);
  arrays[image] = (lv_image_dsc_t){.header = {.magic = LV_IMAGE_HEADER_MAGIC, .cf = LV_COLOR_FORMAT_RAW_ALPHA},
                                   .data = memcpy(files[image], png, len), .data_size = len};
  sprintf(paths[image], "A:%d.png", image);
  FILE *file = fopen(paths[image] + 2, "wb");
  assert(file && fwrite(png, 1, len, file) == len && fclose(file) == 0);
  lv_free(png);
}

static lv_result_t count_decode(lv_image_decoder_t *decoder, lv_image_decoder_dsc_t *dsc) {
  outcome.decodes++;
  return open_png(decoder, dsc);
}

static const void *count_rasterisation(lv_font_glyph_dsc_t *glyph, lv_draw_buf_t *buffer) {
  outcome.rasterisations++;
  return lv_font_get_bitmap_fmt_txt(glyph, buffer);
}

static void hash_frame(lv_display_t *display, const lv_area_t *area, uint8_t *pixels) {
  for (size_t i = 0; i < lv_area_get_size(area) * 4; i++) outcome.hash = (outcome.hash ^ pixels[i]) * 16777619u;
  lv_display_flush_ready(display);
}

static size_t heap_bytes(void) {
  lv_mem_monitor_t heap;
  lv_mem_monitor(&heap);
  return heap.total_size - heap.free_size;
}

static Outcome draw(Setup setup, uint32_t lvgl_budget) {
  static uint8_t state[CELLCITY_CACHE_STATE_BYTES(ENTRIES) + CELLCITY_ADAPTIVE_BYTES(ENTRIES)];
  static uint8_t memory[RAM_BYTES - sizeof state];
  static uint32_t screen[WIDTH * HEIGHT];
  outcome = (Outcome){0};
  seed = 1;
  lv_init();
  for (int image = 0; image < IMAGES; image++) paint(image, 0);
  lv_display_t *display = lv_display_create(WIDTH, HEIGHT);
  lv_display_set_buffers(display, screen, NULL, sizeof screen, LV_DISPLAY_RENDER_MODE_FULL);
  lv_display_set_flush_cb(display, hash_frame);
  lv_image_cache_resize(lvgl_budget, true);

  lv_image_decoder_t *png = lv_image_decoder_get_next(NULL);
  while (strcmp(png->name, "LODEPNG") != 0) png = lv_image_decoder_get_next(png);
  open_png = png->open_cb;
  png->open_cb = count_decode;
  lv_font_t counted = lv_font_montserrat_28_compressed;
  counted.get_glyph_bitmap = count_rasterisation;

  CellcityCache *cache;
  CellcityLvFont font;
  CellcityLvDecoder decoder;
  bool is_ours = setup == OUR_IMAGES || setup == OUR_IMAGES_AND_GLYPHS;
  assert(!cellcity_cache_create(state, sizeof state, memory, sizeof memory, CELLCITY_POLICY_ADAPTIVE, 8, &cache));
  assert(!cellcity_lv_decoder_init(&decoder, "ABSENT", cache));
  assert(!is_ours || cellcity_lv_decoder_init(&decoder, "LODEPNG", cache));
  cellcity_lv_font_init(&font, &counted, cache, 7);
  const lv_font_t *chosen = setup == OUR_IMAGES_AND_GLYPHS ? &font.font : &counted;

  lv_obj_t *label = lv_label_create(lv_screen_active()), *pictures[SHOWN];
  lv_obj_set_style_text_font(label, setup == EXAMPLE ? cache_font_and_images(&counted) : chosen, 0);
  for (int place = 0; place < SHOWN; place++) {
    pictures[place] = lv_image_create(lv_screen_active());
    lv_obj_set_pos(pictures[place], 50 * place, 100);
  }
  size_t most_heap = 0;
  for (int frame = 0; frame < FRAMES; frame++) {
    char text[18] = "";
    for (size_t i = 0; i + 1 < sizeof text; i++) text[i] = (char)('z' - below(1 + below(74)));
    lv_label_set_text(label, text);
    if (frame % 20 == 19 && setup != EXAMPLE) {
      int changed = frame / 20 % 8;
      paint(changed, frame);
      lv_image_cache_drop(source_of(changed));
      if (is_ours) cellcity_lv_image_invalidate(&decoder, source_of(changed));
      if (frame % 100 == 99) cellcity_lv_font_invalidate(&font);
    }
    for (int place = 0; place < SHOWN; place++) lv_image_set_src(pictures[place], source_of(below(1 + below(IMAGES))));
    lv_refr_now(display);
    most_heap = LV_MAX(most_heap, heap_bytes());
  }

  // What emptying LVGL's cache gives back is the least that it took.
  lv_image_cache_drop(NULL);
  outcome.heap_bytes = most_heap - heap_bytes();
  // No lock is left, or its bytes would stay.
  assert(!cellcity_cache_check(cache) && !cellcity_cache_clear(cache) && !cellcity_cache_stats(cache, &outcome.stats));
  assert(outcome.stats.used_bytes == 0);
  lv_deinit();
  return outcome;
}

int main(void) {
  Outcome plain = draw(NO_CACHE, 0), images = draw(OUR_IMAGES, 0), both = draw(OUR_IMAGES_AND_GLYPHS, 0), own;
  // LVGL's budget counts only pixels. It gets the largest whose heap fits our memory.
  uint32_t budget = RAM_BYTES;
  while ((own = draw(LVGL_CACHE, budget)).heap_bytes > RAM_BYTES) budget -= 1024;
  printf("decodes in %d bytes: %u with no cache, %u with LVGL's, %u with ours\n", RAM_BYTES, plain.decodes, own.decodes, images.decodes);
  printf("glyphs unpacked: %u with no cache, %u beside the images in ours\n", plain.rasterisations, both.rasterisations);

  assert(own.hash == plain.hash && images.hash == plain.hash && both.hash == plain.hash);
  assert(images.stats.moved_bytes > 0 && both.stats.moved_bytes > 0 && both.stats.evictions > 0);
  assert(images.decodes < own.decodes && 2 * both.rasterisations < plain.rasterisations);
  Outcome example = draw(EXAMPLE, 0);
  assert(example.decodes < plain.decodes && example.rasterisations < plain.rasterisations);
}
