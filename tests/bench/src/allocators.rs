//! The tour's allocations, played into the arena and into three general allocators.

use std::alloc::Layout;
use std::collections::HashSet;
use std::ptr::NonNull;
use std::time::Instant;

use anyhow::{Result, ensure};
use cellcity::city::City;
use cellcity::protocol::{Command, Reply};
use cellcity::replay::{Share, replay};
use cellcity::trace::Trace;
use cellcity::worker::{Event, PRESETS, Part};
use cellcity::{Audited, Driver, Native};
use cellcity_arena::{Arena, Directory, Move};

use crate::heaps::{Heap, LinkedListHeap, RlsfHeap, TalcHeap};
use crate::timing::best_of;
use crate::{KIB, Subject, WORKERS, shares};

const BLOCKS: usize = 1024;
/// Enough that no general allocator fails, so that all are timed on the same work.
const AMPLE_BYTES: usize = 1 << 20;

#[derive(Clone, Copy)]
enum Step {
    Alloc { block: u16, bytes: usize },
    Free { block: u16 },
    EndOfCommand,
}

/// What one worker asked of its arena and was granted.
struct Recorder {
    worker: Native,
    steps: Vec<Step>,
    live: HashSet<u16>,
}

impl Driver for Recorder {
    fn send(&mut self, command: &Command) -> Result<Reply, cellcity::Error> {
        let table = |id: u32| (1 + 2 * (id / WORKERS)) as u16;
        let reply = self.worker.run(command, |event| {
            let freed = match event {
                Event::Admitted { part, bytes } if bytes > 0 => {
                    let block = match part {
                        Part::Table(id) => table(id),
                        Part::Detail(id) => table(id) + 1,
                        _ => 0,
                    };
                    self.live.insert(block);
                    return self.steps.push(Step::Alloc { block, bytes: bytes as usize });
                }
                Event::Evicted { id, .. } | Event::Replaced { id, .. } => table(id)..table(id) + 2,
                Event::Released { id, .. } => table(id) + 1..table(id) + 2,
                _ => return,
            };
            self.steps.extend(
                freed.filter(|block| self.live.remove(block)).map(|block| Step::Free { block }),
            );
        });
        self.steps.push(Step::EndOfCommand);
        Ok(reply)
    }
}

fn record(city: &City, trace: &Trace, capacity: u32) -> Result<Vec<Vec<Step>>> {
    ensure!(
        2 * city.owned_by(0, WORKERS).count() < BLOCKS,
        "the city has too many chunks for this benchmark"
    );
    let steps = |share: Share| {
        let mut recorder =
            Recorder { worker: Native::new(capacity), steps: Vec::new(), live: HashSet::new() };
        replay(&mut recorder, city, share, trace.views())?;
        Ok(recorder.steps)
    };
    shares(capacity).map(steps).collect()
}

#[derive(Default)]
struct Tally {
    failures: usize,
    nanoseconds: f64,
}

type Player = fn(&[Vec<Step>], &mut [u8]) -> Tally;

const PLAYERS: [(&str, Player); 4] = [
    ("arena", |workers, memory| play_arena(workers, memory, |arena| arena.compact(|_| {}))),
    ("talc", play_heap::<TalcHeap>),
    ("rlsf", play_heap::<RlsfHeap>),
    ("linked_list", play_heap::<LinkedListHeap>),
];

fn play_heap<H: Heap>(workers: &[Vec<Step>], memory: &mut [u8]) -> Tally {
    let mut tally = Tally::default();
    for steps in workers {
        // SAFETY: the heap is dropped before the memory is used again.
        let mut heap = unsafe { H::over(NonNull::from(&mut *memory)) };
        let mut blocks = [None; BLOCKS];
        let started = Instant::now();
        for &step in steps {
            match step {
                Step::Alloc { block, bytes } => {
                    let granted = Layout::array::<u8>(bytes)
                        .ok()
                        .and_then(|layout| Some((heap.alloc(layout)?, layout)));
                    tally.failures += usize::from(granted.is_none());
                    blocks[usize::from(block)] = granted;
                }
                Step::Free { block } => {
                    if let Some((block, layout)) = blocks[usize::from(block)].take() {
                        // SAFETY: it came from this heap, and `take` lets it be freed only once.
                        unsafe { heap.free(block, layout) };
                    }
                }
                Step::EndOfCommand => {}
            }
        }
        tally.nanoseconds += started.elapsed().as_nanos() as f64;
    }
    tally
}

/// `compact` is called just where the worker's arena compacts: when there may be holes, before an
/// allocation and at the end of a command.
fn play_arena(
    workers: &[Vec<Step>],
    memory: &mut [u8],
    mut compact: impl FnMut(&mut Arena<'_>),
) -> Tally {
    let mut tally = Tally::default();
    let mut directory = Directory::<BLOCKS>::new();
    for steps in workers {
        let mut arena = Arena::new(memory, &mut directory);
        let mut has_holes = false;
        let started = Instant::now();
        for &step in steps {
            if let Step::Free { block } = step {
                has_holes |=
                    arena.handle_at(block).is_some_and(|handle| arena.discard(handle).is_ok());
            } else if std::mem::take(&mut has_holes) {
                compact(&mut arena);
            }
            if let Step::Alloc { block, bytes } = step {
                tally.failures += usize::from(arena.alloc_at(block, bytes, |_| {}).is_err());
            }
        }
        tally.nanoseconds += started.elapsed().as_nanos() as f64;
    }
    tally
}

fn allocations(workers: &[Vec<Step>]) -> impl Iterator<Item = usize> {
    workers.iter().flatten().filter_map(|step| match step {
        Step::Alloc { bytes, .. } => Some(*bytes),
        _ => None,
    })
}

pub fn memory(Subject { city, trace, .. }: &Subject) -> Result<()> {
    println!(
        "failures in a heap of the capacity, and the smallest heap from the capacity up, by 1%, with none"
    );
    println!("KiB allocations{}", PLAYERS.map(|(name, _)| format!("{name:>18}")).concat());
    let mut memory = vec![0; AMPLE_BYTES];
    for capacity in PRESETS {
        let workers = record(city, trace, capacity)?;
        let count = allocations(&workers).count();
        let cells = PLAYERS.map(|(_, play)| {
            let mut failures_at = |percent: usize| {
                play(&workers, &mut memory[..capacity as usize * percent / 100]).failures
            };
            let failed = 100.0 * failures_at(100) as f64 / count as f64;
            let needed = (100..=400)
                .find(|&percent| failures_at(percent) == 0)
                .map_or(f64::INFINITY, |percent| percent as f64 / 100.0);
            format!("{failed:10.1}% {needed:5.2}x")
        });
        println!("{:3} {count:11}{}", capacity / KIB, cells.concat());
    }
    Ok(())
}

pub fn compaction(Subject { city, trace, .. }: &Subject) -> Result<()> {
    println!(
        "ns per allocation or free; then bytes moved per byte admitted, and compaction's share of the replay"
    );
    println!(
        "KiB{}  moved  of audited  of bare",
        PLAYERS.map(|(name, _)| format!("{name:>12}")).concat()
    );
    let mut memory = vec![1; AMPLE_BYTES];
    for capacity in PRESETS {
        let workers = record(city, trace, capacity)?;
        let operations =
            workers.iter().flatten().filter(|step| !matches!(step, Step::EndOfCommand)).count();
        let mut moved = 0;
        play_arena(&workers, &mut memory, |arena| arena.compact(|run: Move| moved += run.len));

        let mut worker = Native::new(capacity);
        let [arena, talc, rlsf, linked_list, compacting, audited, bare] = best_of(40, |_| {
            let tallies = PLAYERS.map(|(_, play)| play(&workers, &mut memory));
            ensure!(
                tallies.iter().all(|tally| tally.failures == 0),
                "an allocator failed with ample memory"
            );
            let [arena, talc, rlsf, linked_list] = tallies.map(|tally| tally.nanoseconds);
            let mut compacting = 0.0;
            play_arena(&workers, &mut memory, |arena| {
                let started = Instant::now();
                arena.compact(|_| {});
                compacting += started.elapsed().as_nanos() as f64;
            });
            let audited =
                crate::audit::time_replays(Audited::new(&mut worker), city, trace, capacity)?;
            let bare = crate::audit::time_replays(&mut worker, city, trace, capacity)?;
            Ok([arena, talc, rlsf, linked_list, compacting, audited, bare])
        })?;
        println!(
            "{:3}{} {:6.1} {:10.1}% {:7.1}%",
            capacity / KIB,
            [arena, talc, rlsf, linked_list]
                .map(|time| format!("{:12.0}", time / operations as f64))
                .concat(),
            moved as f64 / allocations(&workers).sum::<usize>() as f64,
            100.0 * compacting / audited,
            100.0 * compacting / bare,
        );
    }
    Ok(())
}
