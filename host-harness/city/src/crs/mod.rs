//! Coordinate reference systems, by the names that files give them.

mod epsg;
mod name;

use proj4rs::Proj;

use crate::input::quoted;
pub(crate) use epsg::Area;

type Point = [f64; 2];

const WGS84: &str = "+proj=longlat +datum=WGS84";

/// What a file's coordinates measure.
#[derive(Debug)]
pub(crate) enum Crs {
    Earth(Box<System>),
    /// A plane with no place on the Earth, and the metres in its unit.
    Local(f64),
}

/// A system that has a place on the Earth.
#[derive(Debug)]
pub(crate) struct System {
    definition: String,
    /// From it and to WGS84. There is none for degrees of a datum within a metre or two of that.
    transform: Option<[Proj; 2]>,
    /// -1 for an axis that points west, and for one that points south.
    pub signs: Point,
    /// That of its definition. A PROJ string has none.
    pub order: Option<AxisOrder>,
    pub area: Option<Area>,
    /// The metres in a unit of z, where the system states them.
    pub vertical_unit_m: Option<f64>,
    /// The code of a vertical part whose unit is not known.
    pub unknown_vertical_code: Option<u16>,
    /// Whether it is on an old ellipsoid, with nothing to say how that lies against WGS84.
    pub lacks_datum_shift: bool,
}

impl Crs {
    /// Longitude and latitude, for a file that names no system.
    pub const DEFAULT_NAME: &str = "CRS84";

    /// Reads an EPSG code in any of its spellings, a PROJ string, `local` or `local-ft`.
    pub fn named(name: &str) -> Result<Self, String> {
        let system = match name.trim().to_lowercase().as_str() {
            "local" => return Ok(Self::Local(1.0)),
            "local-ft" => return Ok(Self::Local(0.3048)),
            lower if lower.contains("+proj=") => System::defined(name)?,
            lower => System::registered(lower).ok_or_else(|| {
                format!("the coordinate system {} is not a known one", quoted(name))
            })??,
        };
        Ok(Self::Earth(Box::new(system)))
    }

    pub fn system(&self) -> Option<&System> {
        match self {
            Self::Earth(system) => Some(system),
            Self::Local(_) => None,
        }
    }

    fn projection(&self) -> Option<&Proj> {
        Some(&self.system()?.transform.as_ref()?[0]).filter(|from| !from.is_latlong())
    }

    pub fn is_geographic(&self) -> bool {
        self.system().is_some() && self.projection().is_none()
    }

    /// Whether two names mean the same horizontal coordinates.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let horizontal = |crs: &Self| {
            let system = crs.system().filter(|system| system.transform.is_some())?;
            let words = system.definition.split(' ').filter(|word| !word.starts_with("+vunits"));
            Some(words.collect::<String>())
        };
        horizontal(self) == horizontal(other)
    }

    /// Whether x and y are in a unit other than the metre or the degree.
    pub fn is_in_feet(&self) -> bool {
        match self {
            Self::Earth(_) => self.projection().is_some_and(|from| from.to_meter() != 1.0),
            Self::Local(metres) => *metres != 1.0,
        }
    }

    /// The metres in a unit of z. A system in feet that does not say leaves it open.
    pub fn vertical_unit_m(&self) -> Option<f64> {
        match self {
            Self::Earth(system) => system.vertical_unit_m.or((!self.is_in_feet()).then_some(1.0)),
            Self::Local(metres) => Some(*metres),
        }
    }

    /// How well a pair suits the system, when it is read in this order.
    pub fn fit(&self, pair: Point, order: AxisOrder) -> Fit {
        const MAX_FROM_MERIDIAN_M: f64 = 1_000_000.0;
        const INHABITED_LATITUDES: std::ops::RangeInclusive<f64> = -60.0..=84.0;
        let Some(system) = self.system() else { return Fit::Possible };
        let pair @ [east, north] = order.east_first(pair);
        let is_possible = match self.projection() {
            None => INHABITED_LATITUDES.contains(&north),
            Some(from) if ["utm", "tmerc", "etmerc"].contains(&from.projname()) => {
                (east * from.to_meter() - from.false_easting()).abs() <= MAX_FROM_MERIDIAN_M
            }
            Some(_) => true,
        };
        match self.convert(pair).filter(|_| is_possible) {
            Some(place) if system.area.is_some_and(|area| area.contains(place)) => Fit::InArea,
            Some(_) => Fit::Possible,
            None => Fit::Unlikely,
        }
    }

    /// Longitude and latitude, from a pair with its east-west axis first. A local plane gives metres.
    pub fn convert(&self, [x, y]: Point) -> Option<Point> {
        let is_degrees = |[east, north]: &Point| east.abs() <= 180.0 && north.abs() <= 90.0;
        let system = match self {
            Self::Earth(system) => system,
            Self::Local(metres) => return Some([x * metres, y * metres]),
        };
        let pair = [x * system.signs[0], y * system.signs[1]];
        let Some([from, to]) = &system.transform else { return Some(pair).filter(is_degrees) };
        let [x, y] = match from.is_latlong() {
            true => Some(pair).filter(is_degrees)?.map(f64::to_radians),
            false => pair,
        };
        let (longitude, latitude) = proj4rs::adaptors::transform_xy(from, to, x, y).ok()?;
        Some([longitude.to_degrees(), latitude.to_degrees()]).filter(is_degrees)
    }
}

impl System {
    /// The system of a lower-case name, if that has a known code.
    fn registered(name: &str) -> Option<Result<Self, String>> {
        let (code, vertical_code) = name::codes(name)?;
        let horizontal = epsg::horizontal(code);
        let axes = horizontal.map_or(*b"en", |horizontal| horizontal.axes);
        // CRS84 is EPSG:4326 with its axes exchanged.
        let is_north_first = b"ns".contains(&axes[0]) && !name.replace(':', "").contains("crs84");
        let vertical_unit_m = epsg::vertical_unit_m(vertical_code.unwrap_or(code));
        Some(Self::defined(&epsg::definition(code)?).map(|system| Self {
            signs: b"ws".map(|reversed| if axes.contains(&reversed) { -1.0 } else { 1.0 }),
            order: Some(if is_north_first { AxisOrder::NorthFirst } else { AxisOrder::EastFirst }),
            area: horizontal.map(|horizontal| horizontal.area),
            vertical_unit_m: vertical_unit_m.or(system.vertical_unit_m),
            unknown_vertical_code: vertical_code.filter(|_| vertical_unit_m.is_none()),
            ..system
        }))
    }

    fn defined(definition: &str) -> Result<Self, String> {
        let unusable = |cause| format!("cannot use the system {}: {cause}", quoted(definition));
        let parse = |text: &str| Proj::from_proj_string(text).map_err(|e| unusable(e.to_string()));
        let has_any = |words: &[&str]| words.iter().any(|word| definition.contains(word));
        // NAD27 is defined by grids that are not at hand. Its mean shift is good to about 10 m.
        let gridless = definition.replace("+datum=NAD27", "+ellps=clrk66 +towgs84=-8,160,176");
        let from = parse(&gridless)?;
        if from.is_geocent() || !from.has_inverse() {
            return Err(unusable("its x and y do not give a place on a map".into()));
        }
        let is_modern = has_any(&["GRS80", "WGS84", "NAD83"]);
        let is_shifted = has_any(&["+towgs84"]) && !has_any(&["+towgs84=0,0,0"]);
        let is_wgs84 =
            from.is_latlong() && is_modern && !is_shifted && from.from_greenwich() == 0.0;
        let states_datum = has_any(&["+towgs84", "+datum", "+nadgrids"]);
        Ok(Self {
            definition: definition.into(),
            signs: [1.0; 2],
            order: None,
            area: None,
            vertical_unit_m: has_any(&["+vunits", "+vto_meter"]).then(|| from.vto_meter()),
            unknown_vertical_code: None,
            lacks_datum_shift: !is_modern && !states_datum && has_any(&["+ellps", "+a=", "+R="]),
            transform: if is_wgs84 { None } else { Some([from, parse(WGS84)?]) },
        })
    }
}

/// How well coordinates suit a system, from the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// No town lies there.
    Unlikely,
    Possible,
    /// Within the system's area of use.
    InArea,
}

/// The order of a pair of coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AxisOrder {
    /// Longitude or easting first.
    EastFirst,
    /// Latitude or northing first.
    NorthFirst,
}

impl AxisOrder {
    pub(crate) fn east_first(self, [first, second]: Point) -> Point {
        match self {
            Self::EastFirst => [first, second],
            Self::NorthFirst => [second, first],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::city::Origin;

    #[test]
    fn systems_put_the_middle_of_their_area_where_proj_does() {
        let (mut compared, mut off, mut unusable) = (0, Vec::new(), Vec::new());
        for line in include_str!("tables/samples.tsv").lines() {
            let (codes, numbers) = line.split_once('\t').unwrap();
            let numbers: Vec<f64> = numbers.split(' ').map(|word| word.parse().unwrap()).collect();
            let [first, second, longitude, latitude] = numbers[..] else { panic!("{line}") };
            for code in codes.split(' ') {
                let crs = match Crs::named(code) {
                    Ok(crs) => crs,
                    Err(cause) => {
                        unusable.push(format!("{code}: {cause}"));
                        continue;
                    }
                };
                let system = crs.system().unwrap();
                let found = crs.convert(system.order.unwrap().east_first([first, second]));
                let expected = Origin::new(latitude, longitude).unwrap();
                let off_m = found.map_or(f64::INFINITY, |[x, y]| expected.distance_m(y, x));
                if off_m > 31.0 || !system.area.unwrap().contains([longitude, latitude]) {
                    off.push(format!("{code}: {off_m:.0} m"));
                }
                compared += 1;
            }
        }
        println!("{compared} compared, {} off, {} refused", off.len(), unusable.len());
        assert!(off.is_empty(), "{off:#?}");
        assert!(unusable.len() * 50 < compared, "{unusable:#?}");
    }
}
