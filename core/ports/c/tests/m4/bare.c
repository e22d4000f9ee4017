// Firmware with no C library, on a processor that traps unaligned words. It slides aligned values about.

#include "cellcity.h"

extern char bss_start[], bss_end[], stack_top[];

void *memmove(void *to, const void *from, size_t len) {
  char *target = to;
  const char *source = from;
  // Like a real one, it takes whole words where it may.
  if (((uintptr_t)to | (uintptr_t)from | len) % 4 == 0 && target < source)
    for (size_t i = 0; i < len; i += 4) *(uint32_t *)(target + i) = *(const uint32_t *)(source + i);
  else if (target < source)
    for (size_t i = 0; i < len; i++) target[i] = source[i];
  else
    while (len--) target[len] = source[len];
  return to;
}

void *memcpy(void *to, const void *from, size_t len) { return memmove(to, from, len); }

void *memset(void *to, int byte, size_t len) {
  while (len--) ((char *)to)[len] = (char)byte;
  return to;
}

static void stop(bool has_passed) {
  register uint32_t call __asm__("r0") = 0x18, reason __asm__("r1") = has_passed ? 0x20026 : 0x20023;
  __asm__ volatile("bkpt 0xAB" : : "r"(call), "r"(reason));
}

static volatile bool expects_fault, has_passed;

static void on_fault(void) { stop(expects_fault && has_passed); }

static bool fill(void *context, uint64_t key, void *value, size_t len) {
  (void)context;
  bool is_zeroed = ((uint8_t *)value)[len - 1] == 0;
  memset(value, (int)key, len);
  return is_zeroed;
}

static bool slides_values(CellcityPolicy policy) {
  static uint8_t memory[1027], state[CELLCITY_CACHE_STATE_BYTES(32) + CELLCITY_ADAPTIVE_BYTES(32)];
  CellcityCache *cache;
  CellcityCacheStats stats;
  if (cellcity_cache_create(state, sizeof state, memory, sizeof memory, policy, 4, &cache)) return false;
  for (uint32_t turn = 0; turn < 3000; turn++) {
    uint32_t key = turn * turn % 61, len = 1 + key * 37 % 150;
    void *value;
    if (cellcity_cache_get_or_insert(cache, key, len, fill, NULL, &value)) return false;
    if (((uint8_t *)value)[0] != key) return false;
    if (turn % 7 == 0 && cellcity_cache_resize(cache, key, len + 9, NULL)) return false;
  }
  return !cellcity_cache_check(cache) && !cellcity_cache_stats(cache, &stats) && stats.moved_bytes > 10000;
}

void on_reset(void) {
  memset(bss_start, 0, (size_t)(bss_end - bss_start));
  *(volatile uint32_t *)0xE000ED88 = 0xFu << 20;  // Enables the FPU.
  *(volatile uint32_t *)0xE000ED14 |= 1u << 3;    // CCR.UNALIGN_TRP
  __asm__ volatile("dsb; isb" ::: "memory");
  has_passed = slides_values(CELLCITY_POLICY_LRU) && slides_values(CELLCITY_POLICY_ADAPTIVE);

  // The test passes only in the handler, which shows that the trap was armed.
  uint32_t word;
  expects_fault = true;
  __asm__ volatile("ldr %0, [%1]" : "=r"(word) : "r"(bss_start + 1) : "memory");
  stop(false);
}

__attribute__((section(".vectors"), used)) static const struct {
  void *stack;
  void (*exceptions[3])(void);
} vectors = {stack_top, {on_reset, on_fault, on_fault}};
