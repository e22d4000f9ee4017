//! Lines of JSON: the decoder, and the worker behind it against the model.

#![no_main]

use cellcity::kit::{Checked, Comparison};
use cellcity::protocol::Request;
use cellcity::{Native, session};

const MEMORY_BYTES: u32 = 256 * 1024;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut checked = Checked::new(Native::new(MEMORY_BYTES), Comparison::Exact);
    let mut lines = 0;
    for line in input.split(|&byte| byte == b'\n') {
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        lines += usize::from(!text.trim_ascii().is_empty());
        if let Ok(command) = Request::parse(line).command {
            // Compared as text, since NaN does not equal itself.
            let written = serde_json::to_string(&command).unwrap();
            let reread = Request::parse(written.as_bytes()).command.unwrap();
            assert_eq!(serde_json::to_string(&reread).unwrap(), written);
            checked.send(&command).unwrap();
        }
    }
    let mut replies = Vec::new();
    session::serve(Native::new(MEMORY_BYTES), input, &mut replies).unwrap();
    assert_eq!(replies.iter().filter(|&&byte| byte == b'\n').count(), lines);
});
