//! From a line of JSON to a typed command. What a type cannot hold is rejected here; the rest is the worker's to judge.

use std::collections::BTreeMap;
use std::fmt;

use cellcity_core::{Capacity, Chunk, Code, Config, View};
use serde_json::value::RawValue;

use super::{Command, Rejected, VERSION};

/// One line of a session, read as far as it can be.
#[derive(Debug)]
#[non_exhaustive]
pub struct Request<'a> {
    /// Its `requestId`, exactly as written.
    pub id: Option<&'a RawValue>,
    /// The command, or why there is none.
    pub command: Result<Command, Rejected>,
}

impl<'a> Request<'a> {
    /// Reads any bytes at all.
    pub fn parse(line: &'a [u8]) -> Self {
        match serde_json::from_slice(line) {
            Ok(fields) => {
                let object = Object { fields, chunk_id: None };
                Self { id: object.fields.get("requestId").copied(), command: object.command() }
            }
            Err(error) => {
                let message = format!("the line is not a JSON object: {error}");
                Self { id: None, command: Err(Rejected::new(Code::Malformed, message)) }
            }
        }
    }
}

/// Values stay as text until asked for, so an unknown field can hold anything, and 1e999 is just infinite.
struct Object<'a> {
    fields: BTreeMap<String, &'a RawValue>,
    chunk_id: Option<usize>,
}

impl<'a> Object<'a> {
    fn command(&self) -> Result<Command, Rejected> {
        let kind = self.required("type")?;
        match serde_json::from_str::<String>(kind.raw.get()).as_deref() {
            Ok("init") => self.init(),
            Ok("table") => Ok(Command::Table {
                chunk_id: self.required("chunkId")?.u32()?,
                floats: self.required("f32")?.array(Value::f32)?,
                bytes: self.required("u8")?.array(Value::u8)?,
            }),
            Ok("configure") => {
                Ok(Command::Configure(self.capacity(self.required("capacity")?.u32()?)?))
            }
            Ok("jobs") => self.jobs(),
            Ok("inspect") => Ok(Command::Inspect),
            _ => {
                Err(kind
                    .fault(Code::Malformed, "is none of init, table, configure, jobs and inspect"))
            }
        }
    }

    fn init(&self) -> Result<Command, Rejected> {
        if let Some(version) = self.optional("version")
            && version.u32() != Ok(VERSION)
        {
            return Err(version.fault(
                Code::UnsupportedVersion,
                format!("is not supported: this is version {VERSION}"),
            ));
        }
        let defaults = Config::new(self.required("id")?.u32()?);
        let config = Config {
            worker_count: self.or("workerCount", defaults.worker_count, Value::u32)?,
            capacity: self.capacity(self.or("capacity", defaults.capacity.bytes, Value::u32)?)?,
            floor_height_m: self.or("floorH", defaults.floor_height_m, Value::f64)?,
            ..defaults
        };
        Ok(Command::Init { config, chunks: self.required("chunks")?.array(Value::chunk)?.into() })
    }

    fn capacity(&self, bytes: u32) -> Result<Capacity, Rejected> {
        Ok(Capacity { bytes, any: self.or("anyCapacity", false, Value::bool)? })
    }

    fn jobs(&self) -> Result<Command, Rejected> {
        let values = self.required("planes")?.array(Value::f32)?;
        let mut planes = [[0.0; 4]; 6];
        if values.len() != planes.as_flattened().len() {
            return Err(Rejected::new(
                Code::WrongLength,
                format!("planes has {} values, not 24", values.len()),
            ));
        }
        planes.as_flattened_mut().copy_from_slice(&values);
        Ok(Command::Jobs {
            frame: self.required("frame")?.u32()?,
            view: View {
                time_s: self.required("time")?.f64()?,
                planes,
                camera_x: self.required("camX")?.f64()?,
                camera_z: self.required("camZ")?.f64()?,
            },
            jobs: self.required("jobs")?.array(Value::u32)?,
        })
    }

    fn path(&self, name: &'static str) -> Path {
        Path { chunk_id: self.chunk_id, name, index: None }
    }

    fn optional(&self, name: &'static str) -> Option<Value<'a>> {
        let raw = self.fields.get(name).filter(|raw| raw.get() != "null")?;
        Some(Value { raw, path: self.path(name) })
    }

    fn required(&self, name: &'static str) -> Result<Value<'a>, Rejected> {
        self.optional(name).ok_or_else(|| {
            Rejected::new(Code::Malformed, format!("{} is missing or null", self.path(name)))
        })
    }

    fn or<T>(
        &self,
        name: &'static str,
        default: T,
        read: fn(Value<'a>) -> Result<T, Rejected>,
    ) -> Result<T, Rejected> {
        self.optional(name).map_or(Ok(default), read)
    }
}

/// Where a value is in its command.
#[derive(Clone, Copy)]
pub(super) struct Path {
    pub chunk_id: Option<usize>,
    pub name: &'static str,
    pub index: Option<usize>,
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(id) = self.chunk_id {
            write!(f, "chunks[{id}].")?;
        }
        f.write_str(self.name)?;
        self.index.map_or(Ok(()), |index| write!(f, "[{index}]"))
    }
}

#[derive(Clone, Copy)]
struct Value<'a> {
    raw: &'a RawValue,
    path: Path,
}

impl<'a> Value<'a> {
    fn fault(self, code: Code, complaint: impl fmt::Display) -> Rejected {
        const SHOWN_CHARS: usize = 40;
        let text = self.raw.get();
        let cut = if text.chars().nth(SHOWN_CHARS).is_some() { "…" } else { "" };
        Rejected::new(code, format!("{} = {text:.SHOWN_CHARS$}{cut} {complaint}", self.path))
    }

    fn f64(self) -> Result<f64, Rejected> {
        match self.raw.get() {
            r#""NaN""# => Ok(f64::NAN),
            r#""Infinity""# => Ok(f64::INFINITY),
            r#""-Infinity""# => Ok(f64::NEG_INFINITY),
            text => text.parse().map_err(|_| self.fault(Code::Malformed, "is not a number")),
        }
    }

    fn f32(self) -> Result<f32, Rejected> {
        Ok(self.f64()? as f32)
    }

    fn whole(self, max: u32) -> Result<u32, Rejected> {
        let value = self.f64()?;
        let whole = (value as u32).min(max);
        if f64::from(whole) == value {
            Ok(whole)
        } else {
            Err(self.fault(Code::OutOfRange, format!("is not a whole number from 0 to {max}")))
        }
    }

    fn u32(self) -> Result<u32, Rejected> {
        self.whole(u32::MAX)
    }

    fn u8(self) -> Result<u8, Rejected> {
        Ok(self.whole(u8::MAX.into())? as u8)
    }

    fn bool(self) -> Result<bool, Rejected> {
        self.raw.get().parse().map_err(|_| self.fault(Code::Malformed, "is neither true nor false"))
    }

    fn array<T>(self, read: fn(Self) -> Result<T, Rejected>) -> Result<Vec<T>, Rejected> {
        let items: Vec<&RawValue> = serde_json::from_str(self.raw.get())
            .map_err(|_| self.fault(Code::Malformed, "is not an array"))?;
        let item =
            |(index, raw)| read(Self { raw, path: Path { index: Some(index), ..self.path } });
        items.into_iter().enumerate().map(item).collect()
    }

    fn chunk(self) -> Result<Chunk, Rejected> {
        let fields = serde_json::from_str(self.raw.get())
            .map_err(|_| self.fault(Code::Malformed, "is not an object"))?;
        let object = Object { fields, chunk_id: self.path.index };
        let defaults = Chunk::around(object.required("cx")?.f32()?, object.required("cz")?.f32()?);
        Ok(Chunk {
            x_min: object.or("xMin", defaults.x_min, Value::f32)?,
            x_max: object.or("xMax", defaults.x_max, Value::f32)?,
            y_min: object.required("yMin")?.f32()?,
            y_max: object.required("yMax")?.f32()?,
            z_min: object.or("zMin", defaults.z_min, Value::f32)?,
            z_max: object.or("zMax", defaults.z_max, Value::f32)?,
            first_building: object.required("bBase")?.u32()?,
            building_count: object.required("bCount")?.u32()?,
            ..defaults
        })
    }
}
