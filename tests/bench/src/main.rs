//! The worker beside its peers. `docs/performance.md` has the figures and says how to read them.

mod allocators;
mod audit;
mod heaps;
mod importing;
mod lighting;
mod node;
mod scale;
mod timing;
mod tour;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cellcity::city::City;
use cellcity::import;
use cellcity::replay::Share;
use cellcity::trace::Trace;
use cellcity::worker::Capacity;

const WORKERS: u32 = 6;
const KIB: u32 = 1024;
const TOUR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../data/shibuya-tour.csv");

struct Subject {
    city_file: PathBuf,
    city: City,
    trace: Trace,
}

type Section = fn(&Subject) -> Result<()>;

const SECTIONS: [(&str, Section); 7] = [
    ("anew", lighting::run),
    ("tour", tour::run),
    ("memory", allocators::memory),
    ("compaction", allocators::compaction),
    ("scale", scale::run),
    ("import", importing::run),
    ("audit", audit::run),
];

fn shares(capacity_bytes: u32) -> impl Iterator<Item = Share> + Clone {
    (0..WORKERS).map(move |id| Share {
        id,
        worker_count: WORKERS,
        capacity: Capacity::any(capacity_bytes),
    })
}

fn read_shibuya(path: &Path) -> Result<City> {
    let mut options = import::Options::default();
    options.origin = Some("35.65945,139.70056".parse()?);
    options.half_extent_m = Some(1050.0);
    Ok(import::read(&[path], &options)?.city)
}

fn main() -> Result<()> {
    let names = SECTIONS.map(|(name, _)| name);
    let usage = format!("usage: cellcity-bench SHIBUYA.geojson [{}]...", names.join("|"));
    let mut args = std::env::args().skip(1);
    let city_file = PathBuf::from(args.next().context(usage.clone())?);
    let chosen: Vec<String> = args.collect();
    ensure!(chosen.iter().all(|name| names.contains(&name.as_str())), usage);

    let city = read_shibuya(&city_file)?;
    let trace = Trace::read(Path::new(TOUR), &city)?;
    let subject = Subject { city_file, city, trace };
    for (name, section) in SECTIONS {
        if chosen.is_empty() || chosen.iter().any(|chosen| chosen == name) {
            println!("## {name}");
            section(&subject)?;
            println!();
        }
    }
    Ok(())
}
