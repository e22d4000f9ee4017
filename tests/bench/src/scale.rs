//! Ten times the city, ten times the poses, and 5,000 chunks in one worker.

use std::time::Instant;

use anyhow::Result;
use cellcity::city::{Building, City};
use cellcity::protocol::{Command, Reply};
use cellcity::replay::{Share, replay};
use cellcity::worker::{Capacity, Chunk, View};
use cellcity::{Driver, Native};

use crate::timing::{best_of, nanoseconds};
use crate::{KIB, Subject, WORKERS, shares};

const MANY_CHUNKS: usize = 5000;

pub fn run(Subject { city, trace, .. }: &Subject) -> Result<()> {
    let views: Vec<View> = trace.views().collect();
    let tenfold = repeated(city, 10 * city.chunks().len())?;
    let crowded = repeated(city, MANY_CHUNKS)?;
    let alone = [Share { id: 0, worker_count: 1, capacity: Capacity::default() }];
    let usual = |kib: u32| Spent::replaying(city, &views, 1, shares(kib * KIB));

    let pair = |name: &str, large: &dyn Fn() -> Result<Spent>, usual_kib: u32| -> Result<()> {
        let [job, usual_job, table, usual_table] = best_of(15, |_| {
            let (large, usual) = (large()?, usual(usual_kib)?);
            Ok([large.per_job(), usual.per_job(), large.per_table(), usual.per_table()])
        })?;
        println!("{name}");
        compare("time per job", job, usual_job);
        compare("time per table", table, usual_table);
        Ok(())
    };
    let at_64_kib = |city, laps| Spent::replaying(city, &views, laps, shares(64 * KIB));
    pair("ten times the city, at 64 KiB", &|| at_64_kib(&tenfold, 1), 64)?;
    pair("ten times the poses, at 64 KiB", &|| at_64_kib(city, 10), 64)?;
    let in_one_worker = || Spent::replaying(&crowded, &views, 1, alone);
    pair("5,000 chunks in one worker, at 256 KiB", &in_one_worker, 256)?;

    let usual_chunks = city.owned_by(0, WORKERS).count();
    let [few, some, many] = best_of(200, |_| {
        Ok([
            time_per_victim(usual_chunks)?,
            time_per_victim(10 * usual_chunks)?,
            time_per_victim(MANY_CHUNKS)?,
        ])
    })?;
    println!("time per victim, when a smaller capacity evicts every entry");
    compare("ten times the entries", some, few);
    compare("5,000 entries", many, few);
    Ok(())
}

pub fn compare(name: &str, time: f64, usual: f64) {
    println!("  {name:22} {time:7.1} ns beside {usual:7.1} ns: {:.2}x", time / usual);
}

/// The city's chunks again and again in the same place, so that as large a share of them is in view.
fn repeated(city: &City, chunks: usize) -> Result<City> {
    let chunks = city.chunks().iter().copied().cycle().take(chunks).collect();
    Ok(City::new("", city.floor_height_m(), chunks, city.buildings().to_vec())?)
}

/// The nanoseconds that a worker took over jobs and over tables, and how many of each it had.
#[derive(Default)]
struct Spent {
    on_jobs: f64,
    jobs: usize,
    on_tables: f64,
    tables: usize,
}

impl Spent {
    fn replaying(
        city: &City,
        views: &[View],
        laps: u32,
        shares: impl IntoIterator<Item = Share>,
    ) -> Result<Self> {
        let lap_s = views.last().map_or(0.0, |view| view.time_s + 2.5);
        let lap = |lap: u32| {
            let later_s = f64::from(lap) * lap_s;
            views.iter().map(move |view| View { time_s: view.time_s + later_s, ..*view })
        };
        let mut spent = Self::default();
        for share in shares {
            let timed = Timed { worker: Native::new(share.capacity.bytes), spent: &mut spent };
            replay(timed, city, share, (0..laps).flat_map(lap))?;
        }
        Ok(spent)
    }

    fn per_job(&self) -> f64 {
        self.on_jobs / self.jobs as f64
    }

    fn per_table(&self) -> f64 {
        self.on_tables / self.tables as f64
    }
}

struct Timed<'a> {
    worker: Native,
    spent: &'a mut Spent,
}

impl Driver for Timed<'_> {
    fn send(&mut self, command: &Command) -> Result<Reply, cellcity::Error> {
        let started = Instant::now();
        let reply = self.worker.run(command, ());
        let time = started.elapsed().as_nanos() as f64;
        match command {
            Command::Jobs { jobs, .. } => {
                self.spent.on_jobs += time;
                self.spent.jobs += jobs.len();
            }
            Command::Table { .. } => {
                self.spent.on_tables += time;
                self.spent.tables += 1;
            }
            _ => {}
        }
        Ok(reply)
    }
}

/// Fills a worker with one-building tables, in a scattered order, and shrinks it to its metadata.
fn time_per_victim(entries: usize) -> Result<f64> {
    const SCATTER: usize = 7919;
    let building =
        Building { x: 0.0, z: 0.0, height_m: 3.0, radius_m: 1.0, usage: 0, seed: 0, spare: [0; 2] };
    let chunk = Chunk { building_count: 1, ..Chunk::around(0.0, 0.0) };
    let city = City::new("", 3.1, vec![chunk; entries], vec![building])?;
    let (metadata_bytes, table_bytes) = (45 * entries as u32, 20 * entries as u32);
    let mut worker = Native::new(metadata_bytes + table_bytes);
    worker.run(&city.init(0, 1, Capacity::any(metadata_bytes + table_bytes)), ());
    for index in 0..entries {
        worker.run(&city.table((index * SCATTER % entries) as u32), ());
    }
    let mut evicted = 0;
    let time = nanoseconds(|| {
        evicted = worker.worker().configure(Capacity::any(metadata_bytes))?.evict;
        Ok(())
    })?;
    anyhow::ensure!(evicted == entries as u64, "{evicted} of {entries} entries were evicted");
    Ok(time / entries as f64)
}
