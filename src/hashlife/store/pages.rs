//! Zeroed memory straight from the operating system, which costs nothing until it is touched.

use std::io;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::Arc;
use std::thread::JoinHandle;

use memmap2::MmapMut;

const HUGE_PAGE_BYTES: usize = 2 << 20;

/// Less than this comes from the heap, which takes no system call.
const LEAST_MAPPED_BYTES: usize = 32 << 10;

/// Aligned for any record.
#[derive(Clone)]
#[repr(align(64))]
struct CacheLine(#[expect(dead_code, reason = "it is read as records")] [u8; 64]);

/// A type that can live in fresh pages.
///
/// # Safety
/// All-zero bytes must be a valid value, and the type must need no drop.
pub(in crate::hashlife) unsafe trait Zeroed {}

// SAFETY: any bits are an integer.
unsafe impl Zeroed for u32 {}

/// A slice of `T` in memory of its own.
pub(super) struct Pages<T> {
    start: NonNull<T>,
    len: usize,
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "it owns the memory"))]
    map: Option<Arc<MmapMut>>,
    _heap: Vec<CacheLine>,
    /// The thread that prefaults pages. It shares `map` while it runs.
    toucher: Option<JoinHandle<()>>,
}

// SAFETY: `start` points into `map` or `_heap`, which this value owns as a `Box<[T]>` would.
unsafe impl<T: Send> Send for Pages<T> {}
// SAFETY: shared access hands out only `&T`.
unsafe impl<T: Sync> Sync for Pages<T> {}

impl<T> Default for Pages<T> {
    fn default() -> Self {
        Self { start: NonNull::dangling(), len: 0, map: None, _heap: Vec::new(), toucher: None }
    }
}

impl<T: Zeroed> Pages<T> {
    pub(super) fn new(len: usize) -> io::Result<Self> {
        let bytes = Self::bytes_for(len);
        if bytes >= LEAST_MAPPED_BYTES {
            return Ok(Self::from_map(MmapMut::map_anon(bytes)?, len));
        }
        let mut heap = vec![CacheLine([0; 64]); bytes.div_ceil(64)];
        Ok(Self {
            start: NonNull::from(&mut heap[..]).cast(),
            len,
            map: None,
            _heap: heap,
            toucher: None,
        })
    }

    /// Changes the length and keeps the values. On failure nothing has changed.
    pub(super) fn resize(&mut self, len: usize) -> io::Result<()> {
        self.wait_for_toucher();
        #[cfg(target_os = "linux")]
        if let Some(map) = self.map.take() {
            let mut map = Arc::into_inner(map).expect("no other thread has the map");
            let options = memmap2::RemapOptions::new().may_move(true);
            // SAFETY: the map is anonymous, so no file can be shorter than it, and `&mut self`
            // rules out references into it.
            let outcome = unsafe { map.remap(Self::bytes_for(len), options) };
            *self = Self::from_map(map, if outcome.is_ok() { len } else { self.len });
            return outcome;
        }
        let mut resized = Self::new(len)?;
        let kept = len.min(self.len);
        resized[..kept].swap_with_slice(&mut self[..kept]);
        *self = resized;
        Ok(())
    }

    /// Has another thread take the page faults from the value at `start` on. The system clears each
    /// page on its first touch, which is up to a fifth of a sparse jump.
    pub(super) fn touch_in_background(&mut self, start: usize) {
        self.wait_for_toucher();
        let skipped = (start * size_of::<T>()).next_multiple_of(HUGE_PAGE_BYTES);
        #[cfg(target_os = "linux")]
        if let Some(map) = self.map.clone().filter(|map| map.len() > skipped) {
            // The advice changes no byte. It is only a hint, and may be refused.
            let touch = move || {
                drop(map.advise_range(memmap2::Advice::PopulateWrite, skipped, map.len() - skipped))
            };
            self.toucher = std::thread::Builder::new().stack_size(64 << 10).spawn(touch).ok();
        }
        let _ = skipped;
    }

    pub(super) fn zero(&mut self) {
        // SAFETY: the memory holds `len` values, and all zeros is a valid one.
        unsafe { self.start.write_bytes(0, self.len) }
    }

    fn bytes_for(len: usize) -> usize {
        let bytes = len.saturating_mul(size_of::<T>());
        // The kernel aligns a mapping for huge pages only if it is a whole number of them.
        if bytes >= HUGE_PAGE_BYTES / 2 { bytes.next_multiple_of(HUGE_PAGE_BYTES) } else { bytes }
    }

    fn from_map(mut map: MmapMut, len: usize) -> Self {
        // Look-ups land at random, so with small pages each would also miss the TLB.
        // The advice is only a hint, and may be refused.
        #[cfg(target_os = "linux")]
        if map.len() >= HUGE_PAGE_BYTES {
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        Self {
            start: NonNull::from(&mut map[..]).cast(),
            len,
            map: Some(Arc::new(map)),
            _heap: Vec::new(),
            toucher: None,
        }
    }
}

impl<T> Pages<T> {
    pub(super) fn wait_for_toucher(&mut self) {
        if let Some(thread) = self.toucher.take() {
            let _ = thread.join();
        }
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the memory is aligned and holds `len` values, each zeroed or written.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }
}

impl<T> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and `&mut self` makes the access exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }
}

/// Starts loading the cache line at `address`, without waiting for it.
#[inline(always)]
pub(super) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever the address, and SSE is part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults, whatever the address, and changes no state.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}
