//! The rules of the worker's contract, each in the sentence that a failure quotes.

use cellcity_core::Code;

use crate::Check;

pub(super) const ONE_REPLY: &str =
    "Each command gets exactly one well-formed reply, at once, with its requestId.";
pub(super) const SYNTAX: &str = "An omitted or null field takes its default, an unknown field is \
    ignored, any whole number is an integer, the numbers of chunks, tables and planes are rounded \
    to the nearest f32 before any use, and a line that breaks these rules is rejected and changes \
    nothing.";
pub(super) const VALID: &str = "A valid command within the worker's limits is carried out.";
pub(super) const REJECTION: &str =
    "A rejection carries a message, and a code for something that is wrong with the command.";
pub(super) const BANDS_REPEAT: &str =
    "A chunk's bands depend only on its own table and on floor(time × 10).";
const REPLY_SHAPE: &str = "Only init is accepted before init, each command has its own type of \
    reply, and inspect lists each entry once, by ascending id.";
const PRICE: &str = "Metadata costs 45 bytes for each owned chunk, and the entry of a table that \
    was sent costs 20 a building, and with detail 12 + floors × columns more, where floors is \
    height / floorH and columns is radius × 2.2, worked out in f64, rounded with halves up, and \
    clamped.";
const SUM: &str = "ls is the metadata plus cacheBytes, which is the sum of the entries' bytes.";
const PEAK: &str = "peak is the largest ls at any instant since init or the last change of \
    capacity, and the arena's peak is the same.";

/// What each field of a reply must be. A wrong field makes later ones wrong too, so the first
/// that differs names the rule. `results` has a row for each of a job's four numbers.
pub(super) const FIELDS: [(&str, &str); 25] = [
    ("type", REPLY_SHAPE),
    ("id", "Every reply carries the id that init gave the worker."),
    ("frame", "done carries the frame of its command."),
    ("capacity", "The capacity is that of the last valid init or configure."),
    ("metadataBytes", PRICE),
    ("results.id", "results has four numbers for each job, in the order given, and its id first."),
    (
        "results.visible",
        "A chunk is visible unless, for some plane, a·x + b·y + c·z + d < 0 at the corner of its \
         bounds that lies farthest along the plane's normal, summed in f64 from left to right.",
    ),
    (
        "results.distance",
        "A distance is sqrt(dx × dx + dz × dz) from the camera to the chunk's centre, worked out in \
         f64 without hypot or a fused multiply-add, then floored and saturated to an i32.",
    ),
    ("admitted", "A table is admitted unless the metadata and that table exceed the capacity."),
    (
        "dmaIn",
        "dmaIn counts from init in 64 bits: the bytes of each valid table, and 96 + 4 a job for \
         each valid batch.",
    ),
    (
        "unavailable",
        "unavailable counts the chunks whose table was declined since init or the last change of \
         capacity.",
    ),
    (
        "fallbacks",
        "fallbacks counts from init in 64 bits: each job nearer than 560 m whose metadata, table \
         and detail together exceed the capacity.",
    ),
    (
        "evict",
        "evict counts from init in 64 bits: each whole entry that is dropped for room, and entries \
         are dropped, oldest first, only until the request fits.",
    ),
    (
        "misses",
        "A visible chunk nearer than 1,050 m that has no table joins misses, unless it is flagged \
         unavailable.",
    ),
    (
        "results.offset",
        "A visible chunk nearer than 1,050 m that has a table gets its offset into bands, and any \
         other job gets −1.",
    ),
    ("fullDetail", "A job nearer than 560 m gets detailed bands, unless its detail can never fit."),
    ("analytic", "An update at 560 m or more gets analytic bands, and so does a fallback."),
    (
        "entries.id",
        "An entry stays from its table's admission until it is evicted, and the victim is the one \
         with the lowest serial.",
    ),
    (
        "entries.detailed",
        "Detail stays until its entry is evicted, its table is sent again, or a job finds it \
         strictly beyond 1,150 m.",
    ),
    (
        "entries.serial",
        "Serials count from 1 after init in 64 bits, and an entry takes the next one when its \
         table is admitted or a job updates its lighting, and at no other time.",
    ),
    (
        "ls",
        "ls is the metadata plus each table and detail that was admitted and has not been evicted, \
         replaced, or released beyond 1,150 m.",
    ),
    ("cacheBytes", SUM),
    ("peak", PEAK),
    (
        "bands",
        "bands has four bytes for each building of each updated chunk, in job order, and in an \
         exact comparison they are those of the lighting function.",
    ),
    ("us", "us is the microseconds spent on the jobs, which are never negative."),
];

/// For the fields that have no row above, all of which the audit checks.
pub(super) const AUDITED_FIELDS: &str =
    "The entries' bytes follow from their prices, and the arena's figures from ls and peak.";

pub(super) fn of_check(check: Check) -> &'static str {
    match check {
        Check::HighWater => "After every command, ls equals the arena's high-water mark.",
        Check::Sum => SUM,
        Check::Price => PRICE,
        Check::Peak => PEAK,
        Check::Capacity => {
            "The arena is exactly as long as the capacity that was sent, and ls never exceeds it, \
             even inside a batch."
        }
        Check::Victim => "The victim of an eviction is the entry with the lowest serial.",
        Check::Unchanged => "A rejected command, like inspect, changes no counter, flag or entry.",
        Check::Telemetry => "A reply carries the counters as they are after its command.",
        Check::Protocol => REPLY_SHAPE,
        Check::Paint => "Every live byte is written, and no byte beyond the arena's peak.",
    }
}

/// For a command that was accepted, though it has this fault.
pub(super) fn of_code(code: Code) -> &'static str {
    match code {
        Code::NotInitialised => "Any command but init is rejected until an init has succeeded.",
        Code::OutOfRange => "A command is rejected if a number is outside its field's range.",
        Code::NotFinite => "A command is rejected if a number, rounded to its type, is not finite.",
        Code::InvertedBounds => "init is rejected if any chunk has a minimum above its maximum.",
        Code::WrongLength => "A table is rejected unless both arrays have 4 × bCount values.",
        Code::NotPreset => "A capacity that is no preset is rejected, unless anyCapacity is true.",
        Code::BelowMetadata => "A capacity below the worker's metadata is rejected.",
        Code::UnknownChunk => "A table or a job is rejected if the city has no such chunk.",
        Code::NotOwned => "A table or a job for another worker's chunk is rejected.",
        Code::DuplicateJob => "A batch that lists a chunk twice is rejected.",
        _ => "A port rejects what exceeds the limits that it announces.",
    }
}
