//! Buildings' outlines, which only a renderer needs.

/// One building's outline.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint<'a> {
    outer: Rings<'a>,
    courtyards: Rings<'a>,
    ground_m: Option<f32>,
}

impl<'a> Footprint<'a> {
    /// Its outer rings, as metres east and south. A ring's closing vertex is left out, and it may
    /// wind either way.
    pub fn rings(self) -> impl ExactSizeIterator<Item = &'a [[f32; 2]]> {
        self.outer.iter()
    }

    /// The holes in its [`rings`](Self::rings), in the same form.
    pub fn courtyards(self) -> impl ExactSizeIterator<Item = &'a [[f32; 2]]> {
        self.courtyards.iter()
    }

    /// The y of its base, where the data has a ground level. Otherwise it stands on y = 0.
    pub fn ground_m(self) -> Option<f32> {
        self.ground_m
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Rings<'a> {
    lengths: &'a [u32],
    points: &'a [[f32; 2]],
}

impl<'a> Rings<'a> {
    fn iter(self) -> impl ExactSizeIterator<Item = &'a [[f32; 2]]> {
        let mut rest = self.points;
        self.lengths.iter().map(move |&length| {
            let ring;
            (ring, rest) = rest.split_at(length as usize);
            ring
        })
    }
}

/// Each building's rings in flat lists, because a million small vectors would double the memory.
#[derive(Clone, Debug, Default)]
struct RingLists {
    /// Where each building's lengths and points end.
    ends: Vec<(u32, u32)>,
    lengths: Vec<u32>,
    points: Vec<[f32; 2]>,
}

impl RingLists {
    fn push(&mut self, rings: impl IntoIterator<Item = impl IntoIterator<Item = [f32; 2]>>) {
        for ring in rings {
            let start = self.points.len();
            self.points.extend(ring);
            self.lengths.push((self.points.len() - start) as u32);
        }
        self.ends.push((self.lengths.len() as u32, self.points.len() as u32));
    }

    fn get(&self, index: usize) -> Rings<'_> {
        let start = index.checked_sub(1).map_or((0, 0), |before| self.ends[before]);
        let end = self.ends[index];
        Rings {
            lengths: &self.lengths[start.0 as usize..end.0 as usize],
            points: &self.points[start.1 as usize..end.1 as usize],
        }
    }
}

/// Many buildings' footprints.
#[derive(Clone, Debug, Default)]
pub struct Footprints {
    outer: RingLists,
    courtyards: RingLists,
    grounds_m: Vec<Option<f32>>,
}

impl Footprints {
    /// Adds the next building's rings.
    pub fn push(
        &mut self,
        outer: impl IntoIterator<Item = impl IntoIterator<Item = [f32; 2]>>,
        courtyards: impl IntoIterator<Item = impl IntoIterator<Item = [f32; 2]>>,
        ground_m: Option<f32>,
    ) {
        self.outer.push(outer);
        self.courtyards.push(courtyards);
        self.grounds_m.push(ground_m);
    }

    /// An index past the end gives an empty footprint.
    pub fn get(&self, index: usize) -> Footprint<'_> {
        let Some(&ground_m) = self.grounds_m.get(index) else { return Footprint::default() };
        Footprint { outer: self.outer.get(index), courtyards: self.courtyards.get(index), ground_m }
    }
}
