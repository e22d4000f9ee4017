// Reservations, write-back, holds, metadata, deadlines, names and the recorder.

#include "expect.h"

#define ALL_OPTIONS(entries) \
  (CELLCITY_ADAPTIVE_BYTES(entries) + CELLCITY_META_BYTES(entries) + CELLCITY_DEADLINE_BYTES(entries))

static uint8_t memory[32], state[CELLCITY_CACHE_STATE_BYTES(4) + ALL_OPTIONS(4)];
static CellcityCache *cache;
static uint64_t ticks;

static uint64_t now(void *clock) { return *(uint64_t *)clock; }

static const CellcityCacheOptions EVERYTHING = {
    .policy = CELLCITY_POLICY_ADAPTIVE, .keep_meta = true, .now = now, .context = &ticks};

static void create(const CellcityCacheOptions *options) {
  EXPECT("ok", cellcity_cache_create_with(state, sizeof state, memory, sizeof memory, options, &cache));
}

static CellcityCacheStats stats(void) {
  CellcityCacheStats stats;
  EXPECT("ok", cellcity_cache_check(cache));
  EXPECT("ok", cellcity_cache_stats(cache, &stats));
  return stats;
}

// It keeps three bytes, and notes the first that it was lent.
static bool decode(void *first, CellcityCacheEntry *draft) {
  *(uint8_t *)first = *(uint8_t *)draft->value;
  memcpy(draft->value, "abc", draft->len < 3 ? draft->len : 3);
  draft->len = 3;
  draft->meta.words[3] = 7;
  draft->deadline = ticks + 10;
  return true;
}

static bool decode_keyed(void *first, uint64_t key, CellcityCacheEntry *draft) { return key && decode(first, draft); }

static void a_fill_gets_zeroes_and_keeps_its_length_metadata_and_deadline(void) {
  CellcityCacheOptions options = EVERYTHING;
  CellcityCacheEntry entry;
  uint8_t first;
  for (int skips = 1; skips >= 0; skips--) {
    options.skip_zeroing = skips;
    create(&options);
    EXPECT("ok", cellcity_cache_insert(cache, 9, "secret", 6));
    EXPECT("ok", cellcity_cache_clear(cache));
    EXPECT("ok", cellcity_cache_get_or_fill(cache, 1, 20, decode_keyed, &first, &entry));
    assert(first == (skips ? 's' : 0));
  }
  assert(entry.len == 3 && stats().used_bytes == 3 && stats().misses == 1 && stats().max_entries == 4);
  EXPECT("too-long", cellcity_cache_get_or_fill(cache, 2, 2, decode_keyed, &first, NULL));
  EXPECT("ok", cellcity_cache_get_entry(cache, 1, &entry));
  assert(entry.meta.words[3] == 7 && entry.deadline == ticks + 10 && memcmp(entry.value, "abc", 3) == 0);
  EXPECT("ok", cellcity_cache_set_meta(cache, 1, &(CellcityMeta){{5}}));
  EXPECT("ok", cellcity_cache_set_deadline(cache, 1, ticks + 1));
  EXPECT("ok", cellcity_cache_get_entry(cache, 1, &entry));
  assert(entry.meta.words[0] == 5);
  ticks++;
  EXPECT("absent", cellcity_cache_get(cache, 1, NULL, NULL));

  create(NULL);
  EXPECT("fill-failed", cellcity_cache_get_or_fill(cache, 1, 20, decode_keyed, &first, NULL));
  EXPECT("not-configured", cellcity_cache_set_meta(cache, 1, &entry.meta));
  EXPECT("not-configured", cellcity_cache_set_deadline(cache, 1, 0));
}

static void a_reservation_is_unseen_until_its_commit(void) {
  CellcityCacheReservation one, two;
  create(NULL);
  EXPECT("ok", cellcity_cache_reserve(cache, 1, 16, &one));
  EXPECT("on-its-way", cellcity_cache_reserve(cache, 1, 16, &two));
  EXPECT("ok", cellcity_cache_reserve(cache, 2, 16, &two));
  EXPECT("absent", cellcity_cache_get(cache, 1, NULL, NULL));
  EXPECT("ok", cellcity_cache_commit(cache, &one, 4));
  EXPECT("cancelled", cellcity_cache_commit(cache, &one, 4));
  EXPECT("ok", cellcity_cache_insert(cache, 2, "newer", 5));
  EXPECT("cancelled", cellcity_cache_commit(cache, &two, 4));
  EXPECT("ok", cellcity_cache_reserve(cache, 3, 16, &two));
  EXPECT("ok", cellcity_cache_abort(cache, &two));
  EXPECT("ok", cellcity_cache_abort(cache, &two));
  assert(stats().used_bytes == 9);
}

// Fails without a card.
static bool write_back(void *card, uint64_t key, const void *value, size_t len) {
  return card && memcpy((char *)card + key, value, len ? 1 : 0);
}

static void a_dirty_entry_stays_until_it_is_written(void) {
  char card[3] = "..";
  void *value;
  create(NULL);
  EXPECT("ok", cellcity_cache_insert_dirty(cache, 0, "a twenty-byte value", 20));
  EXPECT("dirty", cellcity_cache_insert_dirty(cache, 1, "b twenty-byte value", 20));
  EXPECT("write-failed", cellcity_cache_flush_blocker(cache, write_back, NULL));
  EXPECT("dirty", cellcity_cache_invalidate(cache, 0));
  EXPECT("ok", cellcity_cache_flush_blocker(cache, write_back, card));
  EXPECT("ok", cellcity_cache_insert(cache, 1, "b twenty-byte value", 20));
  EXPECT("ok", cellcity_cache_mark_dirty(cache, 1, &value, NULL));
  *(char *)value = 'B';
  EXPECT("write-failed", cellcity_cache_flush(cache, write_back, NULL));
  EXPECT("ok", cellcity_cache_flush(cache, write_back, card));
  assert(strcmp(card, "aB") == 0);
  EXPECT("ok", cellcity_cache_mark_dirty(cache, 1, NULL, NULL));
  EXPECT("ok", cellcity_cache_mark_clean(cache, 1));
  EXPECT("ok", cellcity_cache_remove(cache, 1));
}

static bool is_odd(void *context, uint64_t key) { return (void)context, key % 2; }
static bool keep_odd(void *context, uint64_t key, const void *value, size_t len) {
  return (void)value, (void)len, is_odd(context, key);
}
static void stamp(void *context, uint64_t key, void *value, size_t len) { (void)context, memset(value, (int)key, len); }
static void note(void *text, uint64_t key, const void *value, size_t len, CellcityCause cause) {
  (void)value, (void)len;
  strcat(text, (char[]){(char)('0' + key), "ERDCIX"[cause], 0});
}

static void entries_leave_in_each_way_and_are_heard(void) {
  char heard[32] = "";
  size_t stayed;
  uint64_t key;
  const void *value;
  create(NULL);
  EXPECT("ok", cellcity_cache_on_leave(cache, note, heard));
  for (key = 1; key <= 4; key++) EXPECT("ok", cellcity_cache_insert(cache, key, "8 bytes", 8));
  EXPECT("ok", cellcity_cache_visit_mut(cache, stamp, NULL));
  EXPECT("ok", cellcity_cache_pin(cache, 3));
  EXPECT("ok", cellcity_cache_pin(cache, 4));
  EXPECT("ok", cellcity_cache_hold(cache, 1));
  EXPECT("pins-in-the-way", cellcity_cache_insert(cache, 5, "nine long", 9));
  EXPECT("ok", cellcity_cache_release_holds(cache));
  EXPECT("ok", cellcity_cache_pop(cache, &key, &value, NULL));
  assert(key == 1 && *(const char *)value == 1);
  EXPECT("ok", cellcity_cache_retain(cache, keep_odd, NULL, &stayed));
  assert(stayed == 1);
  EXPECT("ok", cellcity_cache_invalidate_where(cache, is_odd, NULL, &stayed));
  EXPECT("absent", cellcity_cache_pop(cache, NULL, NULL, NULL));
  assert(stayed == 0 && strcmp(heard, "1D2D3I") == 0);
}

static void a_bounded_cache_names_max_move_and_counts_what_goes_out_of_turn(void) {
  uint64_t count;
  create(NULL);
  EXPECT("ok", cellcity_cache_set_bounded(cache, 0, 4));
  for (uint64_t key = 0; key < 2; key++) EXPECT("ok", cellcity_cache_insert(cache, key, "ten bytes", 10));
  EXPECT("ok", cellcity_cache_remove(cache, 0));
  EXPECT("over-max-move", cellcity_cache_resize(cache, 1, 30, NULL));
  EXPECT("ok", cellcity_cache_insert(cache, 2, "a twenty-byte value", 20));
  EXPECT("ok", cellcity_cache_out_of_turn_evictions(cache, &count));
  assert(count == 1);
}

static void append(void *text, const char *line, size_t len) { strncat(text, line, len); }

static void the_recorder_writes_a_line_a_call(void) {
  char lines[64] = "";
  create(NULL);
  EXPECT("ok", cellcity_cache_record(cache, append, lines));
  EXPECT("absent", cellcity_cache_get(cache, 0x41, NULL, NULL));
  EXPECT("ok", cellcity_cache_record(cache, NULL, NULL));
  EXPECT("ok", cellcity_cache_clear(cache));
  assert(strncmp(lines, "@cc1,00,S,8,", 12) == 0 && strstr(lines, "\n@cc1,01,m,41,") && strlen(lines) == 38);
}

static void names_are_stored_with_their_values(void) {
  static uint8_t own[CELLCITY_NAMED_CACHE_STATE_BYTES(3) + ALL_OPTIONS(3) + 1];
  CellcityNamedCache *hosts;
  CellcityCacheEntry entry;
  CellcityCacheStats stats;
  uint8_t first;
  void *value;
  EXPECT("ok", cellcity_named_cache_create(own + 1, sizeof own - 1, memory, sizeof memory, &EVERYTHING, &hosts));
  EXPECT("ok", cellcity_named_cache_set_bounded(hosts, 0, 64));
  EXPECT("ok", cellcity_named_cache_insert(hosts, "a.test", 6, "1234", 4));
  EXPECT("ok", cellcity_named_cache_get_or_fill(hosts, "b.test", 6, 16, decode, &first, &entry));
  EXPECT("overlap", cellcity_named_cache_insert(hosts, entry.value, 3, "", 0));
  EXPECT("ok", cellcity_named_cache_stats(hosts, &stats));
  assert(stats.used_bytes == 6 + 4 + 6 + 3 && stats.max_entries == 3);

  EXPECT("ok", cellcity_named_cache_lock(hosts, "a.test", 6, &value, NULL));
  EXPECT("ok", cellcity_named_cache_remove(hosts, "a.test", 6));
  assert(memcmp(value, "1234", 4) == 0);
  EXPECT("ok", cellcity_named_cache_unlock_at(hosts, "a.test", 6, value));
  EXPECT("absent", cellcity_named_cache_get_entry(hosts, "b.tes", 5, NULL));
  EXPECT("ok", cellcity_named_cache_set_deadline(hosts, "b.test", 6, ticks));
  EXPECT("absent", cellcity_named_cache_get_entry(hosts, "b.test", 6, NULL));
  EXPECT("ok", cellcity_named_cache_clear(hosts));
}

static bool write_named(void *card, const void *name, size_t name_len, const void *value, size_t len) {
  return card && strncat(strncat(card, name, name_len), value, len);
}
static bool is_image(void *context, const void *name, size_t name_len) {
  return (void)context, name_len > 1 && memcmp(name, "/i", 2) == 0;
}

static void named_entries_are_reserved_pinned_written_back_and_recorded(void) {
  static uint8_t own[CELLCITY_NAMED_CACHE_STATE_BYTES(2)];
  CellcityNamedCache *files;
  CellcityCacheReservation download;
  char card[16] = "", lines[96] = "";
  size_t stayed;
  EXPECT("ok", cellcity_named_cache_create(own, sizeof own, memory, sizeof memory, NULL, &files));
  EXPECT("ok", cellcity_named_cache_record(files, append, lines));
  EXPECT("ok", cellcity_named_cache_reserve(files, "/i/a", 4, 8, &download));
  EXPECT("ok", cellcity_named_cache_record(files, NULL, NULL));
  assert(strstr(lines, "\n@cc1,01,r,8,#"));
  EXPECT("absent", cellcity_named_cache_get_entry(files, "/i/a", 4, NULL));
  EXPECT("ok", cellcity_named_cache_abort(files, &download));
  EXPECT("ok", cellcity_named_cache_reserve(files, "/i/a", 4, 8, &download));
  EXPECT("ok", cellcity_named_cache_commit(files, &download, 2));
  EXPECT("ok", cellcity_named_cache_pin(files, "/i/a", 4));
  EXPECT("pinned", cellcity_named_cache_remove(files, "/i/a", 4));

  EXPECT("ok", cellcity_named_cache_insert_dirty(files, "/x", 2, "1", 1));
  EXPECT("dirty", cellcity_named_cache_insert_dirty(files, "/y", 2, "2", 1));
  EXPECT("write-failed", cellcity_named_cache_flush_blocker(files, write_named, NULL));
  EXPECT("dirty", cellcity_named_cache_invalidate(files, "/x", 2));
  EXPECT("ok", cellcity_named_cache_flush_blocker(files, write_named, card));
  EXPECT("ok", cellcity_named_cache_insert_dirty(files, "/y", 2, "2", 1));
  EXPECT("ok", cellcity_named_cache_flush(files, write_named, card));
  assert(strcmp(card, "/x1/y2") == 0);

  EXPECT("ok", cellcity_named_cache_unpin(files, "/i/a", 4));
  EXPECT("ok", cellcity_named_cache_invalidate_where(files, is_image, NULL, &stayed));
  EXPECT("absent", cellcity_named_cache_get_entry(files, "/i/a", 4, NULL));
  EXPECT("ok", cellcity_named_cache_invalidate(files, "/y", 2));
  assert(stayed == 0);
}

int main(void) {
  a_fill_gets_zeroes_and_keeps_its_length_metadata_and_deadline();
  a_reservation_is_unseen_until_its_commit();
  a_dirty_entry_stays_until_it_is_written();
  entries_leave_in_each_way_and_are_heard();
  a_bounded_cache_names_max_move_and_counts_what_goes_out_of_turn();
  the_recorder_writes_a_line_a_call();
  names_are_stored_with_their_values();
  named_entries_are_reserved_pinned_written_back_and_recorded();
}
