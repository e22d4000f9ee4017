//! If `arena` or `core` logged through defmt, or brought a panic handler, this would not link.

#![cfg(test)]

use cellcity_arena::FixedArena;
use cellcity_core::{Capacity, Chunk, Code, Config, State, Worker};

#[test]
fn every_feature_links_on_the_host() {
    assert!(FixedArena::<4, 1>::new().arena().alloc(5).is_err());

    let (mut memory, mut state) = ([0; 64], State::<1, 3>::new());
    let mut worker = Worker::new(&mut memory, &mut state);
    let config = Config { capacity: Capacity::any(64), ..Config::new(0) };
    assert_eq!(worker.init(config, &[Chunk::around(0.0, 0.0)]).unwrap().ls, 45);
    assert_eq!(worker.configure(Capacity::any(44)).unwrap_err().code, Code::BelowMetadata);
}
