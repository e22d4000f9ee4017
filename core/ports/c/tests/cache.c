// The cache's functions and error codes.

#include "expect.h"

static uint8_t memory[12], state[CELLCITY_CACHE_STATE_BYTES(4)];
static CellcityCache *cache;

// Keys that differ only in their top byte.
#define KEY(letter) ((uint64_t)(letter) << 56)

// Holds "aaaa", "bbbb" and "cccc".
static void fill_up(CellcityPolicy policy) {
  EXPECT("ok", cellcity_cache_create(state, sizeof state, memory, sizeof memory, policy, 1, &cache));
  EXPECT("ok", cellcity_cache_insert(cache, KEY('a'), "aaaa", 4));
  EXPECT("ok", cellcity_cache_insert(cache, KEY('b'), "bbbb", 4));
  EXPECT("ok", cellcity_cache_insert(cache, KEY('c'), "cccc", 4));
}

static void append(void *text, uint64_t key, const void *value, size_t len) {
  assert(key == KEY(*(const char *)value));
  EXPECT("busy", cellcity_cache_clear(cache));
  strncat(text, value, len);
}

static void expect_values(const char *expected) {
  char text[sizeof memory + 1] = "";
  EXPECT("ok", cellcity_cache_visit(cache, append, text));
  assert(strcmp(text, expected) == 0);
  EXPECT("ok", cellcity_cache_check(cache));
}

static void expect_refusal(size_t needed, size_t available) {
  CellcityCacheRefusal refusal;
  EXPECT("ok", cellcity_cache_last_refusal(cache, &refusal));
  assert(refusal.needed == needed && refusal.available == available);
}

static CellcityCacheStats stats(void) {
  CellcityCacheStats now;
  EXPECT("ok", cellcity_cache_stats(cache, &now));
  return now;
}

// Fails without a counter.
static bool fill(void *calls, uint64_t key, void *value, size_t len) {
  EXPECT("busy", cellcity_cache_get(cache, key, NULL, NULL));
  memset(value, (int)(key >> 56), len);
  return calls && ++*(int *)calls;
}

static void each_policy_chooses_its_own_victim(void) {
  const char *left[] = {[CELLCITY_POLICY_LRU] = "aaaadddd",
                        [CELLCITY_POLICY_FIFO] = "ccccdddd",
                        [CELLCITY_POLICY_SIEVE] = "bbbbdddd"};
  for (CellcityPolicy policy = 0; policy < 3; policy++) {
    fill_up(policy);
    EXPECT("ok", cellcity_cache_get(cache, KEY('b'), NULL, NULL));
    EXPECT("ok", cellcity_cache_get(cache, KEY('a'), NULL, NULL));
    EXPECT("ok", cellcity_cache_peek(cache, KEY('c'), NULL, NULL));
    EXPECT("ok", cellcity_cache_set_capacity(cache, 8));
    EXPECT("ok", cellcity_cache_insert(cache, KEY('d'), "dddd", 4));
    expect_values(left[policy]);
  }
}

static void count_request(void *text, uint64_t key, size_t len) {
  strcat(text, (char[]){(char)(key >> 56), (char)('0' + len), ' ', 0});
}

static void a_miss_is_filled_in_place_and_watched(void) {
  char seen[32] = "";
  int calls = 0;
  void *value, *again;
  size_t len;
  fill_up(CELLCITY_POLICY_LRU);
  EXPECT("ok", cellcity_cache_observe(cache, &(CellcityCacheObserver){seen, append, count_request}));
  EXPECT("ok", cellcity_cache_get_or_insert(cache, KEY('d'), 3, fill, &calls, &value));
  EXPECT("ok", cellcity_cache_get_or_insert(cache, KEY('d'), 3, fill, &calls, NULL));
  EXPECT("ok", cellcity_cache_observe(cache, NULL));
  EXPECT("ok", cellcity_cache_get(cache, KEY('d'), &again, &len));
  assert(calls == 1 && value == memory && again == value && len == 3);

  EXPECT("fill-failed", cellcity_cache_get_or_insert(cache, KEY('e'), 1, fill, NULL, &value));
  EXPECT("absent", cellcity_cache_get(cache, KEY('e'), &value, &len));
  assert(strcmp(seen, "d3 aaaad3 ") == 0);
  expect_values("bbbbccccddd");

  CellcityCacheStats now = stats();
  assert(now.hits == 2 && now.misses == 3 && now.evictions == 1 && now.peak_bytes == 12);
  assert(now.used_bytes == 11 && now.capacity == 12 && now.entries == 3 && now.max_entries == 4);
  EXPECT("ok", cellcity_cache_reset_stats(cache));
  assert(stats().hits == 0 && stats().peak_bytes == 11);

  const void *peeked;
  EXPECT("ok", cellcity_cache_resize(cache, KEY('d'), 5, &value));
  EXPECT("ok", cellcity_cache_peek(cache, KEY('d'), &peeked, &len));
  assert(peeked == value && len == 5 && memcmp(value, "ddd\0\0", 5) == 0);
}

static void a_refusal_has_its_code_and_figures_and_changes_nothing(void) {
  void *value;
  size_t len;
  CellcityCache *other;
  fill_up(CELLCITY_POLICY_FIFO);
  expect_refusal(0, 0);
  EXPECT("never-fits", cellcity_cache_get_or_insert(cache, KEY('d'), SIZE_MAX, fill, NULL, NULL));
  expect_refusal(SIZE_MAX, 12);
  EXPECT("never-fits", cellcity_cache_set_capacity(cache, 13));
  expect_refusal(13, 12);

  EXPECT("ok", cellcity_cache_pin(cache, KEY('b')));
  EXPECT("pins-in-the-way", cellcity_cache_insert(cache, KEY('d'), "ddddddddd", 9));
  expect_refusal(9, 8);
  EXPECT("pinned", cellcity_cache_remove(cache, KEY('b')));
  EXPECT("pinned", cellcity_cache_insert(cache, KEY('b'), NULL, 0));
  EXPECT("not-held", cellcity_cache_unlock(cache, KEY('b')));
  EXPECT("ok", cellcity_cache_unpin(cache, KEY('b')));

  for (int i = 0; i < 255; i++) EXPECT("ok", cellcity_cache_lock(cache, KEY('b'), &value, &len));
  assert(value == memory + 4 && len == 4);
  EXPECT("too-many-holds", cellcity_cache_lock(cache, KEY('b'), NULL, NULL));
  EXPECT("ok", cellcity_cache_unlock(cache, KEY('b')));
  EXPECT("pins-in-the-way", cellcity_cache_resize(cache, KEY('a'), 5, NULL));
  expect_refusal(5, 4);

  EXPECT("overlap", cellcity_cache_insert(cache, KEY('d'), value, len));
  EXPECT("absent", cellcity_cache_resize(cache, KEY('d'), 1, NULL));
  EXPECT("null-pointer", cellcity_cache_insert(cache, KEY('d'), NULL, 1));
  EXPECT("null-pointer", cellcity_cache_get_or_insert(cache, KEY('d'), 1, NULL, NULL, NULL));
  EXPECT("null-pointer", cellcity_cache_get(NULL, 0, NULL, NULL));
  EXPECT("out-of-range", cellcity_cache_create(state, sizeof state, memory, 12, 5, 1, &other));
  EXPECT("out-of-range", cellcity_cache_create(state, sizeof state, memory, 12, 0, 3, &other));
  EXPECT("state-too-small", cellcity_cache_create(state, CELLCITY_CACHE_STATE_BYTES(1) - 1, memory, 12, 0, 1, &other));
  expect_values("aaaabbbbcccc");

  EXPECT("ok", cellcity_cache_remove(cache, KEY('a')));
  expect_values("bbbbcccc");
  EXPECT("ok", cellcity_cache_pin(cache, KEY('c')));
  EXPECT("ok", cellcity_cache_clear(cache));
  expect_values("cccc");
  assert(memcmp(value, "bbbb", 4) == 0 && stats().used_bytes == 8);
}

static void an_exact_cache_moves_what_a_bounded_one_evicts(void) {
  for (int exact = 0; exact < 2; exact++) {
    fill_up(CELLCITY_POLICY_FIFO);
    EXPECT("ok", cellcity_cache_set_bounded(cache, 0, 3));
    if (exact) EXPECT("ok", cellcity_cache_set_exact(cache));
    EXPECT("ok", cellcity_cache_remove(cache, KEY('a')));
    EXPECT("ok", cellcity_cache_remove(cache, KEY('c')));
    EXPECT("ok", cellcity_cache_insert(cache, KEY('d'), "ddddd", 5));
    expect_values(exact ? "bbbbddddd" : "ddddd");
    assert(stats().moved_bytes == 4u * exact && stats().worst_move_bytes == 4u * exact);
  }
}

static void blocks_at_any_alignment_give_exactly_their_entries_and_aligned_values(void) {
  uint8_t block[CELLCITY_CACHE_STATE_BYTES(5) + 2 * MARGIN], values[64];
  for (size_t entries = 1; entries <= 5; entries++) {
    for (size_t shift = 0; shift < 8; shift++) {
      size_t bytes = CELLCITY_CACHE_STATE_BYTES(entries);
      uint8_t *own = between_canaries(block, shift, bytes);
      EXPECT("ok", cellcity_cache_create(own, bytes, values + shift, 56, CELLCITY_POLICY_LRU, 8, &cache));
      for (uint64_t key = 0; key < entries; key++) {
        void *value;
        EXPECT("ok", cellcity_cache_insert(cache, key, "x", 1));
        EXPECT("ok", cellcity_cache_lock(cache, key, &value, NULL));
        assert((uintptr_t)value % 8 == 0);
      }
      EXPECT("all-slots-pinned", cellcity_cache_insert(cache, entries, NULL, 0));
      expect_canaries(block, shift, bytes);
    }
  }
}

int main(void) {
  each_policy_chooses_its_own_victim();
  a_miss_is_filled_in_place_and_watched();
  a_refusal_has_its_code_and_figures_and_changes_nothing();
  an_exact_cache_moves_what_a_bounded_one_evicts();
  blocks_at_any_alignment_give_exactly_their_entries_and_aligned_values();
}
