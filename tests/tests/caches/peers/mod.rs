//! What three other crates promise. Each opt-out is shown to be needed, and none is a fault of theirs.

mod lru;
mod quick_cache;
mod schnellru;

use cellcity::cache_kit::{Call, Kit, Order, Report, Rule, Subject};

/// Checks that it breaks each of `differences`, and no other rule.
fn survey<S: Subject>(kit: Kit<impl Fn(usize) -> S + Clone>, differences: &[Rule]) -> Report {
    let without = |except: Option<Rule>| {
        let rules = differences.iter().copied().filter(|&rule| Some(rule) != except);
        rules.fold(kit.clone(), Kit::without)
    };
    for &rule in differences {
        let failure = without(Some(rule)).run().expect_err(&format!("{rule:?} holds"));
        assert_eq!(failure.rule, Some(rule), "{failure}");
        println!("{failure}");
    }
    let report = without(None).assert();
    let heap = report.heap.unwrap();
    assert!(heap.heap_bytes > heap.reported_bytes, "{heap}");
    report
}

#[test]
fn lru_keeps_its_order() {
    let report = survey(Kit::new(lru::new).order(Order::Lru), &[]);
    assert_eq!(report.not_promised[..2], [Rule::Pins, Rule::Fill]);
}

#[test]
fn schnellru_drops_the_old_value_when_it_refuses_a_new_one() {
    let report = survey(Kit::new(schnellru::new).order(Order::Lru), &[Rule::Refusal]);
    assert_eq!(report.not_promised[..3], [Rule::Pins, Rule::Refusal, Rule::Fill]);
    let failure = Kit::new(schnellru::new).run().unwrap_err();
    assert_eq!(failure.calls, [Call::Insert(0, 0), Call::Insert(0, failure.budget + 1)]);
}

#[test]
fn quick_cache_without_pins_stays_within_its_budget() {
    survey(
        Kit::new(quick_cache::new).without(Rule::Pins),
        &[Rule::Refusal, Rule::Victims, Rule::Admission],
    );
}

#[test]
fn quick_cache_goes_over_budget_to_keep_its_pins() {
    survey(
        Kit::new(quick_cache::new),
        &[Rule::Budget, Rule::Refusal, Rule::Victims, Rule::Admission],
    );
}
