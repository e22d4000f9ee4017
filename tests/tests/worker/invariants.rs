//! The contract's invariants by name. Each is checked on every step of random scenarios, without the model.

use std::collections::HashMap;

use cellcity::protocol::{Command, Reply};
use cellcity::worker::{Capacity, Config, Event, Part, Telemetry};

use crate::steps::{Snapshot, Step, Subject, for_steps, for_steps_with};

/// `ls` before each event of the step, and after the last.
fn ls_through(step: &Step) -> Vec<u32> {
    let mut history = vec![if step.is_new_init() { 0 } else { step.before.telemetry.ls }];
    for event in &step.events {
        let ls = history[history.len() - 1];
        history.push(match *event {
            Event::Admitted { bytes, .. } => ls + bytes,
            Event::Evicted { bytes, .. }
            | Event::Replaced { bytes, .. }
            | Event::Released { bytes, .. } => ls - bytes,
            _ => ls,
        });
    }
    history
}

fn changes_capacity(step: &Step) -> bool {
    matches!(step.reply, Reply::Configured(now) if now.capacity != step.before.telemetry.capacity)
}

fn assert_every_byte_is_unchanged(Step { before, after, .. }: &Step) {
    assert!(before.rig.memory == after.rig.memory, "the memory changed");
    assert_eq!(format!("{:?}", before.rig.state), format!("{:?}", after.rig.state));
}

#[test]
fn ls_equals_the_high_water_mark_and_the_metadata_plus_the_entries() {
    for_steps(|Step { after: Snapshot { telemetry, entries, layout, .. }, .. }| {
        let cached: u32 = entries.iter().map(|entry| entry.bytes).sum();
        assert_eq!(telemetry.ls, telemetry.arena.high_water);
        assert_eq!(telemetry.ls, telemetry.metadata_bytes + cached);
        let end = layout.iter().fold(0, |end, block| {
            assert_eq!(block.offset, end, "a hole");
            end + block.bytes
        });
        assert_eq!(telemetry.ls, end);
        cached > 0
    });
}

#[test]
fn peak_equals_the_arenas_and_is_within_a_size_that_equals_the_capacity() {
    for_steps(|step| {
        let Telemetry { ls, peak, capacity, arena, .. } = step.after.telemetry;
        assert_eq!((peak, capacity), (arena.peak, arena.size));
        assert!(peak <= capacity);
        if step.is_new_init() || changes_capacity(step) {
            assert_eq!(peak, ls);
        } else {
            assert_eq!(
                peak,
                ls_through(step).into_iter().fold(step.before.telemetry.peak, u32::max)
            );
        }
        peak > ls
    });
}

#[test]
fn never_over_capacity_even_mid_batch() {
    for_steps(|step| {
        let (history, now) = (ls_through(step), step.after.telemetry);
        assert_eq!(history.last(), Some(&now.ls), "the events do not add up");
        let limit = now.capacity.max(if changes_capacity(step) { history[0] } else { 0 });
        assert!(history.iter().all(|&ls| ls <= limit), "{history:?} exceeds {limit}");
        let beyond = limit as usize..;
        assert!(step.before.rig.memory[beyond.clone()] == step.after.rig.memory[beyond]);
        history.iter().any(|&ls| ls > history[0].max(now.ls))
    });
}

#[test]
fn victims_go_in_least_recently_used_order() {
    for_steps_with(|step, by_age: &mut Vec<u32>| {
        let mut updates = step.updated();
        let touch = |by_age: &mut Vec<u32>, id| {
            by_age.retain(|&other| other != id);
            by_age.push(id);
        };
        let mut had_a_choice = false;
        for event in &step.events {
            match *event {
                Event::Admitted { part: Part::Metadata, .. } => by_age.clear(),
                Event::Admitted { part: Part::Table(id), .. } => touch(by_age, id),
                Event::Replaced { id, .. } => by_age.retain(|&other| other != id),
                // The batch has come as far as this chunk.
                Event::Refused { part: Some(Part::Detail(id)), .. } => {
                    let reached = updates.iter().position(|&updated| updated == id);
                    updates
                        .drain(..reached.map_or(0, |at| at + 1))
                        .for_each(|id| touch(by_age, id));
                }
                Event::Evicted { id, .. } => {
                    assert_eq!(id, by_age.remove(0));
                    had_a_choice |= by_age.len() > 1;
                }
                _ => {}
            }
        }
        updates.into_iter().for_each(|id| touch(by_age, id));
        let mut entries = step.after.entries.clone();
        entries.sort_by_key(|entry| entry.serial);
        assert_eq!(entries.iter().map(|entry| entry.id).collect::<Vec<_>>(), *by_age);
        had_a_choice
    });
}

#[test]
fn no_more_victims_than_needed() {
    for_steps(|step| {
        let (history, capacity) = (ls_through(step), step.after.telemetry.capacity);
        for (index, event) in step.events.iter().enumerate() {
            if let Event::Evicted { id, .. } = event {
                let wanted = step.events[index..].iter().find_map(|later| match later {
                    Event::Admitted { bytes, .. } => Some(*bytes),
                    _ => None,
                });
                assert!(history[index] + wanted.unwrap_or(0) > capacity, "{id} could have stayed");
            }
        }
        let victims = step.victims().len() as u64;
        let earlier = if step.is_new_init() { 0 } else { step.before.telemetry.evict };
        assert_eq!(step.after.telemetry.evict, earlier + victims);
        victims > 0 && !step.after.entries.is_empty()
    });
}

#[test]
fn the_pinned_entry_survives() {
    for_steps(|step| {
        let (mut pinned, mut made_room) = (None, false);
        for event in &step.events {
            match *event {
                Event::Refused { part: Some(Part::Detail(id)), .. } => pinned = Some(id),
                Event::Evicted { id, .. } if pinned.is_some() => {
                    assert_ne!(Some(id), pinned);
                    made_room = true;
                }
                _ => {}
            }
        }
        // The sharpest case: the chunk that asked was the oldest when the batch began.
        let oldest = step.before.entries.iter().min_by_key(|entry| entry.serial);
        match step.updated()[..] {
            [id] if made_room => {
                assert!(step.after.entry(id).is_some_and(|entry| entry.detailed));
                oldest.is_some_and(|oldest| oldest.id == id)
            }
            [id, ..] => made_room && oldest.is_some_and(|oldest| oldest.id == id),
            [] => false,
        }
    });
}

#[test]
fn detail_is_all_or_nothing() {
    for_steps_with(|step, (floor_height_m, prices): &mut (f64, HashMap<u32, [usize; 2]>)| {
        match (step.command, &step.reply) {
            (Command::Init { config, .. }, Reply::Ready(_)) => {
                *floor_height_m = config.floor_height_m
            }
            (Command::Table { chunk_id, floats, .. }, Reply::Ack { .. }) => {
                let detail = floats.chunks(4).map(|building| {
                    let floors =
                        (f64::from(building[2]) / *floor_height_m).round().clamp(1.0, 80.0);
                    12 + (floors * (f64::from(building[3]) * 2.2).round().clamp(4.0, 72.0)) as usize
                });
                prices.insert(*chunk_id, [5 * floats.len(), detail.sum()]);
            }
            _ => {}
        }
        for entry in &step.after.entries {
            let [table, detail] = prices[&entry.id];
            let held = |part| step.after.block(part).map(<[u8]>::len);
            assert_eq!(held(Part::Table(entry.id)), Some(table));
            assert_eq!(held(Part::Detail(entry.id)), entry.detailed.then_some(detail));
        }
        step.after.telemetry.fallbacks > step.before.telemetry.fallbacks
    });
}

#[test]
fn a_declined_request_evicts_nothing() {
    for_steps(|step| {
        let mut declined = false;
        for event in &step.events {
            if let Event::Declined { part, .. } = *event {
                let refusals = step.events.iter().filter(
                    |event| matches!(event, Event::Refused { part: asked, .. } if *asked == Some(part)),
                );
                assert_eq!(refusals.count(), 1, "{part:?} was asked for again");
                declined = true;
            }
        }
        let is_all_that_happened = declined && step.events.len() == 2;
        if is_all_that_happened {
            assert_eq!(step.before.layout, step.after.layout);
            assert_eq!(step.before.telemetry.evict, step.after.telemetry.evict);
        }
        is_all_that_happened && step.before.entries.len() > 1
    });
}

#[test]
fn a_rejected_command_leaves_every_byte_unchanged() {
    for_steps(|step| {
        let rejected = matches!(step.reply, Reply::Rejected(_));
        if rejected {
            assert_every_byte_is_unchanged(step);
        }
        rejected && !step.before.entries.is_empty()
    });
}

#[test]
fn inspect_leaves_every_byte_unchanged() {
    for_steps(|step| {
        let inspects = matches!(step.command, Command::Inspect);
        if inspects {
            assert_every_byte_is_unchanged(step);
        }
        inspects && !step.before.entries.is_empty()
    });
}

#[test]
fn compaction_preserves_every_blocks_contents() {
    for_steps(|step| {
        let (relit, mut moved) = (step.updated(), false);
        for old in step.before.layout.iter().filter(|_| !step.is_new_init()) {
            let rewritten = match (old.part, step.command) {
                (Part::Table(id), Command::Table { chunk_id, .. }) => id == *chunk_id,
                (Part::Detail(id), _) => relit.contains(&id),
                // Its flags may change.
                (Part::Metadata, _) => {
                    step.before.telemetry.unavailable != step.after.telemetry.unavailable
                }
                _ => false,
            };
            if let Some(contents) = step.after.block(old.part).filter(|_| !rewritten) {
                assert_eq!(step.before.block(old.part), Some(contents), "{:?}", old.part);
                moved |= old.bytes > 0 && !step.after.layout.contains(old);
            }
        }
        moved
    });
}

#[test]
fn equal_ticks_give_equal_bands_after_any_history() {
    for_steps_with(|step, (init, tables): &mut (Option<Command>, HashMap<u32, Command>)| {
        match (step.command, &step.reply) {
            (_, Reply::Ready(_)) => *init = Some(step.command.clone()),
            (Command::Table { chunk_id, .. }, Reply::Ack { .. }) => {
                tables.insert(*chunk_id, step.command.clone());
            }
            _ => {}
        }
        let (Command::Jobs { view, .. }, Reply::Done(done), Some(Command::Init { config, chunks })) =
            (step.command, &step.reply, &*init)
        else {
            return false;
        };
        let mut same_tick = *view;
        same_tick.time_s = (((view.time_s * 10.0).floor() + 0.5) / 10.0).min(1e12);
        let mut had_history = false;
        for &[id, _, _, offset] in done.jobs().iter().filter(|job| job[3] >= 0) {
            // A worker that has seen nothing but this chunk, at this capacity.
            let (id, mut fresh) = (id as u32, Subject::new(step.after.rig.memory.len()));
            let config = Config { capacity: Capacity::any(done.telemetry.capacity), ..*config };
            fresh.run(&Command::Init { config, chunks: chunks.clone() }, ());
            fresh.run(&tables[&id], ());
            let alone = Command::Jobs { frame: 0, view: same_tick, jobs: vec![id] };
            let Reply::Done(alone) = fresh.run(&alone, ()) else { panic!("{alone} failed") };
            assert_eq!(alone.jobs()[0][3], 0);
            assert_eq!(done.bands[offset as usize..][..alone.bands.len()], alone.bands);
            had_history |= alone.full_detail == 1 && step.before.entry(id).unwrap().detailed;
        }
        had_history
    });
}

#[test]
fn a_changed_capacity_resets_only_the_peak_and_the_flags() {
    for_steps(|step| {
        let (Reply::Configured(now), Step { before, after, .. }) = (&step.reply, step) else {
            return false;
        };
        if !changes_capacity(step) {
            assert_every_byte_is_unchanged(step);
            return false;
        }
        assert_eq!((now.peak, now.unavailable), (now.ls, 0));
        let (old, victims) = (before.telemetry, step.victims());
        assert_eq!(
            (now.id, now.metadata_bytes, now.dma_in, now.fallbacks, now.evict),
            (
                old.id,
                old.metadata_bytes,
                old.dma_in,
                old.fallbacks,
                old.evict + victims.len() as u64
            )
        );
        let survivors = before.entries.iter().filter(|entry| !victims.contains(&entry.id));
        assert!(survivors.eq(&after.entries));
        old.unavailable > 0 && old.peak > now.ls
    });
}
