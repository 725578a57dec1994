//! The instruction sets that the kernel is compiled for, and the choice among them.
//!
//! Each vector type is private to its file, and is used only beneath that file's entry points. So
//! wherever one of its methods runs, the CPU is known to have the instructions.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod portable;

use std::sync::LazyLock;

use super::Leaf;
use super::strip::Logic;

/// Names a narrower path than the CPU's best, for tests and measurements.
const OVERRIDE_VARIABLE: &str = "LIFELEAP_KERNEL";

/// The kernel's entry points for one instruction set. They are safe to call if it is available.
pub(super) struct Path {
    pub(super) name: &'static str,
    is_available: fn() -> bool,
    pub(super) advance_blocks: unsafe fn(Logic, &[[&Leaf; 4]], u32, &mut [Leaf]),
    pub(super) step_bitmap: unsafe fn(Logic, &[u64], usize, &mut [u64]),
}

/// Widest first.
static PATHS: &[Path] = &[
    #[cfg(target_arch = "x86_64")]
    avx512::PATH,
    #[cfg(target_arch = "x86_64")]
    avx2::PATH,
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    neon::PATH,
    portable::PATH,
];

/// The paths that this CPU can run, widest first.
pub(super) fn available() -> impl Iterator<Item = &'static Path> {
    PATHS.iter().filter(|path| (path.is_available)())
}

/// The path that the environment names, if it is available, or else the widest.
pub(super) fn chosen() -> &'static Path {
    static CHOSEN: LazyLock<&Path> = LazyLock::new(|| {
        let wanted = std::env::var(OVERRIDE_VARIABLE).unwrap_or_default();
        let named = available().find(|path| path.name == wanted);
        named.or_else(|| available().next()).unwrap_or(&portable::PATH)
    });
    &CHOSEN
}
