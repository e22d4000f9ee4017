//! The flags that choose a camera path.

use std::path::{Path, PathBuf};

use anyhow::bail;
use cellcity::city::City;
use cellcity::trace::{ColumnChoice, Frame, Options, Trace};

use crate::output::{self, printable};

#[derive(clap::Args)]
#[command(next_help_heading = "Path")]
pub struct TraceArgs {
    /// A CSV, GPX, GeoJSON or JSON file; or tour, orbit, fly-through or still. `plan` and `report`
    /// take several [default: tour]
    #[arg(long, value_name = "FILE")]
    trace: Vec<PathBuf>,
    /// Read a role from this column, in this unit, such as time=stamp:us. Roles: time, date, x, y,
    /// z, lon, lat, height, elevation, heading, pitch, speed, line, order [default: by their names]
    #[arg(long, value_name = "ROLE=NAME[:UNIT]")]
    column: Vec<ColumnChoice>,
    /// Where the file's x, y and z point, such as north-east-down or enu [default: east-up-south]
    #[arg(long, value_name = "AXES")]
    frame: Option<Frame>,
    /// Keep only this track segment or line of the file, counted from 1
    #[arg(long, value_name = "N")]
    line: Option<usize>,
    /// Move the path's middle to the city's
    #[arg(long, alias = "recenter")]
    recentre: bool,
    /// Resample to this many poses a second. Without it, `plan` and `report` follow a path in degrees,
    /// or one without times, all the way between its points
    #[arg(long, value_name = "RATE")]
    fps: Option<f64>,
    /// Time the path by this speed [default: its own times, or else 10]
    #[arg(long, value_name = "M/S")]
    speed: Option<f64>,
    /// Hold the camera this far above the ground [default: its own heights, or else 2]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    altitude: Option<f64>,
    /// The ground's elevation, for a path with elevations [default: 2 m below its lowest]
    #[arg(long, value_name = "M", allow_negative_numbers = true, conflicts_with = "altitude")]
    ground: Option<f64>,
    /// Look this far up from level [default: its own pitch, or else 0]
    #[arg(long, value_name = "DEG", allow_negative_numbers = true)]
    pitch: Option<f64>,
}

impl TraceArgs {
    /// The one path of a command that plays only one.
    pub fn load(&self, city: &City) -> anyhow::Result<Trace> {
        if self.trace.len() > 1 {
            bail!(
                "--trace was given {} times, and this command plays one path: only `plan` and \
                 `report` take several",
                self.trace.len()
            );
        }
        let trace = self.load_all(city)?.remove(0);
        note_if_unlit(&trace, city);
        Ok(trace)
    }

    /// Every path in the order given, or else the tour. The other flags apply to each.
    pub fn load_all(&self, city: &City) -> anyhow::Result<Vec<Trace>> {
        if !self.has_file() && (self.frame.is_some() || !self.column.is_empty()) {
            bail!("--column and --frame describe a file, and --trace names none");
        }
        if !self.is_given() {
            return Ok(vec![self.load_one(Path::new("tour"), city)?]);
        }
        self.trace.iter().map(|path| self.load_one(path, city)).collect()
    }

    /// Whether the user chose a path.
    pub fn is_given(&self) -> bool {
        !self.trace.is_empty()
    }

    /// Whether the path is a file's, and lies where that file puts it.
    pub fn could_be_recentred(&self) -> bool {
        self.has_file() && !self.recentre
    }

    fn has_file(&self) -> bool {
        self.trace.iter().any(|path| path.to_str().and_then(generator).is_none())
    }

    /// Whether any flag that shapes a path was given.
    pub fn has_options(&self) -> bool {
        let numbers = [self.fps, self.speed, self.altitude, self.ground, self.pitch];
        self.line.is_some() || self.recentre || numbers.iter().any(Option::is_some)
    }

    /// Prints what was read and assumed.
    fn load_one(&self, path: &Path, city: &City) -> anyhow::Result<Trace> {
        let mut options = Options::default();
        options.columns.clone_from(&self.column);
        options.frame = self.frame;
        options.line = self.line;
        options.recentre = self.recentre;
        options.fps = self.fps;
        options.speed = self.speed;
        options.altitude_m = self.altitude;
        options.ground_m = self.ground;
        options.pitch_deg = self.pitch;

        let trace = match path.to_str().and_then(generator) {
            Some(_) if self.is_given() && path.is_file() => {
                bail!(
                    "{0} is both a generated path and a file: write ./{0} for the file",
                    path.display()
                )
            }
            Some(generate) => options.apply(&generate(city), city)?,
            None => options.read(path, city)?,
        };
        let name = printable(&path.display().to_string());
        for text in trace.summary().iter().chain(trace.notes()) {
            output::note(format_args!("note: {name}: {text}"));
        }
        Ok(trace)
    }
}

pub fn note_if_unlit(trace: &Trace, city: &City) {
    if let Some(why) = trace.why_unlit(city) {
        for text in [why].into_iter().chain(cellcity::plan::chunk_size_warning(city)) {
            output::note(format_args!("note: {}: {text}", printable(trace.label())));
        }
    }
}

fn generator(name: &str) -> Option<fn(&City) -> Trace> {
    Some(match name {
        "tour" => Trace::standard,
        "orbit" => Trace::orbit,
        "fly-through" | "flythrough" => Trace::fly_through,
        "still" => Trace::still,
        _ => return None,
    })
}
