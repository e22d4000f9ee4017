//! The defmt log, which travels in the link's frames when the host asks for it.

use core::cell::RefCell;
use core::sync::atomic::{AtomicBool, Ordering};

use cellcity_core::link::{self, Response};
use cellcity_core::{Event, Rejection};
use critical_section::Mutex;
use heapless::Vec;

static ENABLED: AtomicBool = AtomicBool::new(false);

pub fn set_enabled(enabled: bool) {
    ENABLED.store(enabled, Ordering::Relaxed);
}

pub fn event(event: Event) {
    if !ENABLED.load(Ordering::Relaxed) {
        return;
    }
    match event {
        Event::Admitted { part, bytes } => defmt::info!("admitted {}: {=u32} bytes", part, bytes),
        Event::Declined { part, bytes } => defmt::info!("declined {}: {=u32} bytes", part, bytes),
        Event::Evicted { id, bytes } => {
            defmt::info!("evicted chunk {=u32}: {=u32} bytes", id, bytes)
        }
        _ => defmt::debug!("{}", event),
    }
    send_pending();
}

pub fn rejection(rejection: &Rejection) {
    if ENABLED.load(Ordering::Relaxed) {
        let Rejection { code, field, value, .. } = rejection;
        defmt::warn!("rejected {}: {} = {=f64}", code, field, value);
        send_pending();
    }
}

/// Holds one message, so that framing it does not add to the stack that encoding it took.
struct Pending {
    encoder: defmt::Encoder,
    bytes: Vec<u8, 48>,
}

static PENDING: Mutex<RefCell<Pending>> =
    Mutex::new(RefCell::new(Pending { encoder: defmt::Encoder::new(), bytes: Vec::new() }));

fn with_pending(action: impl FnOnce(&mut Pending)) {
    critical_section::with(|token| action(&mut PENDING.borrow_ref_mut(token)));
}

fn send_pending() {
    with_pending(|Pending { bytes, .. }| {
        if !bytes.is_empty() {
            link::send(&Response::Log(bytes), crate::wire::write);
            bytes.clear();
        }
    });
}

/// No message above overflows. One that did would be cut short, and the decoder would skip it.
fn append_to(bytes: &mut Vec<u8, 48>) -> impl FnMut(&[u8]) {
    |encoded| _ = bytes.extend_from_slice(encoded)
}

#[defmt::global_logger]
struct Logger;

// SAFETY: there is one core and no interrupt is enabled, so messages cannot interleave.
unsafe impl defmt::Logger for Logger {
    fn acquire() {
        with_pending(|Pending { encoder, bytes }| encoder.start_frame(append_to(bytes)));
    }

    unsafe fn write(data: &[u8]) {
        with_pending(|Pending { encoder, bytes }| encoder.write(data, append_to(bytes)));
    }

    unsafe fn release() {
        with_pending(|Pending { encoder, bytes }| encoder.end_frame(append_to(bytes)));
    }

    unsafe fn flush() {}
}
