//! Asks for memory ahead of its use.
//!
//! A large scene does not fit in the processor's cache, and a loop over it would wait for each ball
//! in turn. `docs/performance.md` has what this saves.

/// How many items ahead a loop asks.
pub const AHEAD: usize = 16;
const LINE: usize = 64;

/// Starts fetching the cache line in which a value begins.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    line_at(std::ptr::from_ref(value).cast());
}

/// In a loop over a slice: starts fetching the item that comes [`AHEAD`] after this one. For small
/// items it looks as many lines on, and for large ones about a page.
#[inline(always)]
pub fn stream<T>(item: &T) {
    stream_lines(item, 0..size_of::<T>().div_ceil(LINE));
}

/// Likewise, for only some of an item's lines.
#[inline(always)]
pub fn stream_lines<T>(item: &T, lines: impl IntoIterator<Item = usize>) {
    let later = std::ptr::from_ref(item)
        .cast::<i8>()
        .wrapping_add(AHEAD * size_of::<T>().clamp(LINE, 4 * LINE));
    lines.into_iter().for_each(|line| line_at(later.wrapping_add(line * LINE)));
}

#[inline(always)]
fn line_at(_address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    // SAFETY: every x86-64 has this instruction. It is only a hint, which takes any address, reads
    // nothing into the program and never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address);
    }
}
