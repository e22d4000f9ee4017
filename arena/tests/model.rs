//! A state machine: random steps on an arena, and on a list of vectors that stands for it.

use cellcity_arena::{Arena, Directory, Handle, HandleError, Move, Refusal};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

const SLOTS: usize = 6;
const BUFFER_BYTES: usize = 48;
const PAINT: u8 = 0;

/// A length, aimed at the state that it will meet.
#[derive(Clone, Copy, Debug)]
enum Length {
    Bytes(usize),
    BesideFree(isize),
    BesideUnpinned(isize),
}

/// Each `Index` picks from all the handles ever issued, so some are stale.
#[derive(Clone, Copy, Debug)]
enum Step {
    Alloc(Length),
    AllocAt(u16, Length),
    Free(Index),
    Discard(Index),
    Pin(Index, bool),
    Pair(Index, Index),
    Compact,
    CutOff(Length),
    Resume(usize),
    ResetPeak,
    Renew,
}

fn step() -> impl Strategy<Value = Step> {
    let length = || {
        prop_oneof![
            8 => (0..9usize).prop_map(Length::Bytes),
            2 => (-1..=1isize).prop_map(Length::BesideFree),
            1 => (-1..=1isize).prop_map(Length::BesideUnpinned),
            1 => Just(Length::Bytes(usize::MAX)),
        ]
    };
    prop_oneof![
        12 => length().prop_map(Step::Alloc),
        6 => (0..=SLOTS as u16, length()).prop_map(|(slot, len)| Step::AllocAt(slot, len)),
        8 => any::<Index>().prop_map(Step::Free),
        12 => any::<Index>().prop_map(Step::Discard),
        8 => any::<(Index, bool)>().prop_map(|(pick, pinned)| Step::Pin(pick, pinned)),
        4 => any::<(Index, Index)>().prop_map(|(first, second)| Step::Pair(first, second)),
        2 => Just(Step::Compact),
        2 => length().prop_map(Step::CutOff),
        3 => (0..=BUFFER_BYTES).prop_map(Step::Resume),
        2 => Just(Step::ResetPeak),
        1 => Just(Step::Renew),
    ]
}

struct Block {
    /// `None` for a hole.
    handle: Option<Handle>,
    bytes: Vec<u8>,
    pinned: bool,
}

#[derive(Default)]
struct Model {
    /// Lowest first.
    blocks: Vec<Block>,
    size: usize,
    peak: usize,
    issued: Vec<Handle>,
    last_byte: u8,
}

impl Model {
    fn total(&self, counts: impl Fn(&Block) -> bool) -> usize {
        self.blocks.iter().filter(|block| counts(block)).map(|block| block.bytes.len()).sum()
    }

    fn free(&self) -> usize {
        self.size - self.total(|block| block.handle.is_some())
    }

    fn unpinned(&self) -> usize {
        self.size - self.total(|block| block.pinned)
    }

    fn bytes(&self, length: Length) -> usize {
        match length {
            Length::Bytes(bytes) => bytes,
            Length::BesideFree(more) => self.free().saturating_add_signed(more),
            Length::BesideUnpinned(more) => self.unpinned().saturating_add_signed(more),
        }
    }

    fn room(&self, needed: usize) -> Result<(), Refusal> {
        let (free, unpinned) = (self.free(), self.unpinned());
        match needed {
            _ if needed <= free => Ok(()),
            _ if needed <= unpinned => Err(Refusal::Full { needed, free }),
            _ => Err(Refusal::NeverFits { needed, free, unpinned }),
        }
    }

    fn handle_at(&self, slot: u16) -> Option<Handle> {
        self.blocks.iter().filter_map(|block| block.handle).find(|handle| handle.slot() == slot)
    }

    /// One of the last few, of which about half are live.
    fn pick(&self, index: Index) -> Option<Handle> {
        let recent = &self.issued[self.issued.len().saturating_sub(SLOTS + 2)..];
        (!recent.is_empty()).then(|| *index.get(recent))
    }

    fn find(&mut self, handle: Handle) -> Result<&mut Block, HandleError> {
        self.blocks.iter_mut().find(|block| block.handle == Some(handle)).ok_or(HandleError::Stale)
    }

    fn discard(&mut self, handle: Handle) -> Result<(), HandleError> {
        match self.find(handle)? {
            Block { pinned: true, .. } => return Err(HandleError::Pinned),
            block => block.handle = None,
        }
        Ok(())
    }

    /// Closes the holes, and gives the fewest copies that do so: from, to and length.
    fn compact(&mut self) -> Vec<[usize; 3]> {
        let (mut moves, mut from, mut to) = (Vec::new(), 0, 0);
        for run in self.blocks.chunk_by(|low, high| low.handle.is_some() == high.handle.is_some()) {
            let len = run.iter().map(|block| block.bytes.len()).sum();
            if run[0].handle.is_some() {
                moves.extend((from > to && len > 0).then_some([from, to, len]));
                to += len;
            }
            from += len;
        }
        self.blocks.retain(|block| block.handle.is_some());
        moves
    }

    /// Fills a new block with bytes that differ from its neighbours' and from the paint.
    fn adopt(&mut self, arena: &mut Arena, handle: Handle, len: usize) {
        assert!(!self.issued.contains(&handle), "a handle came round again");
        self.issued.push(handle);
        let mut next_byte = || {
            self.last_byte = self.last_byte % 255 + 1;
            self.last_byte
        };
        let bytes: Vec<u8> = (0..len).map(|_| next_byte()).collect();
        arena.get_mut(handle).unwrap().copy_from_slice(&bytes);
        self.blocks.push(Block { handle: Some(handle), bytes, pinned: false });
        self.peak = self.peak.max(self.total(|_| true));
    }

    fn take(&mut self, step: Step, arena: &mut Arena) -> Option<()> {
        let mut moves = Vec::new();
        let record = |run: Move| moves.push([run.from, run.to, run.len]);
        match step {
            Step::Alloc(length) => {
                let len = self.bytes(length);
                let vacant = (0..SLOTS as u16).find(|&slot| self.handle_at(slot).is_none());
                let expected = self.room(len).and(vacant.map(drop).ok_or(Refusal::NoSlot));
                let outcome = arena.alloc(len);
                assert_eq!(outcome.map(drop), expected);
                let handle = outcome.ok()?;
                self.compact();
                self.adopt(arena, handle, len);
            }
            Step::AllocAt(slot, length) => {
                let len = self.bytes(length);
                let vacant = usize::from(slot) < SLOTS && self.handle_at(slot).is_none();
                let expected = self.room(len).and(vacant.then_some(slot).ok_or(Refusal::NoSlot));
                let outcome = arena.alloc_at(slot, len, record);
                assert_eq!(outcome.map(Handle::slot), expected);
                let handle = outcome.ok()?;
                assert_eq!(moves, self.compact());
                self.adopt(arena, handle, len);
            }
            Step::Free(index) => {
                let handle = self.pick(index)?;
                let expected = self.discard(handle);
                assert_eq!(arena.free(handle), expected);
                expected.ok()?;
                self.compact();
            }
            Step::Discard(index) => {
                let handle = self.pick(index)?;
                assert_eq!(arena.discard(handle), self.discard(handle));
            }
            Step::Pin(index, pinned) => {
                let handle = self.pick(index)?;
                let outcome = if pinned { arena.pin(handle) } else { arena.unpin(handle) };
                assert_eq!(outcome, self.find(handle).map(|block| block.pinned = pinned));
            }
            Step::Pair(first, second) => {
                let (first, second) = (self.pick(first)?, self.pick(second)?);
                let mut contents = |handle| self.find(handle).map(|block| block.bytes.clone());
                let expected = contents(first).and_then(|bytes| Ok([bytes, contents(second)?]));
                let distinct = if first == second { Err(HandleError::Aliased) } else { Ok(()) };
                let pair = arena.get_pair_mut(first, second).map(|pair| pair.map(|b| b.to_vec()));
                assert_eq!(pair, expected.and_then(|pair| distinct.map(|()| pair)));
            }
            Step::Compact => {
                arena.compact(record);
                assert_eq!(moves, self.compact());
            }
            Step::CutOff(length) => {
                let size = self.size.saturating_sub(self.bytes(length));
                let expected = self.room(self.size - size);
                assert_eq!(arena.truncate(size, record), expected);
                expected.ok()?;
                assert_eq!(moves, self.compact());
                self.size = size;
            }
            Step::ResetPeak => {
                arena.reset_peak();
                self.peak = self.total(|_| true);
            }
            Step::Resume(_) | Step::Renew => {}
        }
        Some(())
    }

    fn compare(&mut self, arena: &Arena) {
        assert_eq!(arena.check(), Ok(()));
        assert_eq!(
            [arena.size(), arena.high_water(), arena.peak(), arena.free_bytes()],
            [self.size, self.total(|_| true), self.peak, self.free()]
        );
        let (mut listed, mut offset) = (arena.blocks(), 0);
        for Block { handle, bytes, pinned } in &self.blocks {
            if let Some(handle) = *handle {
                let found = listed.next().map(|b| (b.handle, b.offset, b.len, b.pinned));
                assert_eq!(found, Some((handle, offset, bytes.len(), *pinned)));
            }
            offset += bytes.len();
        }
        assert_eq!(listed.next(), None);
        for slot in 0..=SLOTS as u16 {
            assert_eq!(arena.handle_at(slot), self.handle_at(slot));
        }
        for handle in self.issued.clone() {
            assert_eq!(arena.get(handle), self.find(handle).map(|block| &block.bytes[..]));
        }
    }
}

fn run(steps: &[Step]) {
    let (mut buffer, mut directory) = ([PAINT; BUFFER_BYTES], Directory::<SLOTS>::new());
    let mut model = Model { size: BUFFER_BYTES, ..Model::default() };
    for &step in steps {
        let high_water = model.total(|_| true);
        match step {
            Step::Renew => {
                Arena::new(&mut buffer, &mut directory);
                model = Model { blocks: Vec::new(), size: BUFFER_BYTES, peak: 0, ..model };
            }
            Step::Resume(size) if size < high_water => {
                let refusal = Arena::resume(&mut buffer[..size], &mut directory).err();
                assert_eq!(refusal, Some(Refusal::Full { needed: high_water, free: size }));
            }
            Step::Resume(size) => model.size = size,
            _ => {}
        }
        buffer[high_water..].fill(PAINT);
        let mut arena = Arena::resume(&mut buffer[..model.size], &mut directory).unwrap();
        model.take(step, &mut arena);
        model.compare(&arena);
        let reach = high_water.max(arena.high_water());
        assert!(buffer[reach..].iter().all(|&byte| byte == PAINT), "a write past the high water");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_arena_agrees_with_a_list_of_vectors(steps in prop::collection::vec(step(), 0..120)) {
        run(&steps);
    }
}
