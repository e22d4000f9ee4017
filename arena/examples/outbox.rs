//! A radio's outbox: packets of any length wait in 64 bytes until they are acknowledged, in any
//! order. When a new one does not fit, the oldest are given up.

use cellcity_arena::{Arena, FixedArena, Handle, Refusal};

fn enqueue(outbox: &mut Arena<'_>, packet: &[u8]) -> Result<Handle, Box<dyn std::error::Error>> {
    loop {
        match outbox.alloc(packet.len()) {
            Ok(handle) => {
                outbox.get_mut(handle)?.copy_from_slice(packet);
                return Ok(handle);
            }
            Err(refusal @ Refusal::NeverFits { .. }) => return Err(refusal.into()),
            Err(refusal) => {
                // Blocks keep their order, so the lowest is the oldest.
                let oldest = outbox.blocks().next().ok_or(refusal)?;
                println!("{refusal}: giving up a packet of {} bytes", oldest.len);
                outbox.discard(oldest.handle)?;
            }
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut store = FixedArena::<64, 8>::new();
    let mut outbox = store.arena();

    let temperature = enqueue(&mut outbox, b"temperature 21.5 C")?;
    let door = enqueue(&mut outbox, b"door open")?;
    enqueue(&mut outbox, b"battery 3.1 V, 47 days left")?;
    outbox.free(door)?; // Acknowledged.
    enqueue(&mut outbox, b"humidity 40 percent")?; // Fits to the byte, across the old hole.
    enqueue(&mut outbox, b"door shut")?;

    if let Err(error) = outbox.free(temperature) {
        println!("a late acknowledgement does no harm: {error}");
    }
    for block in outbox.blocks() {
        println!("{:2}: {}", block.offset, outbox.get(block.handle)?.escape_ascii());
    }
    println!("{} of {} bytes in use, peak {}", outbox.high_water(), outbox.size(), outbox.peak());
    Ok(())
}
