//! Synthetic firmware is recorded with one cache, and `size` must predict the counters of another.

use cellcity_arena::cache::{Clock, Filled, Key, Observer, Recorder, Reservation};
use cellcity_arena::{Adaptive, AdmitError, Cache, FillError, Mode, config};
use serde_json::Value;

use super::{number, size, skewed_log};
use crate::{failure, json};

struct Ticks(u64);

impl Clock for Ticks {
    const NEW: Self = Self(0);

    fn now(&self) -> u64 {
        self.0
    }
}

config! { struct Timed { policy: Adaptive, clock: Ticks } }

type Subject<'a, K, O> = Cache<'a, K, Timed, O>;
/// A letter and its type size.
type Glyph = (char, u8);

/// Lines of twenty glyphs, each with its length.
fn text() -> impl Iterator<Item = Vec<(Glyph, usize)>> {
    let glyph = |&(key, _): &(u64, u32)| {
        let letter = ['"', ',', '\n', '字'].get(usize::from(key as u8)).copied();
        (
            (letter.unwrap_or(char::from(key as u8)), 12 + key as u8 % 3),
            10 + usize::from(key as u8) * 37 % 150,
        )
    };
    let lines: Vec<Vec<_>> =
        skewed_log(4000).chunks(20).map(|line| line.iter().map(glyph).collect()).collect();
    lines.into_iter()
}

/// What firmware does with its cache. It returns the calls that were refused.
trait Firmware {
    type Key: Key<Stored: bytemuck::Pod> + ?Sized + 'static;

    fn run(&self, cache: &mut Subject<'_, Self::Key, impl Observer<Self::Key>>) -> u64;
}

/// A glyph with no padding, so that it can lie in a buffer.
#[derive(Clone, Copy, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct GlyphKey(u32, u32);

fn key_of((letter, size): Glyph) -> GlyphKey {
    GlyphKey(letter.into(), size.into())
}

fn is_refused<T>(outcome: Result<T, FillError<()>>) -> u64 {
    matches!(outcome, Err(FillError::Refused(_))).into()
}

macro_rules! firmware {
    ($name:ident, $key:ty, |$cache:ident, $number:pat_param, $line:ident| $body:expr) => {
        struct $name;

        impl Firmware for $name {
            type Key = $key;

            fn run(&self, $cache: &mut Subject<'_, $key, impl Observer<$key>>) -> u64 {
                text().enumerate().map(|($number, $line)| $body).sum()
            }
        }
    };
}

firmware!(LockedLines, GlyphKey, |cache, _, line| {
    let mut refusals = 0;
    for &(glyph, len) in &line {
        refusals += is_refused(cache.get_or_insert_with(key_of(glyph), len, |_| Ok(())));
        let _ = cache.lock(&key_of(glyph));
    }
    line.iter().for_each(|&(glyph, _)| _ = cache.unlock(&key_of(glyph)));
    refusals
});

firmware!(DroppedSizes, GlyphKey, |cache, number, line| {
    let mut scope = cache.scope();
    let mut refusals = 0;
    for (glyph, len) in line {
        refusals += is_refused(scope.get_or_fill(key_of(glyph), 200, |_| Ok(len)));
        let _ = scope.hold(&key_of(glyph));
    }
    if number % 10 == 9 {
        scope.retain(|key, _| key.1 != 13);
    }
    refusals
});

firmware!(Downloads, str, |cache, _, line| {
    for ((letter, size), len) in line {
        let url = format!("/{size}/{letter}");
        if cache.get(&url).is_none() {
            let ticket = cache.reserve(&url, 256).unwrap().detach();
            Reservation::resume(&mut *cache, ticket).commit(len).unwrap();
        }
    }
    0
});

firmware!(WriteBack, u64, |cache, number, line| {
    for ((letter, _), len) in line {
        let sector = u64::from(letter) << 30;
        while let Err(AdmitError::Dirty(entry)) = match len % 3 {
            0 => cache.insert_dirty(sector, &[0; 64]),
            _ if cache.get(&sector).is_none() => cache.insert(sector, &[0; 64]),
            _ => Ok(()),
        } {
            cache.flush_entry(entry, |_, _| Ok::<(), ()>(())).unwrap();
        }
    }
    if number % 50 == 49 {
        cache.flush(|_, _| Ok::<(), ()>(())).unwrap();
    }
    0
});

/// Times pass 2³², and each name has its own lifetime.
fn tick(cache: &mut Subject<'_, str, impl Observer<str>>, len: usize) -> u64 {
    cache.clock_mut().0 += 1 << 24;
    cache.clock().now() + ((len as u64 * 4) << 24)
}

firmware!(ExpiringFills, str, |cache, _, line| {
    for (glyph, len) in line {
        let answer = Filled::new(len).deadline(tick(cache, len));
        cache.get_or_fill_entry(&format!("{glyph:?}"), 200, |_| Ok::<_, ()>(answer)).unwrap();
    }
    0
});

firmware!(ExpiringInserts, str, |cache, _, line| {
    for (glyph, len) in line {
        let (name, deadline) = (format!("{glyph:?}"), tick(cache, len));
        if cache.get(&name).is_none() {
            cache.insert(&name, &vec![0; len]).unwrap();
            cache.set_deadline(&name, deadline).unwrap();
        }
    }
    0
});

firmware!(ExpiringDownloads, str, |cache, _, line| {
    for (glyph, len) in line {
        let (name, deadline) = (format!("{glyph:?}"), tick(cache, len));
        if cache.get(&name).is_none() {
            let answer = Filled::new(len).deadline(deadline);
            cache.reserve(&name, 200).unwrap().commit_entry(answer).unwrap();
        }
    }
    0
});

firmware!(SlidingExpiry, str, |cache, _, line| {
    for (glyph, len) in line {
        let (name, deadline) = (format!("{glyph:?}"), tick(cache, len));
        cache.get_or_insert_with(&name, len, |_| Ok::<(), ()>(())).unwrap();
        cache.set_deadline(&name, deadline).unwrap();
    }
    0
});

fn record<F: Firmware>(firmware: &F, bytes: usize) -> String {
    let mut buffer = vec![0; bytes];
    let mut cache = Subject::<F::Key, Recorder<String>>::configured(&mut buffer, 150, 1).unwrap();
    firmware.run(&mut cache);
    cache.observer().output().clone()
}

/// Returns the predicted run, after a real cache of its numbers has given its counters.
#[track_caller]
fn assert_predicts<F: Firmware>(firmware: &F, capture: &str, flags: &str) -> Value {
    let run = json(&mut size(capture, &format!("--policy adaptive {flags}")))["runs"][0].take();
    let [bytes, entries, align, slack, max_move] =
        ["bytes", "entries", "align", "slack", "maxMove"].map(|field| number(&run, field) as usize);
    let mut buffer = vec![0; Subject::<F::Key, ()>::buffer_bytes(bytes, entries, align)];
    let mut cache = Subject::<F::Key, ()>::configured(&mut buffer, entries, align).unwrap();
    cache.set_capacity(bytes).unwrap();
    cache.set_mode(Mode::Bounded { slack, max_move });
    let (refusals, stats) = (firmware.run(&mut cache), cache.stats());
    assert_eq!(
        ["requests", "misses", "evictions", "movedBytes", "refusals"]
            .map(|field| number(&run, field)),
        [stats.hits + stats.misses, stats.misses, stats.evictions, stats.moved_bytes, refusals],
        "{flags}"
    );
    assert!(stats.evictions > 100);
    run
}

#[test]
fn the_prediction_is_exact_for_a_smaller_cache_and_a_larger_one() {
    fn assert_predicts_all(firmware: impl Firmware) {
        let capture = record(&firmware, 9000);
        for flags in ["--ram 4KiB", "--ram 9000", "--ram 6KiB --align 32"] {
            assert_predicts(&firmware, &capture, flags);
        }
    }
    assert_predicts_all(LockedLines);
    assert_predicts_all(DroppedSizes);
    assert_predicts_all(Downloads);
}

#[test]
fn entries_expire_in_the_replay_even_if_the_recording_cache_had_evicted_them() {
    fn assert_predicts_all(firmware: impl Firmware) {
        for recording_bytes in [6000, 30_000] {
            let capture = record(&firmware, recording_bytes);
            for flags in ["--bytes 2000 --entries 30", "--bytes 6000 --entries 80"] {
                assert_predicts(&firmware, &capture, flags);
            }
        }
    }
    assert_predicts_all(ExpiringFills);
    assert_predicts_all(ExpiringInserts);
    assert_predicts_all(ExpiringDownloads);
    assert_predicts_all(SlidingExpiry);
}

#[test]
fn deadlines_are_declared_and_priced() {
    config! { struct Declared { policy: Adaptive, clock: Ticks, slot: cellcity_arena::NarrowSlot } }
    let flags = "--policy adaptive --bytes 2000 --entries 30";
    let answer = json(&mut size(record(&ExpiringFills, 6000), flags));
    assert_eq!(
        number(&answer["runs"][0], "ramBytes") as usize,
        size_of::<cellcity_arena::FixedCache<str, 2000, 30, Declared>>()
    );
    let [rust, c] = ["rust", "c"].map(|language| answer["declaration"][language].to_string());
    assert!(rust.contains("clock: YourClock"), "{rust}");
    assert!(c.contains("CELLCITY_DEADLINE_BYTES(30)") && c.contains(".now = your_clock"), "{c}");
}

#[test]
fn refusals_and_write_back_are_predicted() {
    let run =
        assert_predicts(&LockedLines, &record(&LockedLines, 9000), "--bytes 1200 --entries 16");
    assert!(number(&run, "refusals") > 100);
    assert_predicts(&WriteBack, &record(&WriteBack, 12_000), "--bytes 5000 --entries 70");
}

#[test]
fn lines_are_found_among_prefixes_colours_messages_and_noise() {
    let clean = record(&LockedLines, 9000);
    let mut capture = "\0\0\u{ff}boot: 41,200\r\n".repeat(300);
    for (time, line) in clean.lines().enumerate() {
        capture += &match time % 3 {
            0 => format!("\x1b[0;32mI ({time}) cache: {line}\x1b[0m\r\n"),
            1 => format!("[00:00:{time},000] <inf> cache: {line}wifi up, @cc1,00,g,9,41,0000\n"),
            _ => format!("0.{time} {line}\n└─ app::log @ src/main.rs:20\n"),
        };
    }
    capture += "@cc1,ff,g,12";
    let [clean, noisy] =
        [clean, capture].map(|file| json(&mut size(file, "--ram 4KiB --policy lru")));
    assert_eq!(noisy["runs"], clean["runs"]);
    assert!(noisy["notes"][0].as_str().unwrap().starts_with("Skipped "), "{}", noisy["notes"]);
    assert_eq!(clean["notes"], serde_json::json!([]));
}

#[test]
fn a_restart_empties_the_cache_and_losses_are_told() {
    let capture = record(&DroppedSizes, 9000);
    let answer = |file: String| json(&mut size(file, "--policy lru --bytes 3000 --entries 50"));
    let misses = |answer: Value| number(&answer["runs"][0], "misses");
    assert_eq!(misses(answer(capture.repeat(2))), 2 * misses(answer(capture.clone())));

    let without = |one_in: usize| {
        let kept = capture.lines().enumerate().filter(|(number, _)| number % one_in != 1);
        kept.map(|(_, line)| format!("{line}\n")).collect::<String>()
    };
    assert!(answer(without(100_000))["notes"].to_string().contains("1 line went missing"));
    assert!(failure(&mut size(without(3), ""), 2).contains("mixes two caches"));
}

#[test]
fn a_recording_of_version_1_opens() {
    let answer = json(&mut size(
        include_str!("recording-v1.log"),
        "--policy lru --bytes 400 --entries 8 --exact",
    ));
    let run = &answer["runs"][0];
    assert_eq!(["requests", "misses", "refusals"].map(|field| number(run, field)), [7, 6, 1]);
    assert!(answer["notes"].as_array().unwrap().is_empty());
}
