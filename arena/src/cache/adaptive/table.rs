//! What has been learnt: how long a key of each class and age waits for its next use.

use bytemuck::Zeroable;

pub(super) const CLASSES: usize = 8;
/// Each is twice as long as the one before.
pub(super) const AGES: usize = 9;
/// Waits are fixed-point numbers, with this for one.
const WAIT_UNIT: u32 = 128;

#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub class: usize,
    pub age: usize,
}

#[derive(Clone, Debug, Zeroable)]
pub(super) struct Table {
    classes: [Class; CLASSES],
    /// The cell whose wait is worked out next.
    next: u8,
}

#[derive(Clone, Debug, Zeroable)]
struct Class {
    /// How often a key was used at this age.
    reuses: [u16; AGES],
    /// How often a key that was sampled had this age, which measures the time spent there.
    samples: [u16; AGES],
    waits: [u16; AGES],
}

impl Table {
    #[inline]
    pub fn count_reuse(&mut self, Cell { class, age }: Cell, memory: u16) {
        let class = &mut self.classes[class % CLASSES];
        if count(class.reuses.get_mut(age), memory) {
            class.forget_half();
        }
    }

    #[inline]
    pub fn count_sample(&mut self, Cell { class, age }: Cell, memory: u16) {
        let class = &mut self.classes[class % CLASSES];
        if count(class.samples.get_mut(age), memory) {
            class.forget_half();
        }
    }

    /// The time that such a key is expected to take up for each hit that it gives. Before anything is
    /// learnt, older keys wait longer.
    #[inline]
    pub fn wait(&self, Cell { class, age }: Cell) -> u32 {
        let learnt = self.classes[class % CLASSES].waits.get(age).copied().unwrap_or_default();
        u32::from(learnt) + age as u32 + 1
    }

    /// Works out one cell's wait anew, so that no call pays for the whole table.
    ///
    /// A key is kept for as long as it pays, so this is the least time for each reuse over the cell and
    /// any run of older ones. That is what keeps a loop's keys until their turn comes round.
    pub fn refresh_next(&mut self) {
        let (class, age) = (usize::from(self.next) % CLASSES, usize::from(self.next) / CLASSES);
        self.next = if age * CLASSES + class + 1 < CLASSES * AGES { self.next + 1 } else { 0 };
        let Class { reuses, samples, waits } = &mut self.classes[class];
        // One imagined reuse, after a time that grows with the age, stands in for missing evidence.
        let (mut time, mut hits) = ((WAIT_UNIT / 16) << age.min(AGES), 1);
        let mut least = u32::from(u16::MAX);
        for (&reuses, &samples) in reuses.iter().zip(&*samples).skip(age) {
            time += WAIT_UNIT * u32::from(samples);
            hits += u32::from(reuses);
            least = least.min(time.checked_div(hits).unwrap_or(u32::MAX));
        }
        if let Some(wait) = waits.get_mut(age) {
            *wait = least as u16;
        }
    }
}

impl Class {
    /// Old evidence fades, so the policy follows a workload that changes.
    fn forget_half(&mut self) {
        self.reuses.iter_mut().chain(&mut self.samples).for_each(|count| *count /= 2);
    }
}

/// Adds one, and tells whether that reaches `limit`.
#[inline]
fn count(counter: Option<&mut u16>, limit: u16) -> bool {
    counter.is_some_and(|counter| {
        *counter = counter.saturating_add(1);
        *counter >= limit
    })
}
