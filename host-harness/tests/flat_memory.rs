//! A replay's memory does not grow with its poses. This is a test binary of its own, for its counting allocator.

use cellcity::city::City;
use cellcity::replay::{Share, replay};
use cellcity::trace::Trace;
use cellcity::worker::Capacity;
use cellcity::{Audited, Native};

#[test]
fn twenty_laps_hold_no_more_heap_than_two() {
    let city = City::synthetic();
    let trace = Trace::standard(&city);
    let share = Share { id: 0, worker_count: 6, capacity: Capacity::preset(64 * 1024) };
    // The second lap is the first to start from a used cache, as all later ones do.
    let [two, twenty] = [2, 20].map(|laps| {
        let views = trace.views().cycle().take(laps * trace.poses().len());
        allocation_counter::measure(|| {
            replay(Audited::new(Native::new(64 * 1024)), &city, share, views).unwrap();
        })
    });
    println!("most heap held: {} and {} bytes", two.bytes_max, twenty.bytes_max);
    assert!(twenty.count_total > 5 * two.count_total, "the allocations were not seen");
    assert_eq!(twenty.bytes_max, two.bytes_max);
}
