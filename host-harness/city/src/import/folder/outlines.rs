//! A folder's two files of rings. All words are little-endian.

use crate::city::{City, Footprint, Footprints};

const NO_GROUND: u32 = 0x7FC0_0000;

type Ring = Vec<[f32; 2]>;

fn footprints(city: &City) -> impl Iterator<Item = Footprint<'_>> {
    (0..city.buildings().len()).map(|index| city.footprint(index))
}

/// For each building: its ground or NaN, and its outer rings.
pub fn encode_footprints(city: &City) -> Vec<u8> {
    let mut bytes = Vec::new();
    for footprint in footprints(city) {
        bytes.extend(footprint.ground_m().map_or(NO_GROUND, f32::to_bits).to_le_bytes());
        write_rings(footprint.rings(), &mut bytes);
    }
    bytes
}

/// For each building, its courtyards; unless none has any.
pub fn encode_courtyards(city: &City) -> Option<Vec<u8>> {
    footprints(city).any(|footprint| footprint.courtyards().len() > 0).then(|| {
        let mut bytes = Vec::new();
        footprints(city).for_each(|footprint| write_rings(footprint.courtyards(), &mut bytes));
        bytes
    })
}

/// Their count, and each one's length and points.
fn write_rings<'a>(rings: impl ExactSizeIterator<Item = &'a [[f32; 2]]>, bytes: &mut Vec<u8>) {
    bytes.extend((rings.len() as u32).to_le_bytes());
    for ring in rings {
        bytes.extend((ring.len() as u32).to_le_bytes());
        bytes.extend(ring.as_flattened().iter().flat_map(|metres| metres.to_le_bytes()));
    }
}

/// The footprints of `count` buildings, if the files hold exactly those.
pub fn decode(mut outer: &[u8], mut courtyards: Option<&[u8]>, count: usize) -> Option<Footprints> {
    let mut footprints = Footprints::default();
    for _ in 0..count {
        let ground_m = Some(f32::from_bits(read_word(&mut outer)?)).filter(|m| m.is_finite());
        let holes = courtyards.as_mut().map_or(Some(Vec::new()), read_rings)?;
        footprints.push(read_rings(&mut outer)?, holes, ground_m);
    }
    (outer.is_empty() && courtyards.is_none_or(<[u8]>::is_empty)).then_some(footprints)
}

fn read_rings(bytes: &mut &[u8]) -> Option<Vec<Ring>> {
    let rings = (0..read_word(bytes)?).map(|_| {
        let length = read_word(bytes)?;
        let mut metres = || read_word(bytes).map(f32::from_bits).filter(|m| m.is_finite());
        (0..length).map(|_| Some([metres()?, metres()?])).collect()
    });
    rings.collect()
}

fn read_word(bytes: &mut &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?))
}
