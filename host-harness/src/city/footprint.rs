//! Buildings' outlines, which only a renderer needs.

/// One building's outline.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint<'a> {
    ring_lengths: &'a [u32],
    points: &'a [[f32; 2]],
    ground_m: Option<f32>,
}

impl<'a> Footprint<'a> {
    /// Its outer rings, as metres east and south. A ring's closing vertex is left out, and it may
    /// wind either way.
    pub fn rings(self) -> impl ExactSizeIterator<Item = &'a [[f32; 2]]> {
        let mut rest = self.points;
        self.ring_lengths.iter().map(move |&length| {
            let ring;
            (ring, rest) = rest.split_at(length as usize);
            ring
        })
    }

    /// The y of its base, where the data has a ground level. Otherwise it stands on y = 0.
    pub fn ground_m(self) -> Option<f32> {
        self.ground_m
    }
}

/// Where one footprint's rings and points end in the shared lists.
#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    rings_end: usize,
    points_end: usize,
    ground_m: Option<f32>,
}

/// Many footprints in three flat lists, because a million small vectors would double the memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Footprints {
    entries: Vec<Entry>,
    ring_lengths: Vec<u32>,
    points: Vec<[f32; 2]>,
}

impl Footprints {
    pub fn push<Ring: IntoIterator<Item = [f32; 2]>>(
        &mut self,
        rings: impl IntoIterator<Item = Ring>,
        ground_m: Option<f32>,
    ) {
        for ring in rings {
            let start = self.points.len();
            self.points.extend(ring);
            self.ring_lengths.push((self.points.len() - start) as u32);
        }
        let (rings_end, points_end) = (self.ring_lengths.len(), self.points.len());
        self.entries.push(Entry { rings_end, points_end, ground_m });
    }

    /// An index past the end gives an empty footprint.
    pub fn get(&self, index: usize) -> Footprint<'_> {
        let Some(entry) = self.entries.get(index) else { return Footprint::default() };
        let before = index.checked_sub(1).map_or(Entry::default(), |index| self.entries[index]);
        Footprint {
            ring_lengths: &self.ring_lengths[before.rings_end..entry.rings_end],
            points: &self.points[before.points_end..entry.points_end],
            ground_m: entry.ground_m,
        }
    }
}
