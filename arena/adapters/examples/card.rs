//! Appends to `LOG.TXT` on the image of a card, with a write-back cache of 16 sectors.
//!
//! The image needs a partition table, and FAT16 or FAT32 in its first partition.

#[path = "common/image.rs"]
mod image;

use std::error::Error;
use std::path::PathBuf;

use cellcity_adapters::sdmmc::{CachedCard, Writes};
use cellcity_arena::FixedCache;
use embedded_sdmmc::{Mode, VolumeIdx, VolumeManager};

use crate::image::{Image, Stopped};

fn main() -> Result<(), Box<dyn Error>> {
    let path = PathBuf::from(std::env::args_os().nth(1).ok_or("name the image of a card")?);
    let mut sectors = FixedCache::<u32, { 16 * 512 }, 16>::new();
    let card = CachedCard::new(Image::open(&path)?, &mut sectors, Writes::Back);

    let volumes = VolumeManager::new(&card, Stopped);
    let volume = volumes.open_volume(VolumeIdx(0))?;
    let folder = volume.open_root_dir()?;
    let log = folder.open_file_in_dir("LOG.TXT", Mode::ReadWriteCreateOrAppend)?;
    for reading in 0..100 {
        // This leaves room for the next write, so that an error of the card cannot strike in its middle.
        card.flush_down_to(8)?;
        log.write(format!("reading {reading}\n").as_bytes())?;
    }
    log.close()?;
    folder.close()?;
    volume.close()?;

    // Only now is it safe to cut the power.
    card.flush()?;
    println!("100 lines took {} writes to the card", card.card().writes.get());
    Ok(())
}
