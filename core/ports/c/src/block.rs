//! Laying an object out in the bytes that C lends it.

#![warn(clippy::undocumented_unsafe_blocks)]

use core::alloc::Layout;
use core::cell::RefCell;
use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ops::Range;
use core::ptr::slice_from_raw_parts_mut;

use bytemuck::Zeroable;
use cellcity_arena::{Directory, DirectoryView, directory_bytes};

use crate::sizes::Formula;
use crate::status::Status;

/// The most that a formula may ask for and not use.
const MAX_SPARE_BYTES: usize = 24;

impl Formula {
    pub(crate) const fn bytes(&self, items: usize) -> usize {
        self.fixed[(usize::BITS > 32) as usize] + items * self.per_item
    }

    pub(crate) fn plus(self, other: &Self) -> Self {
        Self {
            fixed: [self.bytes(0) + other.bytes(0); 2],
            per_item: self.per_item + other.per_item,
        }
    }

    /// Checks that it is enough, wherever the state lies, and little more. After the `T` come
    /// `extra_bytes`, and `per_item` for each item, in parts that are aligned no more than it is.
    pub(crate) const fn assert_fits<T>(&self, extra_bytes: usize, per_item: usize) {
        let needed = align_of::<RefCell<T>>() - 1 + size_of::<RefCell<T>>() + extra_bytes;
        assert!(self.per_item == per_item, "sizes.rs has the wrong size for an item");
        assert!(self.bytes(0) >= needed, "sizes.rs asks for too few bytes");
        // A target that aligns a `u64` less, such as 32-bit x86, saves padding.
        assert!(
            self.bytes(0) <= needed + MAX_SPARE_BYTES || align_of::<u64>() < 8,
            "sizes.rs asks for more bytes than are used"
        );
    }
}

/// What is left of a caller's block. Nothing is written until a part is taken.
pub(crate) struct Block(&'static mut [MaybeUninit<u8>]);

impl Block {
    /// # Safety
    /// Unless it is null, `first` must begin `len` bytes that the caller gives up for as long as
    /// what is made of them is used.
    pub unsafe fn new(first: *mut c_void, len: usize) -> Result<Self, Status> {
        match len {
            0 => Ok(Self(&mut [])),
            _ if first.is_null() => Err(Status::NullPointer),
            _ if Layout::array::<u8>(len).is_err() => Err(Status::TooLong),
            // SAFETY: promised by the caller.
            _ => Ok(Self(unsafe { core::slice::from_raw_parts_mut(first.cast(), len) })),
        }
    }

    /// An object's two blocks.
    ///
    /// # Safety
    /// As for [`new`](Self::new), for each.
    pub unsafe fn pair(
        (state, state_bytes): (*mut c_void, usize),
        (memory, memory_bytes): (*mut c_void, usize),
    ) -> Result<(Self, Self), Status> {
        if state.is_null() || (memory.is_null() && memory_bytes > 0) {
            return Err(Status::NullPointer);
        }
        ensure_apart(addresses(state, state_bytes), addresses(memory, memory_bytes))?;
        // SAFETY: promised by the caller, and they do not overlap.
        unsafe { Ok((Self::new(state, state_bytes)?, Self::new(memory, memory_bytes)?)) }
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn addresses(&self) -> Range<usize> {
        addresses(self.0.as_ptr().cast(), self.len())
    }

    /// How many items a state of this length is for, if that is at least `least`.
    pub fn items(&self, formula: &Formula, least: usize) -> Result<usize, Status> {
        let more = self.len().checked_sub(formula.bytes(least)).ok_or(Status::StateTooSmall)?;
        Ok(least + more.checked_div(formula.per_item).unwrap_or(0))
    }

    /// Room for the object itself, which comes first as it is the most aligned.
    pub fn handle<T>(&mut self) -> Result<Place<T>, Status> {
        self.take(1)?.first_mut().map(Place).ok_or(Status::StateTooSmall)
    }

    pub fn array<T: Copy>(&mut self, len: usize, value: T) -> Result<&'static mut [T], Status> {
        let array = self.take(len)?;
        array.fill(MaybeUninit::new(value));
        // SAFETY: each has just been written.
        Ok(unsafe { array.assume_init_mut() })
    }

    /// A value of all zeroes, made in place and not on the stack.
    pub fn zeroed<T: Zeroable>(&mut self) -> Result<&'static mut T, Status> {
        let place = self.take::<T>(1)?.first_mut().ok_or(Status::StateTooSmall)?;
        // SAFETY: all zeroes are a `T`.
        unsafe {
            place.as_mut_ptr().write_bytes(0, 1);
            Ok(place.assume_init_mut())
        }
    }

    /// All of it, cleared, since Rust may not borrow bytes that were never written.
    pub fn into_bytes(mut self) -> Result<&'static mut [u8], Status> {
        self.array(self.len(), 0)
    }

    /// An empty directory. The bound has the compiler check that all zeroes make one.
    pub fn directory(&mut self, blocks: usize) -> Result<&'static mut DirectoryView, Status>
    where
        Directory<1>: Zeroable,
    {
        const { assert!(align_of::<Directory<1>>() == align_of::<u32>()) };
        let words = self.array(directory_bytes(blocks) / size_of::<u32>(), 0u32)?;
        let directory = slice_from_raw_parts_mut(words.as_mut_ptr(), blocks) as *mut DirectoryView;
        // SAFETY: a directory is laid out as in C with its slots last, so these are the bytes of a
        // zeroed `Directory<blocks>`.
        Ok(unsafe { &mut *directory })
    }

    fn take<T>(&mut self, len: usize) -> Result<&'static mut [MaybeUninit<T>], Status> {
        let padding = self.0.as_ptr().addr().wrapping_neg() % align_of::<T>();
        let (taken, rest) = (core::mem::take(&mut self.0).get_mut(padding..))
            .and_then(|bytes| bytes.split_at_mut_checked(len.checked_mul(size_of::<T>())?))
            .ok_or(Status::StateTooSmall)?;
        self.0 = rest;
        // SAFETY: the bytes are aligned and enough, and any bytes are a `MaybeUninit`.
        Ok(unsafe { core::slice::from_raw_parts_mut(taken.as_mut_ptr().cast(), len) })
    }
}

/// Where an object is going to lie.
pub(crate) struct Place<T: 'static>(&'static mut MaybeUninit<RefCell<T>>);

impl<T> Place<T> {
    /// The pointer that C holds, which only [`crate::pointer`] can follow.
    pub fn write(self, object: T) -> *mut T {
        core::ptr::from_mut(self.0.write(RefCell::new(object))).cast()
    }
}

pub(crate) fn addresses(first: *const c_void, len: usize) -> Range<usize> {
    first.addr()..first.addr().saturating_add(len)
}

pub(crate) fn ensure_apart(one: Range<usize>, other: Range<usize>) -> Result<(), Status> {
    if one.start.max(other.start) < one.end.min(other.end) { Err(Status::Overlap) } else { Ok(()) }
}
