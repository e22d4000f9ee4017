//! The words for a worker's rejection.

use cellcity_core::{Code, Field, Rejection};

use super::Rejected;
use super::command::Number;
use super::decode::Path;

impl From<Rejection> for Rejected {
    fn from(rejection: Rejection) -> Self {
        Self::new(rejection.code, message(rejection))
    }
}

fn message(Rejection { code, field, index, value, limit, .. }: Rejection) -> String {
    let index = index.map(|index| index as usize);
    let path = match field {
        Field::Floats | Field::Bytes | Field::Planes | Field::Jobs => {
            Path { chunk_id: None, name: field.name(), index }
        }
        _ => Path { chunk_id: index, name: field.name(), index: None },
    };
    let value = Number(value);
    let complaint = match (code, field) {
        (Code::NotInitialised, _) => {
            return "type must be init: the worker has not been initialised".into();
        }
        (Code::WrongLength, _) => {
            return format!("{path} has {value} values, not 4 for each of {limit} buildings");
        }
        (Code::TooManyChunks, _) => {
            return format!(
                "{path} gives this worker {value} chunks, but it has slots for {limit}"
            );
        }
        (Code::OutOfRange, Field::Id) => format!("is not below workerCount = {limit}"),
        (Code::OutOfRange, Field::WorkerCount | Field::FloorHeight) => "is not positive".into(),
        (Code::OutOfRange, Field::BuildingCount) => {
            "makes bBase + bCount more than 4294967295".into()
        }
        (Code::OutOfRange, Field::Floats) => "is a negative height or radius".into(),
        (Code::OutOfRange, Field::Time) => "is not from 0 to 1e12 seconds".into(),
        (Code::NotFinite, _) => "is not finite, or is too large for its type".into(),
        (Code::InvertedBounds, _) => "is above its maximum".into(),
        (Code::NotPreset, _) => "is not a preset, and anyCapacity is not true".into(),
        (Code::BelowMetadata, _) => format!("is below the worker's {limit} bytes of metadata"),
        (Code::AboveMemory, _) => format!("is above this port's {limit} bytes of memory"),
        (Code::UnknownChunk, _) => format!("is unknown: the city has {limit} chunks"),
        (Code::NotOwned, _) => "is another worker's chunk".into(),
        (Code::DuplicateJob, _) => "is listed twice".into(),
        (Code::TooLong, _) => format!("is past this port's limit of {limit}"),
        _ => format!("is invalid ({})", code.name()),
    };
    format!("{path} = {value} {complaint}")
}
