//! The ways to make a list of commands smaller.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use cellcity_core::{Capacity, Config, View};

use crate::protocol::Command;

/// A removed command leaves a gap until the pass ends, so that other edits keep their places.
pub(super) type Run = Vec<Option<Command>>;

#[derive(Clone, Debug)]
pub(super) enum Edit {
    Remove(Range<usize>),
    /// Keeps only the chunks that some command names, of those that this `init` gives its worker.
    DropUnusedChunks(usize),
    /// Keeps only the worker's own chunks.
    DropOtherWorkers(usize),
    /// Drops these of the worker's chunks, counted from its first, with their tables and jobs.
    DropChunks(usize, Range<usize>),
    DropLastChunks(usize, usize),
    /// Drops these buildings from the table's chunk.
    DropBuildings(usize, Range<usize>),
    DropJobs(usize, Range<usize>),
    OpenPlanes(usize),
    ZeroTime(usize),
    ZeroColumn(usize, usize),
}

/// Halves, quarters and so on of `0..length`. Those of one size go from the end backwards.
fn parts(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = (0..usize::BITS - length.leading_zeros()).rev().map(|power| 1 << power);
    sizes.flat_map(move |size| {
        (0..length).step_by(size).rev().map(move |start| start..length.min(start + size))
    })
}

impl Edit {
    /// The first to try is last. Time may run out, so each kind of edit tries its coarse cuts
    /// before any tries its fine ones.
    pub fn all(run: &Run) -> Vec<Self> {
        // Each edit is ranked by how many of its size there are in the run.
        let rank = |whole: usize, part: &Range<usize>| whole / part.len().next_power_of_two();
        let commands = run.len();
        let mut ranked: Vec<(usize, Self)> =
            parts(commands).map(|part| (rank(commands, &part), Self::Remove(part))).collect();
        let inits = run.iter().filter(|one| matches!(one, Some(Command::Init { .. }))).count();
        for (index, command) in run.iter().enumerate() {
            match command {
                Some(Command::Init { config, chunks }) => {
                    let whole = [Self::DropUnusedChunks(index), Self::DropOtherWorkers(index)];
                    ranked.extend(whole.map(|edit| (8 * inits, edit)));
                    let owned = chunks.len().div_ceil(config.worker_count.max(1) as usize);
                    for part in parts(owned) {
                        ranked
                            .push((8 * inits * rank(owned, &part), Self::DropChunks(index, part)));
                    }
                    for part in parts(chunks.len()).filter(|part| part.start == 0) {
                        ranked.push((commands, Self::DropLastChunks(index, part.end)));
                    }
                }
                Some(Command::Table { floats, .. }) => {
                    let buildings = floats.len() / 4;
                    for part in parts(buildings) {
                        let rank = 2 * commands * rank(buildings, &part).max(1);
                        ranked.push((rank, Self::DropBuildings(index, part)));
                    }
                    ranked.extend((0..4).map(|n| (4 * commands, Self::ZeroColumn(index, n))));
                }
                Some(Command::Jobs { jobs, .. }) => {
                    for part in parts(jobs.len()) {
                        let rank = 2 * commands * rank(jobs.len(), &part).max(1);
                        ranked.push((rank, Self::DropJobs(index, part)));
                    }
                    let simpler = [Self::OpenPlanes(index), Self::ZeroTime(index)];
                    ranked.extend(simpler.map(|edit| (4 * commands, edit)));
                }
                _ => {}
            }
        }
        ranked.reverse();
        ranked.sort_by_key(|&(rank, _)| Reverse(rank));
        ranked.into_iter().map(|(_, edit)| edit).collect()
    }

    /// `None` if it would change nothing, as when another edit has removed its target.
    pub fn apply(self, run: &Run) -> Option<Run> {
        match (&self, run[self.index()].as_ref()) {
            (Self::Remove(range), _) if run[range.clone()].iter().any(Option::is_some) => {
                let mut edited = run.clone();
                edited[range.clone()].fill(None);
                Some(edited)
            }
            (Self::DropUnusedChunks(_), Some(Command::Init { config, chunks })) => {
                let group_of = |id: u32| id.checked_div(config.worker_count);
                let used: BTreeSet<_> = named_ids(run).map(group_of).collect();
                keep_chunks(run, *config, chunks.len(), |id| used.contains(&group_of(id)))
            }
            (Self::DropOtherWorkers(_), Some(Command::Init { config, chunks })) => {
                let is_owned = |id: u32| id.checked_rem(config.worker_count) == Some(config.id);
                let mut edited = keep_chunks(run, *config, chunks.len(), is_owned)?;
                for command in edited.iter_mut().flatten() {
                    if let Command::Init { config, .. } = command {
                        (config.id, config.worker_count) = (0, 1);
                    }
                }
                Some(edited)
            }
            (Self::DropChunks(_, slots), Some(Command::Init { config, chunks })) => {
                let stays =
                    |id: u32| !slots.contains(&((id / config.worker_count.max(1)) as usize));
                keep_chunks(run, *config, chunks.len(), stays)
            }
            (&Self::DropLastChunks(index, count), Some(Command::Init { config, chunks })) => {
                let chunks = chunks[..chunks.len().checked_sub(count)?].into();
                put(run, index, Command::Init { config: *config, chunks })
            }
            (Self::DropBuildings(_, rows), Some(Command::Table { chunk_id, floats, .. }))
                if 4 * rows.end <= floats.len() =>
            {
                Some(drop_buildings(run, *chunk_id, rows))
            }
            (Self::DropJobs(index, part), Some(Command::Jobs { frame, view, jobs })) => {
                let jobs = [jobs.get(..part.start)?, jobs.get(part.end..)?].concat();
                put(run, *index, Command::Jobs { frame: *frame, view: *view, jobs })
            }
            (&Self::OpenPlanes(index), Some(Command::Jobs { frame, view, jobs }))
                if view.planes != View::OPEN_PLANES =>
            {
                let view = View { planes: View::OPEN_PLANES, ..*view };
                put(run, index, Command::Jobs { frame: *frame, view, jobs: jobs.clone() })
            }
            (&Self::ZeroTime(index), Some(Command::Jobs { frame, view, jobs }))
                if view.time_s != 0.0 =>
            {
                let view = View { time_s: 0.0, ..*view };
                put(run, index, Command::Jobs { frame: *frame, view, jobs: jobs.clone() })
            }
            (
                &Self::ZeroColumn(index, column),
                Some(Command::Table { chunk_id, floats, bytes }),
            ) if floats.iter().skip(column).step_by(4).any(|&value| value != 0.0) => {
                let mut floats = floats.clone();
                floats.iter_mut().skip(column).step_by(4).for_each(|value| *value = 0.0);
                put(
                    run,
                    index,
                    Command::Table { chunk_id: *chunk_id, floats, bytes: bytes.clone() },
                )
            }
            _ => None,
        }
    }

    fn index(&self) -> usize {
        let (Self::Remove(Range { start: index, .. })
        | Self::DropUnusedChunks(index)
        | Self::DropOtherWorkers(index)
        | Self::DropChunks(index, _)
        | Self::DropLastChunks(index, _)
        | Self::DropBuildings(index, _)
        | Self::DropJobs(index, _)
        | Self::OpenPlanes(index)
        | Self::ZeroTime(index)
        | Self::ZeroColumn(index, _)) = self;
        *index
    }
}

fn put(run: &Run, index: usize, command: Command) -> Option<Run> {
    Some([&run[..index], &[Some(command)], &run[index + 1..]].concat())
}

fn named_ids(run: &Run) -> impl Iterator<Item = u32> {
    let ids = run.iter().flatten().flat_map(|command| match command {
        Command::Table { chunk_id, .. } => std::slice::from_ref(chunk_id),
        Command::Jobs { jobs, .. } => jobs,
        _ => &[],
    });
    ids.copied()
}

/// Renumbers the chunks that stay, of a city of `length`. Each capacity loses the metadata of those
/// that go, so the same bytes are free. `None` if all stay.
fn keep_chunks(
    run: &Run,
    config: Config,
    length: usize,
    stays: impl Fn(u32) -> bool,
) -> Option<Run> {
    let gone: Vec<u32> = (0..length as u32).filter(|&id| !stays(id)).collect();
    if gone.is_empty() {
        return None;
    }
    let new_id = |id: u32| gone.binary_search(&id).err().map(|below| id - below as u32);
    let owned = gone.iter().filter(|id| id.checked_rem(config.worker_count) == Some(config.id));
    let freed_bytes = 45 * owned.count() as u32;
    let lower = |capacity: &mut Capacity| {
        if freed_bytes > 0 {
            *capacity = Capacity::any(capacity.bytes.saturating_sub(freed_bytes));
        }
    };
    let renumber = |mut command: Command| {
        match &mut command {
            Command::Init { config, chunks } => {
                lower(&mut config.capacity);
                let kept = (0..).zip(chunks.iter()).filter(|&(id, _)| new_id(id).is_some());
                *chunks = kept.map(|(_, &chunk)| chunk).collect();
            }
            Command::Configure(capacity) => lower(capacity),
            Command::Table { chunk_id, .. } => *chunk_id = new_id(*chunk_id)?,
            Command::Jobs { jobs, .. } => *jobs = jobs.iter().copied().filter_map(new_id).collect(),
            Command::Inspect => {}
        }
        Some(command)
    };
    Some(run.iter().map(|command| command.clone().and_then(renumber)).collect())
}

fn drop_buildings(run: &Run, id: u32, rows: &Range<usize>) -> Run {
    let (mut edited, values) = (run.clone(), 4 * rows.start..4 * rows.end);
    for command in edited.iter_mut().flatten() {
        match command {
            Command::Init { chunks, .. } => {
                if let Some(chunk) = std::sync::Arc::make_mut(chunks).get_mut(id as usize) {
                    chunk.building_count = chunk.building_count.saturating_sub(rows.len() as u32);
                }
            }
            Command::Table { chunk_id, floats, bytes } if *chunk_id == id => {
                floats.drain(values.start.min(floats.len())..values.end.min(floats.len()));
                bytes.drain(values.start.min(bytes.len())..values.end.min(bytes.len()));
            }
            _ => {}
        }
    }
    edited
}
