//! A run's cache as source code.

use super::{Policy, Run};
use crate::input::words::count;

impl Run {
    /// Rust statements that make this cache, as `cache`.
    pub fn rust_declaration(&self) -> String {
        let Self { bytes, entries, slack, .. } = self;
        let policy = match self.policy {
            Policy::Lru => "Lru",
            Policy::Fifo => "Fifo",
            Policy::Sieve => "Sieve",
        };
        let key = match self.key_bytes {
            bytes @ (1 | 2 | 4 | 8) => format!("u{}", 8 * bytes),
            bytes => format!("[u8; {bytes}]"),
        };
        let mut names = vec!["FixedCache", policy];
        let mut set_mode = String::new();
        if let Some(max_move) = self.max_move {
            names.push("Mode");
            set_mode = format!(
                "\ncache.set_mode(Mode::Bounded {{ slack: {slack}, max_move: {max_move} }});"
            );
        }
        names.sort_unstable();
        format!(
            "use cellcity_arena::{{{}}};\n\
             type SizedCache = FixedCache<{key}, {bytes}, {entries}, {policy}>; // {} bytes\n\
             let mut cache = SizedCache::new();{set_mode}",
            names.join(", "),
            count(self.ram_bytes),
        )
    }

    /// C statements that make a cache with the same misses, as `cache`. Its keys have 8 bytes, so it
    /// takes more memory.
    pub fn c_declaration(&self) -> String {
        let Self { policy, bytes, entries, slack, .. } = self;
        let set_bounded = self.max_move.map_or(String::new(), |max_move| {
            format!("\ncellcity_cache_set_bounded(cache, {slack}, {max_move});")
        });
        format!(
            "static uint8_t memory[{bytes}], state[CELLCITY_CACHE_STATE_BYTES({entries})];\n\
             CellcityCache *cache;\n\
             cellcity_cache_create(state, sizeof state, memory, sizeof memory, CELLCITY_POLICY_{policy}, 1, &cache);\
             {set_bounded}"
        )
    }
}
