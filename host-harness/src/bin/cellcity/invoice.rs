//! `cellcity invoice`

use cellcity::invoice::{ChunkInvoice, WorkerInvoice};

use crate::city_args::CityArgs;
use crate::output::{self, count, plural};
use crate::worker_args::WorkerArgs;

/// Show each worker's share of the city, and its bytes with everything cached
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cellcity invoice
  cellcity invoice --city town.geojson --chunk 42")]
pub struct Args {
    /// Also show this chunk's bytes, line by line
    #[arg(long, value_name = "ID")]
    chunk: Option<u32>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    workers: WorkerArgs,
    #[command(flatten)]
    city: CityArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (ids, worker_count) = (args.workers.ids()?, args.workers.workers);
    let city = args.city.load()?;
    let workers: Vec<WorkerInvoice> =
        ids.iter().map(|&id| WorkerInvoice::of(&city, id, worker_count)).collect();
    if let Some(id) = args.chunk {
        let chunks = city.chunks().len();
        anyhow::ensure!(
            (id as usize) < chunks,
            "--chunk {id} does not exist: the city has {}, numbered from 0",
            plural(chunks, "chunk")
        );
    }
    let chunk = args.chunk.map(|id| ChunkInvoice::of(&city, id));

    if args.json {
        let mut json = serde_json::json!({
            "city": city.label(),
            "synthetic": city.is_synthetic(),
            "buildings": city.buildings().len(),
            "chunks": city.chunks().len(),
            "workers": workers,
        });
        if let Some(chunk) = chunk {
            json["chunk"] = serde_json::to_value(chunk)?;
            json["chunk"]["owner"] = (chunk.id % worker_count).into();
            json["chunk"]["totalBytes"] = chunk.total_bytes().into();
        }
        return output::json(&json);
    }

    output::line(format_args!(
        "{}\nChunk c belongs to worker c % {worker_count}. Sizes are in bytes.\n",
        output::city_heading(&city)
    ))?;
    let row = |worker: &WorkerInvoice| {
        let WorkerInvoice {
            id,
            chunks,
            buildings,
            metadata_bytes,
            table_bytes,
            detail_bytes,
            upper_bound,
            ..
        } = *worker;
        [id.into(), chunks, buildings, metadata_bytes, table_bytes, detail_bytes, upper_bound]
            .map(count)
            .to_vec()
    };
    output::table(
        &["worker", "chunks", "buildings", "metadata", "tables", "detail", "fully expanded"],
        workers.iter().map(row),
    )?;
    output::line("\nThe fully expanded bytes are arithmetic: a path may never come near them.")?;
    chunk.map_or(Ok(()), |chunk| print_chunk(&chunk, worker_count))
}

fn print_chunk(chunk: &ChunkInvoice, worker_count: u32) -> anyhow::Result<()> {
    output::line(format_args!(
        "\nChunk {} belongs to worker {}, and has {}.\n",
        chunk.id,
        chunk.id % worker_count,
        plural(chunk.buildings, "building")
    ))?;
    let lines = [
        ("metadata", chunk.metadata_bytes),
        ("table", chunk.table_bytes),
        ("detail: floors and columns", chunk.dimension_bytes),
        ("detail: band cache", chunk.band_bytes),
        ("detail: windows", chunk.window_bytes),
        ("total", chunk.total_bytes()),
    ];
    output::table(&["item", "bytes"], lines.map(|(item, bytes)| vec![item.into(), count(bytes)]))
}
