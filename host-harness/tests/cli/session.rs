//! `cellcity session`, and the conformance vectors.

use serde_json::{Value, json};

use crate::{cellcity, shared_test_file, stdout};

fn session(input: impl Into<Vec<u8>>) -> Vec<Value> {
    stdout(cellcity(&["session"]).write_stdin(input))
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn every_conformance_vector_passes() {
    let mut checked = 0;
    for file in std::fs::read_dir(shared_test_file("conformance")).unwrap() {
        let path = file.unwrap().path();
        if path.extension().unwrap() != "jsonl" {
            continue;
        }
        let vectors: Vec<Value> = std::fs::read_to_string(&path)
            .unwrap()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        let replies = session(
            vectors.iter().map(|vector| format!("{}\n", vector["send"])).collect::<String>(),
        );
        assert_eq!(replies.len(), vectors.len());
        for (index, (vector, mut reply)) in vectors.iter().zip(replies).enumerate() {
            match reply["type"].as_str().unwrap() {
                "rejected" => assert!(reply["code"].is_string() && reply["message"].is_string()),
                "done" => {
                    assert!(reply["us"].is_f64());
                    reply["bandsLength"] = reply["bands"].as_array().unwrap().len().into();
                }
                _ => {}
            }
            for (field, expected) in vector["expect"].as_object().unwrap() {
                assert_eq!(&reply[field], expected, "{field} at {}:{}", path.display(), index + 1);
            }
            checked += 1;
        }
    }
    assert_eq!(checked, 739);
}

#[test]
fn an_unreadable_line_is_rejected_and_the_stream_goes_on() {
    let mut input = b"\xef\xbb\xbf{\"type\":\"init\",\"id\":0,\"chunks\":[],\"extra\":1e999}\r\n\n  \n[]\n{\n\xff\n".to_vec();
    input.extend(b"[".repeat(100_000));
    input.extend(b"\n{\"type\":\"inspect\"}");
    let types: Vec<Value> = session(input).into_iter().map(|reply| reply["type"].clone()).collect();
    assert_eq!(types, ["ready", "rejected", "rejected", "rejected", "rejected", "inspected"]);
}

#[test]
fn a_line_past_the_limit_is_rejected_once() {
    let mut input = vec![b'x'; cellcity::session::MAX_LINE_BYTES + 100];
    input.extend(b"\n{\"type\":\"init\",\"id\":0,\"chunks\":[]}\n");
    let replies = session(input);
    assert_eq!(
        (replies.len(), &replies[0]["code"], &replies[1]["type"]),
        (2, &json!("too-long"), &json!("ready"))
    );
}

#[test]
fn a_request_id_comes_back_as_it_was_written() {
    let output = stdout(
        cellcity(&["session"])
            .write_stdin(r#"{"type":"nap","requestId":[123456789012345678901234567890]}"#),
    );
    assert!(output.contains(r#""requestId":[123456789012345678901234567890]"#), "{output}");
}

#[test]
fn each_rejection_names_its_field_and_value() {
    let chunk = json!({"cx": 0, "cz": 0, "yMin": 0, "yMax": 9, "bBase": 0, "bCount": 1});
    let with = |mut base: Value, field: &str, value: Value| {
        base[field] = value;
        base
    };
    let init = json!({"type": "init", "id": 0, "workerCount": 2, "chunks": [chunk, chunk]});
    let second_chunk = |field, value| {
        with(init.clone(), "chunks", json!([chunk, with(chunk.clone(), field, value)]))
    };
    let table = json!({"type": "table", "chunkId": 0, "f32": [0, 0, 9, 4], "u8": [0, 0, 0, 0]});
    let jobs = json!({"type": "jobs", "frame": 0, "time": 0, "planes": vec![0; 24], "camX": 0, "camZ": 0, "jobs": [0]});
    let configure =
        |capacity: u32| json!({"type": "configure", "capacity": capacity, "anyCapacity": true});
    let cases = [
        (with(init.clone(), "id", json!(2)), "out-of-range", "id = 2 is not below workerCount = 2"),
        (
            with(init.clone(), "version", json!(2)),
            "unsupported-version",
            "version = 2 is not supported: this is version 1",
        ),
        (
            with(init.clone(), "capacity", json!(100)),
            "not-preset",
            "capacity = 100 is not a preset, and anyCapacity is not true",
        ),
        (with(init.clone(), "floorH", json!(0)), "out-of-range", "floorH = 0 is not positive"),
        (
            second_chunk("yMin", json!(10)),
            "inverted-bounds",
            "chunks[1].yMin = 10 is above its maximum",
        ),
        (
            second_chunk("cz", json!("NaN")),
            "not-finite",
            "chunks[1].cz = NaN is not finite, or is too large for its type",
        ),
        (second_chunk("yMax", Value::Null), "malformed", "chunks[1].yMax is missing or null"),
        (
            configure(44),
            "below-metadata",
            "capacity = 44 is below the worker's 45 bytes of metadata",
        ),
        (
            configure(u32::MAX),
            "above-memory",
            "capacity = 4294967295 is above this port's 268435456 bytes of memory",
        ),
        (
            with(table.clone(), "chunkId", json!(1)),
            "not-owned",
            "chunkId = 1 is another worker's chunk",
        ),
        (
            with(table.clone(), "u8", json!([0])),
            "wrong-length",
            "u8 has 1 values, not 4 for each of 1 buildings",
        ),
        (
            with(table.clone(), "u8", json!([0, 256])),
            "out-of-range",
            "u8[1] = 256 is not a whole number from 0 to 255",
        ),
        (
            with(table, "f32", json!([0, 0, 9, -4])),
            "out-of-range",
            "f32[3] = -4 is a negative height or radius",
        ),
        (
            with(jobs.clone(), "jobs", json!([0, 2])),
            "unknown-chunk",
            "jobs[1] = 2 is unknown: the city has 2 chunks",
        ),
        (with(jobs.clone(), "jobs", json!([0, 0])), "duplicate-job", "jobs[1] = 0 is listed twice"),
        (with(jobs, "camX", json!("1")), "malformed", "camX = \"1\" is not a number"),
    ];
    let lines: String = cases.iter().map(|(command, ..)| format!("{command}\n")).collect();
    let replies = session(format!("{init}\n{lines}"));
    assert_eq!(replies.len(), 1 + cases.len());
    for ((_, code, message), reply) in cases.iter().zip(&replies[1..]) {
        assert_eq!((&reply["code"], &reply["message"]), (&json!(code), &json!(message)));
    }
}
