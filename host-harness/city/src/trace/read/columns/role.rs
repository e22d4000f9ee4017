//! The one table of what a column can mean, and of the words that say so.

use super::unit::Quantity;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Time,
    Date,
    X,
    Y,
    Z,
    Longitude,
    Latitude,
    /// Above the ground.
    Height,
    /// Above a sea level that the city does not know.
    Elevation,
    Heading,
    Pitch,
    Speed,
    Line,
    Order,
    /// Says what another column's altitudes are measured from.
    AltitudeMode,
}

pub const DEGREES: [Role; 2] = [Role::Longitude, Role::Latitude];
pub const METRES: [Role; 2] = [Role::X, Role::Z];

/// A phrase is words in any order, and `a/b` is either word. Commas part phrases. A phrase that
/// starts with `-` counts the other way.
pub struct Entry {
    pub role: Role,
    /// Its name in a `ColumnChoice`.
    pub flag: &'static str,
    pub quantity: Quantity,
    /// Phrases that name it. Between columns that are otherwise alike, the earlier wins.
    pub names: &'static str,
    /// Phrases that may name it, and so earn a question but are not read unasked.
    pub hints: &'static str,
    /// Words that change nothing beside its name, as do those of [`FILLERS`].
    pub fillers: &'static str,
}

pub const ROLES: [Entry; 15] = [
    Entry {
        role: Role::Time,
        flag: "time",
        quantity: Quantity::Time,
        names: "time, t, seconds, timestamp, datetime, utc, gps time, elapsed, elapsed time, \
                date time, time stamp, times/timestamps, milliseconds/millis/microseconds/micros",
        hints: "epoch/unix/ts/tst/stamp/clock/second/secs/sec/ms/uptime/tick/ticks, tow/itow/sow, \
                created/recorded at",
        fillers: "utc gmt zulu iso iso8601 unix epoch posix since since1970 boot update elapsed \
                  fly flight sim log logging real",
    },
    Entry {
        role: Role::Date,
        flag: "date",
        quantity: Quantity::Label,
        names: "date",
        hints: "",
        fillers: "utc gmt zulu",
    },
    Entry {
        role: Role::X,
        flag: "x",
        quantity: Quantity::Length,
        names: "x, cam x, pos x, east/easting, tx/px, pos e, pe",
        hints: "",
        fillers: AXIS_FILLERS,
    },
    Entry {
        role: Role::Y,
        flag: "y",
        quantity: Quantity::Length,
        names: "y, cam y, pos y, up, -down, ty/py, -pos d, -pd",
        hints: "",
        fillers: AXIS_FILLERS,
    },
    Entry {
        role: Role::Z,
        flag: "z",
        quantity: Quantity::Length,
        names: "z, cam z, pos z, south, -north/northing, tz/pz, -pos n, -pn",
        hints: "",
        fillers: AXIS_FILLERS,
    },
    Entry {
        role: Role::Longitude,
        flag: "lon",
        quantity: Quantity::Angle,
        names: "longitude, lon, lng, long, gps longitude, shape pt lon",
        hints: "",
        fillers: "e w ew wgs84 decimal dd",
    },
    Entry {
        role: Role::Latitude,
        flag: "lat",
        quantity: Quantity::Angle,
        names: "latitude, lat, gps latitude, shape pt lat",
        hints: "",
        fillers: "n s ns wgs84 decimal dd",
    },
    Entry {
        role: Role::Height,
        flag: "height",
        quantity: Quantity::Length,
        names: "height, agl, height above ground, height above takeoff, \
                above ground/takeoff/home/terrain/launch, relative/rel height/altitude/alt",
        hints: "hgt, ascent, feet",
        fillers: "height altitude alt elevation h level home",
    },
    Entry {
        role: Role::Elevation,
        flag: "elevation",
        quantity: Quantity::Length,
        names: "elevation, ele, elev, altitude, alt, gps altitude, msl/amsl/asl, sea level, \
                gps/gnss/absolute/abs/ellipsoid/ellipsoidal/orthometric/wgs84 height, hae",
        hints: "",
        fillers: "height altitude alt elevation h above mean gps absolute abs ellipsoid wgs84 \
                  enhanced geo geometric baro barometric pressure indicated true",
    },
    Entry {
        role: Role::Heading,
        flag: "heading",
        quantity: Quantity::Angle,
        names: "heading, compass heading, bearing, course, azimuth, hdg, yaw, \
                true heading, ground course, cog, trk",
        hints: "qw/quat/quaternion, q/orientation/rotation/rot w, rotation/rot/euler y/z, \
                direction/dir/track/crs/compass/psi/kappa/pan/hding/rotation/orientation, \
                forward/fwd/look/lookat/target x/z",
        fillers: "angle true magnetic mag compass over attitude att orientation rotation rot \
                  euler flight",
    },
    Entry {
        role: Role::Pitch,
        flag: "pitch",
        quantity: Quantity::Angle,
        names: "pitch",
        hints: "tilt/theta/ptch",
        fillers: "angle attitude att orientation rotation rot euler flight",
    },
    Entry {
        role: Role::Speed,
        flag: "speed",
        quantity: Quantity::Speed,
        names: "speed, ground/gnd speed/spd, spd, sog",
        hints: "",
        fillers: "horizontal h",
    },
    Entry {
        role: Role::Line,
        flag: "line",
        quantity: Quantity::Label,
        names: "segment, trkseg id, track seg id, track id, track fid, shape id",
        hints: "trip/flight/vehicle/route/path/device/line id, callsign/mmsi/icao/icao24",
        fillers: "",
    },
    Entry {
        role: Role::Order,
        flag: "order",
        quantity: Quantity::Label,
        names: "sequence, seq, order",
        hints: "index/idx, point/waypoint/wp id/number/no",
        fillers: "shape pt stop vertex number num no id",
    },
    Entry {
        role: Role::AltitudeMode,
        flag: "",
        quantity: Quantity::Label,
        names: "",
        hints: "altitude/alt/height mode/type/frame/reference/datum",
        fillers: "",
    },
];

/// Words that change nothing beside any name.
pub const FILLERS: &str = "gps gnss position pos location loc pose coord coords coordinate point \
    waypoint wp local lcl global world current value in at of aircraft plane drone uav vehicle \
    platform";

/// In `x_north` the letter says nothing. A frame's name is read by `Frame::named_in`.
const AXIS_FILLERS: &str = "x y z p translation ned enu";

/// The names of a JSON list whose numbers are x, y, z and perhaps w.
pub const VECTORS: &str = "position pos location translation eye orientation rotation rot q quat \
    quaternion forward direction look lookat target";

/// The names of a column that has a whole position in each cell.
pub const WHOLE_POSITION: &str = "position pos location gps coordinates coords lat lon lng long \
    latitude longitude wkt geometry geom point";

/// The camera's angles count before its vehicle's.
pub const CAMERA: &str = "gimbal camera cam gb mount sensor";

/// Words that make a column something else's, or another measure of the same thing.
pub const OTHER_THINGS: &str = "home ref reference origin start end target poi dest destination \
    takeoff ground terrain geoid wind sun rc pilot operator image max min maximum minimum limit \
    avg average delta diff change offset zone err error accuracy acc sigma std var variance rate \
    speed vel velocity accel acceleration gyro vertical desired des setpoint cmd mode type id name \
    valid reset remaining exposure distance q quat quaternion orientation rotation rot euler \
    forward fwd look lookat linear angular accelerometer gyroscope magnetometer gravity scale";

impl Role {
    pub fn entry(self) -> &'static Entry {
        let entry = &ROLES[self as usize];
        debug_assert_eq!(entry.role, self);
        entry
    }

    pub fn flag(self) -> &'static str {
        self.entry().flag
    }

    pub fn quantity(self) -> Quantity {
        self.entry().quantity
    }

    pub fn is_position(self) -> bool {
        matches!(self, Self::X | Self::Z | Self::Longitude | Self::Latitude)
    }

    pub fn is_vertical(self) -> bool {
        matches!(self, Self::Y | Self::Height | Self::Elevation)
    }

    /// The letters of its positive and its negative hemisphere.
    pub fn hemispheres(self) -> Option<[char; 2]> {
        match self {
            Self::Latitude => Some(['N', 'S']),
            Self::Longitude => Some(['E', 'W']),
            _ => None,
        }
    }
}
