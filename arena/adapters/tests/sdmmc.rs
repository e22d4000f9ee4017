//! The cached card under embedded-sdmmc, on a real FAT image. The work and the failures are synthetic.

#[path = "../examples/common/image.rs"]
mod image;

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;

use cellcity_adapters::sdmmc::{CachedCard, Writes};
use cellcity_arena::FixedCache;
use embedded_sdmmc::{Block, BlockCount, BlockDevice, BlockIdx, Mode, VolumeIdx, VolumeManager};
use tempfile::NamedTempFile;

use crate::image::{Image, Stopped};

type Sectors = FixedCache<u32, { 16 * 512 }, 16>;

const FILES: usize = 40;
const ROUNDS: usize = 30;
const FIRST_SECTOR: u32 = 2048;
const SECTORS: u32 = 80_000;

/// Fails one write in `period`, and every call while it is pulled out.
struct Flaky {
    image: Image,
    period: u64,
    tries: Cell<u64>,
    is_pulled: Cell<bool>,
    errors: Cell<u64>,
}

impl Flaky {
    fn new(path: &Path, period: u64) -> Self {
        let [tries, errors] = Default::default();
        Self {
            image: Image::open(path).unwrap(),
            period,
            tries,
            is_pulled: Cell::new(false),
            errors,
        }
    }

    fn fail_if(&self, fails: bool) -> io::Result<()> {
        let fails = fails || self.is_pulled.get();
        self.errors.set(self.errors.get() + u64::from(fails));
        if fails { Err(io::Error::other("the card failed")) } else { Ok(()) }
    }
}

impl BlockDevice for Flaky {
    type Error = io::Error;

    fn read(&self, blocks: &mut [Block], first: BlockIdx) -> io::Result<()> {
        self.fail_if(false).and_then(|()| self.image.read(blocks, first))
    }

    fn write(&self, blocks: &[Block], first: BlockIdx) -> io::Result<()> {
        self.tries.set(self.tries.get() + 1);
        self.fail_if(self.tries.get().is_multiple_of(self.period))?;
        self.image.write(blocks, first)
    }

    fn num_blocks(&self) -> io::Result<BlockCount> {
        self.image.num_blocks()
    }
}

fn run(command: &mut Command) -> Vec<u8> {
    let output = command.env("MTOOLS_SKIP_CHECK", "1").output().unwrap();
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
    );
    output.stdout
}

/// A partition table, and FAT32 with clusters of one sector.
fn formatted() -> NamedTempFile {
    let mut image = NamedTempFile::new().unwrap();
    let mut table = [0; 512];
    table[450] = 0x0C;
    table[454..462].copy_from_slice(&[FIRST_SECTOR, SECTORS].map(u32::to_le_bytes).concat());
    table[510..].copy_from_slice(&[0x55, 0xAA]);
    image.write_all(&table).unwrap();
    image.as_file().set_len(u64::from(FIRST_SECTOR + SECTORS) * 512).unwrap();
    run(Command::new("mkfs.fat")
        .args(["-F32", "-s1", "--offset=2048"])
        .arg(image.path())
        .arg((SECTORS / 2).to_string()));
    image
}

fn records(file: usize, round: usize) -> impl Iterator<Item = String> {
    (0..12).map(move |record| format!("file {file}, reading {round}.{record}\n"))
}

/// Opens each file in turn, and appends twelve short records. `prepare` is called before each of those visits.
fn append(card: impl BlockDevice, mut prepare: impl FnMut(usize)) {
    let volumes = VolumeManager::new(card, Stopped);
    let volume = volumes.open_volume(VolumeIdx(0)).unwrap();
    let folder = volume.open_root_dir().unwrap();
    for visit in 0..ROUNDS * FILES {
        prepare(visit);
        let file = folder
            .open_file_in_dir(&*format!("{}.TXT", visit % FILES), Mode::ReadWriteCreateOrAppend)
            .unwrap();
        records(visit % FILES, visit / FILES)
            .for_each(|record| file.write(record.as_bytes()).unwrap());
        file.close().unwrap();
    }
    folder.close().unwrap();
    volume.close().unwrap();
}

fn assert_is_whole(image: &Path) {
    for file in 0..FILES {
        let mut mtype = Command::new("mtype");
        mtype
            .arg(format!("-i{}@@{}", image.display(), FIRST_SECTOR * 512))
            .arg(format!("::{file}.TXT"));
        let expected: String = (0..ROUNDS).flat_map(|round| records(file, round)).collect();
        assert!(run(&mut mtype) == expected.as_bytes(), "file {file} differs");
    }
    let partition = NamedTempFile::new().unwrap();
    fs::write(&partition, &fs::read(image).unwrap()[FIRST_SECTOR as usize * 512..]).unwrap();
    run(Command::new("fsck.fat").arg("-n").arg(partition.path()));
}

#[test]
#[ignore = "needs dosfstools and mtools"]
fn write_back_saves_four_writes_in_five_and_leaves_the_same_image() {
    let blank = formatted();
    let written = |writes: Option<Writes>| {
        let (image, mut sectors) = (NamedTempFile::new().unwrap(), Sectors::new());
        fs::copy(&blank, &image).unwrap();
        // With no room, every call goes to the card.
        sectors.set_capacity(writes.map_or(0, |_| sectors.capacity())).unwrap();
        let card = CachedCard::new(
            Image::open(image.path()).unwrap(),
            &mut sectors,
            writes.unwrap_or(Writes::Back),
        );
        append(&card, |_| {});
        card.flush().unwrap();
        assert_is_whole(image.path());
        (card.card().writes.get(), fs::read(&image).unwrap())
    };
    let [uncached, through, back] = [None, Some(Writes::Through), Some(Writes::Back)].map(written);
    println!("writes to the card: {} uncached, {} write-back", uncached.0, back.0);
    assert!(through == uncached && back.1 == uncached.1 && 5 * back.0 <= uncached.0);
}

#[test]
#[ignore = "needs dosfstools and mtools"]
fn failed_writes_and_a_pulled_card_lose_nothing_and_every_error_is_seen() {
    let (image, mut sectors, mut seen) = (formatted(), Sectors::new(), 0);
    let card = CachedCard::new(Flaky::new(image.path(), 100), &mut sectors, Writes::Back);
    let mut flush_down_to = |dirty| {
        while card.flush_down_to(dirty).is_err() {
            seen += 1;
            card.card().is_pulled.set(seen % 3 != 0 && card.card().is_pulled.get());
        }
    };
    append(&card, |visit| {
        let is_pulled = visit % 200 == 199;
        card.card().is_pulled.set(is_pulled);
        flush_down_to(if is_pulled { 0 } else { 8 });
    });
    flush_down_to(0);
    assert!(seen == card.card().errors.get() && seen > 20, "{seen}");
    assert_is_whole(image.path());
}

#[test]
fn a_sector_reads_as_its_last_accepted_write_whatever_fails() {
    for writes in [Writes::Through, Writes::Back] {
        let (image, mut sectors) = (NamedTempFile::new().unwrap(), Sectors::new());
        File::create(&image).unwrap().set_len(64 * 512).unwrap();
        let card = CachedCard::new(Flaky::new(image.path(), 7), &mut sectors, writes);
        let (mut accepted, mut seen) = ([0; 64], 0);
        for turn in 0..5000usize {
            let (number, mut block) =
                (turn * turn / 3 % 61, [Block { contents: [turn as u8; 512] }]);
            card.card().is_pulled.set(turn % 500 > 480);
            let outcome = match turn % 3 {
                0 => (&card)
                    .write(&block, BlockIdx(number as u32))
                    .map(|()| accepted[number] = turn as u8),
                _ => (&card)
                    .read(&mut block, BlockIdx(number as u32))
                    .map(|()| assert_eq!(block[0][9], accepted[number])),
            };
            seen += u64::from(outcome.is_err());
        }
        assert!(seen == card.card().errors.get() && seen > 100);
        card.card().is_pulled.set(false);
        while card.flush().is_err() {}
        assert!(fs::read(&image).unwrap().iter().step_by(512).eq(&accepted));

        (&card)
            .write(&[Block::new()], BlockIdx(0))
            .or_else(|_| (&card).write(&[Block::new()], BlockIdx(0)))
            .unwrap();
        card.forget();
        assert_eq!(card.dirty_sectors(), 0);
    }
}
