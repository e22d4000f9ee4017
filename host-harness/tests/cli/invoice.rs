use crate::{cellcity, column, failure, in_shibuya, json};

#[test]
fn the_workers_share_the_whole_city() {
    let invoice = json(&mut cellcity(&["invoice"]));
    assert_eq!([&invoice["buildings"], &invoice["chunks"]], [7770, 233]);
    assert_eq!(column(&invoice["workers"], "chunks"), [39, 39, 39, 39, 39, 38]);
    assert_eq!(column(&invoice["workers"], "buildings").iter().sum::<u64>(), 7770);
}

#[test]
fn a_chunks_invoice_is_what_a_worker_retains_for_it() {
    let chunk = &json(&mut cellcity(&["invoice", "--chunk", "100"]))["chunk"];
    assert_eq!(chunk["owner"], 4);
    let visit = json(&mut cellcity(&["fixture", "distance", "--chunk", "100"]));
    assert_eq!(column(&visit["steps"], "ls").into_iter().max(), chunk["totalBytes"].as_u64());
}

#[test]
fn an_unknown_chunk_is_bad_input() {
    assert!(failure(&mut cellcity(&["invoice", "--chunk", "233"]), 2).contains("233 chunks"));
}

#[test]
#[ignore = "needs CELLCITY_DATA"]
fn real_data_shibuya_has_the_expected_invoice() {
    let invoice = json(in_shibuya(&mut cellcity(&["invoice"])));
    assert_eq!([&invoice["buildings"], &invoice["chunks"]], [7704, 233]);
    assert_eq!(column(&invoice["workers"], "buildings"), [1323, 1283, 1400, 1252, 1337, 1109]);
    assert_eq!(
        column(&invoice["workers"], "upperBound"),
        [231_165, 229_895, 243_276, 236_979, 251_381, 212_397]
    );
}
