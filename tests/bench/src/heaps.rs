//! The three general allocators, behind one interface. Each keeps its own struct outside the heap.

use std::alloc::Layout;
use std::ptr::NonNull;

use talc::DefaultBinning;
use talc::base::Talc;
use talc::source::Manual;

pub trait Heap {
    /// # Safety
    /// The memory outlives the heap, and nothing else touches it meanwhile.
    unsafe fn over(memory: NonNull<[u8]>) -> Self;

    fn alloc(&mut self, layout: Layout) -> Option<NonNull<u8>>;

    /// # Safety
    /// `block` came from this heap with this layout, and is freed once.
    unsafe fn free(&mut self, block: NonNull<u8>, layout: Layout);
}

pub struct TalcHeap(Talc<Manual, DefaultBinning>);

impl Heap for TalcHeap {
    unsafe fn over(memory: NonNull<[u8]>) -> Self {
        let mut talc = Talc::new(Manual);
        // SAFETY: the caller's promise.
        unsafe { talc.claim(memory.as_ptr().cast(), memory.len()) };
        Self(talc)
    }

    fn alloc(&mut self, layout: Layout) -> Option<NonNull<u8>> {
        assert!(layout.size() > 0);
        // SAFETY: the size is not zero.
        unsafe { self.0.allocate(layout) }
    }

    unsafe fn free(&mut self, block: NonNull<u8>, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { self.0.deallocate(block.as_ptr(), layout) }
    }
}

/// Size classes up to 2 MiB, each cut into 32.
pub struct RlsfHeap(rlsf::Tlsf<'static, u16, u32, 16, 32>);

impl Heap for RlsfHeap {
    unsafe fn over(memory: NonNull<[u8]>) -> Self {
        let mut tlsf = rlsf::Tlsf::new();
        // SAFETY: the caller's promise.
        unsafe { tlsf.insert_free_block_ptr(memory) };
        Self(tlsf)
    }

    fn alloc(&mut self, layout: Layout) -> Option<NonNull<u8>> {
        self.0.allocate(layout)
    }

    unsafe fn free(&mut self, block: NonNull<u8>, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { self.0.deallocate(block, layout.align()) }
    }
}

pub struct LinkedListHeap(linked_list_allocator::Heap);

impl Heap for LinkedListHeap {
    unsafe fn over(memory: NonNull<[u8]>) -> Self {
        // SAFETY: the caller's promise.
        Self(unsafe { linked_list_allocator::Heap::new(memory.as_ptr().cast(), memory.len()) })
    }

    fn alloc(&mut self, layout: Layout) -> Option<NonNull<u8>> {
        self.0.allocate_first_fit(layout).ok()
    }

    unsafe fn free(&mut self, block: NonNull<u8>, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { self.0.deallocate(block, layout) }
    }
}
