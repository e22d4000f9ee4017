//! The flags that save a transcript.

use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

const FIRST_BYTES: &[u8] = br#"{"type":"init""#;

#[derive(clap::Args)]
#[command(next_help_heading = "Transcript")]
pub struct TranscriptArgs {
    /// Save the commands sent, as `cellcity session` reads them
    #[arg(long, value_name = "FILE", global = true)]
    transcript: Option<PathBuf>,
    /// Let the transcript replace a file that is not an earlier transcript
    #[arg(long, global = true)]
    force: bool,
}

impl TranscriptArgs {
    /// Calls `run` with the transcript's writer, if one was asked for.
    ///
    /// It is written as the run goes, not atomically, since that of a failed run is the useful one.
    pub fn with<T>(
        &self,
        run: impl FnOnce(Option<&mut BufWriter<File>>) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let Some(path) = &self.transcript else { return run(None) };
        let cannot_write = || format!("cannot write {}", path.display());
        ensure!(
            self.force || is_replaceable(path).with_context(cannot_write)?,
            "{} exists and is not a transcript; add --force to replace it",
            path.display()
        );
        let mut writer = BufWriter::new(File::create(path).with_context(cannot_write)?);
        let outcome = run(Some(&mut writer))?;
        writer.flush().with_context(cannot_write)?;
        Ok(outcome)
    }
}

fn is_replaceable(path: &Path) -> std::io::Result<bool> {
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path)?.take(FIRST_BYTES.len() as u64).read_to_end(&mut start)?;
    }
    Ok(start.is_empty() || start == FIRST_BYTES)
}
