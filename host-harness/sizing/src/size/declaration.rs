//! A run's cache as source code.

use super::log::KeyType;
use super::{Policy, Run};
use crate::input::words::count;

impl Run {
    /// Rust statements that make this cache as a static, and lend it as `cache`.
    pub fn rust_declaration(&self) -> String {
        let Self { policy, bytes, entries, slack, align, .. } = self;
        let policy = format!("{policy:?}");
        let (mut names, mut options) =
            (vec!["FixedCache", &policy], vec![format!("policy: {policy}")]);
        if let Some(max_move) = self.max_move {
            names.push("Mode");
            options.push(format!("mode: Mode::Bounded {{ slack: {slack}, max_move: {max_move} }}"));
        }
        if self.shape.is_narrow(*bytes, *entries) {
            names.push("NarrowSlot");
            options.push("slot: NarrowSlot".into());
        }
        options.extend((*align > 1).then(|| format!("align: {align}")));
        let mut own_clock = "";
        if self.shape.has_deadlines {
            own_clock =
                "// Your own clock goes in place of YourClock. The total allows 8 bytes for it.\n";
            options.push("clock: YourClock".into());
        }
        names.sort_unstable();
        let key = self.shape.key.name();
        let own_key = match self.shape.key {
            KeyType::Own(_) => {
                format!("// Your own key type goes in place of {key}, which has its size.\n")
            }
            _ => String::new(),
        };
        format!(
            "use cellcity_arena::{{{}, config}};\n\
             {own_clock}\
             config! {{\n    struct Options {{\n{}    }}\n}}\n\
             {own_key}\
             type SizedCache = FixedCache<{key}, {bytes}, {entries}, Options>; // {} bytes\n\
             static mut CACHE: SizedCache = SizedCache::new();\n\
             // SAFETY: this runs once. To share the cache, put it in a mutex instead.\n\
             let cache = unsafe {{ &mut *core::ptr::addr_of_mut!(CACHE) }};",
            names.join(", "),
            options.iter().map(|option| format!("        {option},\n")).collect::<String>(),
            count(self.ram_bytes),
        )
    }

    /// C statements that make a cache of these bytes and entries, as `cache`.
    pub fn c_declaration(&self) -> String {
        let Self { bytes, entries, slack, align, .. } = self;
        let policy = match self.policy {
            Policy::AdaptiveBytes => "ADAPTIVE_BYTES".into(),
            policy => policy.to_string().to_uppercase(),
        };
        let mut options = format!(".policy = CELLCITY_POLICY_{policy}, .align = {align}");
        let mut more_state = String::new();
        if self.policy.is_adaptive() {
            more_state += &format!(" + CELLCITY_ADAPTIVE_BYTES({entries})");
        }
        if self.shape.has_deadlines {
            more_state += &format!(" + CELLCITY_DEADLINE_BYTES({entries})");
            options += ", .now = your_clock";
        }
        let is_text = self.shape.key.is_text();
        let (kind, prefix) =
            if is_text { ("NamedCache", "named_cache") } else { ("Cache", "cache") };
        let options = format!("&(CellcityCacheOptions){{{options}}}");
        let (create, options) = match (is_text, self.shape.has_deadlines) {
            (true, _) => ("create", options),
            (false, true) => ("create_with", options),
            (false, false) => ("create", format!("CELLCITY_POLICY_{policy}, {align}")),
        };
        let set_bounded = self.max_move.map_or(String::new(), |max_move| {
            format!("\ncellcity_{prefix}_set_bounded(cache, {slack}, {max_move});")
        });
        format!(
            "static uint8_t memory[{}];\n\
             static uint8_t state[CELLCITY_{}_STATE_BYTES({entries}){more_state}];\n\
             Cellcity{kind} *cache;\n\
             cellcity_{prefix}_{create}(state, sizeof state, memory, sizeof memory,\n    {options}, &cache);\
             {set_bounded}",
            bytes + (align - 1),
            prefix.to_uppercase(),
        )
    }
}
