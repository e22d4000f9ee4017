//! What one file's numbers mean: their system, their order and the unit of z.

use super::options::{Options, named_crs};
use super::ring::Point;
use super::settings::{AXIS_ORDER, CRS};
use crate::crs::{AxisOrder, Crs, Fit};

/// A format's rule for its coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    /// The contract's x and z, as east and north.
    Table,
    /// East first, and degrees unless the file says otherwise: GeoJSON, and named columns.
    Map,
    /// As that, but only by custom: WKT, and columns called x and y.
    Unnamed,
    /// The order of the system's definition, and a local plane unless the file says otherwise.
    CityGml,
    /// As CityGML, but writers differ on the order.
    CityJson,
}

impl Convention {
    fn is_east_first(self) -> bool {
        !matches!(self, Self::CityGml | Self::CityJson)
    }
}

/// What a reader learnt of its file, besides the buildings.
#[derive(Debug)]
pub struct Declared {
    pub convention: Convention,
    pub crs: Option<String>,
    pub credit: Option<String>,
    /// The corners of the extents that it states for itself.
    pub extent: Vec<Point>,
}

impl Declared {
    pub fn new(convention: Convention) -> Self {
        Self { convention, crs: None, credit: None, extent: Vec::new() }
    }
}

/// What a file's numbers look like.
pub struct Measured {
    /// The least and the greatest pair.
    pub bounds: [Point; 2],
    /// A vertex in the middle of the file, which a few stray buildings do not move.
    pub typical_pair: Point,
    /// The width of the median outline.
    pub typical_span: Option<f64>,
}

/// How to read a file's numbers.
pub struct Coordinates {
    /// The system as the file or the flag names it.
    pub name: Option<String>,
    pub crs: Crs,
    pub order: AxisOrder,
    /// Whether the other order would do as well, and publishers use both.
    pub is_order_in_doubt: bool,
    /// Whether the numbers suit the system only with axes that point east and north, unlike its own.
    pub has_other_directions: bool,
}

impl Coordinates {
    pub fn settle(
        declared: &Declared,
        measured: &Measured,
        options: &Options,
    ) -> Result<Self, String> {
        let name = options.crs.clone().or(declared.crs.clone());
        let mut crs = match (&name, declared.convention) {
            (Some(name), _) => named_crs(name)?,
            (None, Convention::Map | Convention::Unnamed) => Crs::named(Crs::DEFAULT_NAME)?,
            (None, _) => Crs::Local(1.0),
        };
        if declared.convention != Convention::Table {
            check_scale(&crs, measured)?;
        }
        let has_other_directions = settle_directions(&mut crs, measured);
        let (order, is_order_in_doubt) = match options.axis_order {
            Some(order) => (order, false),
            None => settle_order(&crs, name.as_deref(), declared.convention, measured)?,
        };
        Ok(Self { name, crs, order, is_order_in_doubt, has_other_directions })
    }

    /// Longitude and latitude, or metres east and north.
    pub fn convert(&self, pair: Point) -> Result<Point, String> {
        self.crs.convert(self.order.east_first(pair)).ok_or_else(|| {
            let [first, second] = pair;
            format!("{first}, {second} is no place on the Earth; check {CRS} and {AXIS_ORDER}")
        })
    }

    /// What the first number of a pair is taken for.
    pub fn first_axis(&self) -> &'static str {
        match (self.order, self.crs.is_geographic(), self.crs.system().map(|system| system.signs)) {
            (AxisOrder::EastFirst, true, _) => "longitude",
            (AxisOrder::NorthFirst, true, _) => "latitude",
            (AxisOrder::EastFirst, _, Some([..0.0, _])) => "westing",
            (AxisOrder::NorthFirst, _, Some([_, ..0.0])) => "southing",
            (AxisOrder::EastFirst, ..) => "easting",
            (AxisOrder::NorthFirst, ..) => "northing",
        }
    }

    /// How they were read, unless the format leaves no choice.
    pub fn note(&self, convention: Convention, options: &Options) -> Option<String> {
        Some(match (&self.name, convention) {
            (Some(name), _) => format!("coordinates are {name}, {} first", self.first_axis()),
            (None, Convention::Unnamed) if options.axis_order.is_none() => {
                format!(
                    "coordinates are taken as longitude, then latitude; see {AXIS_ORDER} and {CRS}"
                )
            }
            (None, Convention::CityGml | Convention::CityJson) => {
                format!("no coordinate system is stated, so they are taken as metres; see {CRS}")
            }
            _ => return None,
        })
    }
}

/// Refuses degrees that are read as lengths, and lengths that are read as degrees.
fn check_scale(crs: &Crs, measured: &Measured) -> Result<(), String> {
    // No building is 0.1 degrees wide, and none 0.01 metres.
    let (is_wide, is_tiny) = measured.typical_span.map_or((false, false), |s| (s > 0.1, s < 0.01));
    let [min, max] = measured.bounds;
    let is_beyond = |axis: usize| min[axis] > 360.0 || max[axis] < -360.0;
    let could_be_degrees = measured.bounds.as_flattened().iter().all(|value| value.abs() <= 180.0);
    let [x, y] = min;
    if crs.is_geographic() && (is_wide || is_beyond(0) || is_beyond(1)) {
        Err(format!(
            "coordinates such as {x}, {y} are not degrees of buildings; name their system, as in {}, or \
             add {} (metres) or {} to use them as they are",
            CRS.to("EPSG:28992"),
            CRS.to("local"),
            CRS.to("local-ft")
        ))
    } else if !crs.is_geographic() && is_tiny && could_be_degrees {
        Err(format!(
            "coordinates such as {x}, {y} look like degrees; if they are, add {}",
            CRS.to("EPSG:4326")
        ))
    } else {
        Ok(())
    }
}

/// How well the numbers fit with east first, and with north first. One corner is enough, so that a
/// single stray building is blamed and not the order.
fn fits(crs: &Crs, measured: &Measured) -> [Fit; 2] {
    let [min, max] = measured.bounds;
    [AxisOrder::EastFirst, AxisOrder::NorthFirst].map(|o| crs.fit(min, o).max(crs.fit(max, o)))
}

/// Software that cannot point an axis west or south writes negative numbers under the same code.
/// Turns the axes to east and north if only that brings the numbers into the system's area.
fn settle_directions(crs: &mut Crs, measured: &Measured) -> bool {
    let is_in_area = |crs: &Crs| fits(crs, measured).contains(&Fit::InArea);
    let point = |crs: &mut Crs, signs: Point| match crs {
        Crs::Earth(system) => std::mem::replace(&mut system.signs, signs),
        Crs::Local(_) => signs,
    };
    if is_in_area(crs) {
        return false;
    }
    let defined = point(crs, [1.0; 2]);
    let is_turned = is_in_area(crs);
    if !is_turned {
        point(crs, defined);
    }
    is_turned
}

/// The order, and whether it is in doubt.
fn settle_order(
    crs: &Crs,
    name: Option<&str>,
    convention: Convention,
    measured: &Measured,
) -> Result<(AxisOrder, bool), String> {
    use AxisOrder::{EastFirst, NorthFirst};

    let [east, north] = fits(crs, measured);
    let defined = crs.system().and_then(|system| system.order);
    let only_north_fits = north > east && (east == Fit::Unlikely || defined == Some(NorthFirst));
    let both_fit = north == east && east != Fit::Unlikely;
    let is_open = defined.map_or(crs.is_geographic(), |order| order == NorthFirst);
    // By OGC's rule, these spellings promise the order of the definition.
    let name = name.unwrap_or_default().to_lowercase();
    let is_promised = convention == Convention::CityGml
        && (name.starts_with("urn:") || name.contains("/def/crs"));
    let [first, second] = measured.bounds[0];
    let [north_first, east_first] = ["lat-lon", "lon-lat"].map(|order| AXIS_ORDER.to(order));
    if only_north_fits && convention.is_east_first() {
        Err(format!(
            "coordinates such as {first}, {second} seem to put latitude or northing first, against \
             the format's rule; add {north_first} if they do, or else {east_first}"
        ))
    } else if only_north_fits {
        Ok((NorthFirst, false))
    } else if convention.is_east_first() || !(both_fit && is_open) {
        Ok((EastFirst, false))
    } else if is_promised {
        Ok((NorthFirst, false))
    } else if !crs.is_geographic() {
        Ok((EastFirst, true))
    } else {
        Err(format!(
            "coordinates such as {first}, {second} could be in either order; add {north_first} \
             if latitude is first, or else {east_first}"
        ))
    }
}
