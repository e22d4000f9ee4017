// LVGL draws an image straight from the cache, under a lock that lasts from its opening to its closing.

#include "cellcity_lvgl.h"
#include "lvgl_private.h"

// A value begins with this. Its pixels follow, and then the path of its file, if it has one.
typedef struct {
  lv_draw_buf_t buffer;
  uint64_t key;
} Image;

#define PIXELS_OFFSET LV_ROUND_UP(sizeof(Image), LV_DRAW_BUF_ALIGN)

// The low bits of a key are the options that change the pixels, and the top bit tells it from a glyph's.
enum { VARIANT_BITS = 3 };

static const char *path_of(const void *src) { return lv_image_src_get_type(src) == LV_IMAGE_SRC_FILE ? src : ""; }

static uint64_t first_key(const void *src) {
  uint64_t name = *path_of(src) ? 0xCBF29CE484222325u : (uintptr_t)src;
  for (const char *letter = path_of(src); *letter; letter++) name = (name ^ (uint8_t)*letter) * 0x100000001B3u;
  return name << VARIANT_BITS | (uint64_t)1 << 63;
}

static bool is_aligned(const void *value) { return (uintptr_t)value % LV_MAX(8, LV_DRAW_BUF_ALIGN) == 0; }

// Gives LVGL a stored image.
static bool lend(CellcityCache *cache, uint64_t key, lv_image_decoder_dsc_t *dsc) {
  void *value;
  if (cellcity_cache_lock(cache, key, &value, NULL)) return false;
  Image *image = value;
  // A draw buffer points at its own pixels, and the value may have slid since its last lock.
  image->buffer.unaligned_data = image->buffer.data = (uint8_t *)value + PIXELS_OFFSET;
  // Two paths may share a key.
  if (lv_strcmp((const char *)image->buffer.data + image->buffer.data_size, path_of(dsc->src)) != 0) {
    cellcity_cache_unlock_at(cache, key, value);
    return false;
  }
  dsc->decoded = &image->buffer;
  dsc->user_data = image;
  return true;
}

static bool store(CellcityCache *cache, uint64_t key, const lv_image_decoder_dsc_t *dsc) {
  // A decoder that works a row at a time, or with a palette of its own, has nothing whole to keep.
  if (!dsc->decoded || dsc->palette) return false;
  size_t pixel_bytes = dsc->decoded->data_size, path_bytes = lv_strlen(path_of(dsc->src)) + 1;
  CellcityCacheReservation room;
  if (cellcity_cache_reserve(cache, key, PIXELS_OFFSET + pixel_bytes + path_bytes, &room)) return false;
  if (!is_aligned(room.value)) {
    LV_LOG_ERROR("the cache is not aligned enough for images");
    cellcity_cache_abort(cache, &room);
    return false;
  }
  Image *image = room.value;
  *image = (Image){*dsc->decoded, key};
  image->buffer.header.flags &= ~(LV_IMAGE_FLAGS_ALLOCATED | LV_IMAGE_FLAGS_MODIFIABLE);
  lv_memcpy((uint8_t *)room.value + PIXELS_OFFSET, dsc->decoded->data, pixel_bytes);
  lv_memcpy((uint8_t *)room.value + PIXELS_OFFSET + pixel_bytes, path_of(dsc->src), path_bytes);
  return !cellcity_cache_commit(cache, &room, room.max_len);
}

static lv_result_t get_info(lv_image_decoder_t *decoder, lv_image_decoder_dsc_t *dsc, lv_image_header_t *header) {
  lv_image_decoder_t *source = ((CellcityLvDecoder *)decoder->user_data)->source;
  return source->info_cb(source, dsc, header);
}

static lv_result_t open_image(lv_image_decoder_t *decoder, lv_image_decoder_dsc_t *dsc) {
  const CellcityLvDecoder *wrapper = decoder->user_data;
  lv_image_decoder_args_t args = dsc->args;
  uint64_t key = first_key(dsc->src) | args.stride_align | args.premultiply << 1 | args.use_indexed << 2;
  if (!args.no_cache && !cellcity_cache_get(wrapper->cache, key, NULL, NULL) && lend(wrapper->cache, key, dsc))
    return LV_RESULT_OK;

  // Unless the image can be stored, it stays the source's, which LVGL will then ask to close it.
  dsc->decoder = wrapper->source;
  dsc->args.no_cache = true;
  lv_result_t result = wrapper->source->open_cb(wrapper->source, dsc);
  if (result != LV_RESULT_OK || args.no_cache || !store(wrapper->cache, key, dsc)) return result;
  if (wrapper->source->close_cb) wrapper->source->close_cb(wrapper->source, dsc);
  dsc->decoder = decoder;
  return lend(wrapper->cache, key, dsc) ? LV_RESULT_OK : LV_RESULT_INVALID;
}

static void close_image(lv_image_decoder_t *decoder, lv_image_decoder_dsc_t *dsc) {
  const Image *image = dsc->user_data;
  if (image) cellcity_cache_unlock_at(((CellcityLvDecoder *)decoder->user_data)->cache, image->key, image);
  dsc->user_data = NULL;
}

bool cellcity_lv_decoder_init(CellcityLvDecoder *wrapper, const char *name, CellcityCache *cache) {
  lv_image_decoder_t *source = lv_image_decoder_get_next(NULL);
  while (source && !(source->name && lv_strcmp(source->name, name) == 0)) source = lv_image_decoder_get_next(source);
  lv_image_decoder_t *decoder = source ? lv_image_decoder_create() : NULL;
  if (!decoder) return false;
  *wrapper = (CellcityLvDecoder){source, cache};
  lv_image_decoder_set_info_cb(decoder, get_info);
  lv_image_decoder_set_open_cb(decoder, open_image);
  lv_image_decoder_set_close_cb(decoder, close_image);
  decoder->name = "CELLCITY";
  decoder->user_data = wrapper;
  return true;
}

void cellcity_lv_image_invalidate(const CellcityLvDecoder *wrapper, const void *src) {
  for (unsigned variant = 0; variant < 1u << VARIANT_BITS; variant++)
    cellcity_cache_invalidate(wrapper->cache, first_key(src) | variant);
}
