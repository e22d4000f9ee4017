use bytemuck::{Pod, Zeroable};

/// A slot's index plus one, so that "none" is zero and a new structure takes no flash.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct Link(pub(crate) u16);

impl Link {
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn to(index: u16) -> Self {
        Self(index.wrapping_add(1))
    }

    #[inline]
    pub fn index(self) -> Option<u16> {
        self.0.checked_sub(1)
    }

    /// `None` for [`NONE`](Self::NONE).
    #[inline]
    pub fn some(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }

    /// The slot that this leads to.
    #[inline]
    pub fn get<T>(self, slots: &[T]) -> Option<&T> {
        debug_assert!(self.is_within(slots), "broken invariant: a link leads to a slot");
        slots.get(self.position())
    }

    #[inline]
    pub fn get_mut<T>(self, slots: &mut [T]) -> Option<&mut T> {
        debug_assert!(self.is_within(slots), "broken invariant: a link leads to a slot");
        slots.get_mut(self.position())
    }

    /// Whether this is none, or leads to one of `slots`.
    #[inline]
    pub fn is_within<T>(self, slots: &[T]) -> bool {
        usize::from(self.0) <= slots.len()
    }

    /// None wraps to an index that no slice has, so one comparison serves for both.
    #[inline]
    pub fn position(self) -> usize {
        usize::from(self.0).wrapping_sub(1)
    }
}
