//! What is known of one building, besides its shape.

use crate::import::options::Unit;

/// Where a height came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Geometry,
    Levels,
    Field { index: u8, unit: Unit, is_unit_assumed: bool },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Height {
    pub metres: f32,
    pub source: Source,
}

fn taller(first: Option<Height>, second: Option<Height>) -> Option<Height> {
    second.into_iter().chain(first).max_by(|a, b| a.metres.total_cmp(&b.metres))
}

/// What the attributes of one building or part say.
#[derive(Clone, Copy, Debug, Default)]
pub struct Facts {
    stated_height: Option<Height>,
    /// Whether that is only a part's, which may be a porch's.
    is_height_partial: bool,
    /// From a usual field, where the user chose another.
    spare_height: Option<Height>,
    /// With the rank of its field.
    pub(super) levels: Option<(u8, f32)>,
    /// With the rank of its field.
    pub(super) usage: Option<(u8, u8)>,
    pub has_unusable_height: bool,
    /// A height without a unit was too large to be metres.
    pub has_large_height: bool,
    pub radius_m: Option<f32>,
    pub seed: Option<u8>,
    pub id: Option<u64>,
    pub parent_id: Option<u64>,
    /// Whether OpenStreetMap's `building` tag calls it a building, if it has the tag.
    pub building_tag: Option<bool>,
    pub has_part_tag: bool,
    pub has_other_tag: bool,
    pub is_underground: bool,
    /// Whether it is said to have 0 levels above the ground.
    pub(super) has_no_levels: bool,
    pub(super) has_basements: bool,
}

impl Facts {
    pub fn height(&self, floor_height_m: f64) -> Option<Height> {
        let counted = self.levels.map(|(_, levels)| Height {
            metres: (f64::from(levels) * floor_height_m) as f32,
            source: Source::Levels,
        });
        if self.is_height_partial {
            taller(self.stated_height, counted)
        } else {
            self.stated_height.or(counted)
        }
    }

    /// Keeps the height of the most trusted field.
    pub(super) fn offer_height(&mut self, height: Height, is_spare: bool) {
        let kept = if is_spare { &mut self.spare_height } else { &mut self.stated_height };
        let rank = |height: &Height| match height.source {
            Source::Field { index, .. } => index,
            _ => u8::MAX,
        };
        // One field may come several times: to the eaves, say, and to the ridge.
        let is_better = |kept: Height| {
            rank(&height) < rank(&kept)
                || (height.source == kept.source && height.metres > kept.metres)
        };
        if kept.is_none_or(is_better) {
            *kept = Some(height);
        }
    }

    /// Whether both the chosen field and a usual one give it a height.
    pub fn has_rival_heights(&self) -> bool {
        self.stated_height.is_some() && self.spare_height.is_some()
    }

    /// Lets a usual field stand in for the chosen one, and returns its height if it has one.
    pub fn use_spare_height(&mut self) -> Option<Height> {
        self.stated_height = self.stated_height.or(self.spare_height);
        self.spare_height
    }

    pub fn usage(&self) -> Option<u8> {
        self.usage.map(|(_, class)| class)
    }

    pub fn has_only_basements(&self) -> bool {
        self.has_no_levels && self.has_basements
    }

    /// The height of a floor, where both its height and several levels are given.
    pub fn storey_m(&self) -> Option<f32> {
        let (height, (_, levels)) = self.stated_height.zip(self.levels)?;
        (levels >= 2.0 && !self.is_height_partial).then(|| height.metres / levels)
    }

    /// Takes in one of its parts.
    pub fn absorb(&mut self, part: &Self) {
        self.is_height_partial |= self.stated_height.is_none();
        self.stated_height = taller(self.stated_height, part.stated_height);
        let levels = part.levels.filter(|_| part.stated_height.is_none());
        self.levels = self.levels.into_iter().chain(levels).max_by(|a, b| a.1.total_cmp(&b.1));
        self.usage = self.usage.or(part.usage);
        self.has_unusable_height |= part.has_unusable_height;
    }
}
