//! A card that is a file, and a clock that stands still.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use embedded_sdmmc::{Block, BlockCount, BlockDevice, BlockIdx, TimeSource, Timestamp};

pub struct Image {
    file: File,
    pub writes: Cell<u64>,
}

impl Image {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self { file: File::options().read(true).write(true).open(path)?, writes: Cell::new(0) })
    }

    fn at(&self, first: BlockIdx) -> io::Result<&File> {
        (&self.file).seek(SeekFrom::Start(first.into_bytes())).map(|_| &self.file)
    }
}

impl BlockDevice for Image {
    type Error = io::Error;

    fn read(&self, blocks: &mut [Block], first: BlockIdx) -> io::Result<()> {
        let mut file = self.at(first)?;
        blocks.iter_mut().try_for_each(|block| file.read_exact(&mut block.contents))
    }

    fn write(&self, blocks: &[Block], first: BlockIdx) -> io::Result<()> {
        self.writes.set(self.writes.get() + blocks.len() as u64);
        let mut file = self.at(first)?;
        blocks.iter().try_for_each(|block| file.write_all(&block.contents))
    }

    fn num_blocks(&self) -> io::Result<BlockCount> {
        Ok(BlockCount((self.file.metadata()?.len() / Block::LEN as u64) as u32))
    }
}

pub struct Stopped;

impl TimeSource for Stopped {
    fn get_timestamp(&self) -> Timestamp {
        Timestamp::from_calendar(2026, 1, 1, 0, 0, 0).expect("it is a date")
    }
}
