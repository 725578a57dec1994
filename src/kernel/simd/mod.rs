//! The instruction sets that the kernel is compiled for, and the choice among them.
//!
//! The vector types are private to this module, and only [`InstructionSet::run`] hands one out. So
//! wherever one of their methods runs, the CPU is known to have the instructions.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod portable;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use super::lanes::Lanes;

/// Names a narrower instruction set than the CPU's best, for tests and measurements.
const OVERRIDE_VARIABLE: &str = "LIFELEAP_KERNEL";

/// Work that can be done with any kind of register.
pub(super) trait Task {
    fn run<V: Lanes>(self);
}

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct InstructionSet(Extension);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Extension {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    Neon,
    Portable,
    /// Arrays with the width and the gates of AVX-512, to test its algorithms on any CPU.
    #[cfg(test)]
    Wide,
}

impl InstructionSet {
    /// Fastest first.
    pub(super) fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let counts_bits = is_x86_feature_detected!("popcnt");
        let kinds = [
            #[cfg(target_arch = "x86_64")]
            (Extension::Avx512, counts_bits && is_x86_feature_detected!("avx512f")),
            #[cfg(target_arch = "x86_64")]
            (Extension::Avx2, counts_bits && is_x86_feature_detected!("avx2")),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            (Extension::Neon, std::arch::is_aarch64_feature_detected!("neon")),
            (Extension::Portable, true),
            #[cfg(test)]
            (Extension::Wide, true),
        ];
        kinds.into_iter().filter(|(_, is_available)| *is_available).map(|(kind, _)| Self(kind))
    }

    /// The one that the environment names, if it is available, or else the fastest.
    pub(super) fn chosen() -> Self {
        static CHOSEN: LazyLock<InstructionSet> = LazyLock::new(|| {
            let wanted = std::env::var(OVERRIDE_VARIABLE).unwrap_or_default();
            let named = InstructionSet::available().find(|set| set.name() == wanted);
            let fastest = || InstructionSet::available().next();
            named.or_else(fastest).unwrap_or(InstructionSet(Extension::Portable))
        });
        *CHOSEN
    }

    pub(super) fn name(self) -> String {
        format!("{:?}", self.0).to_lowercase()
    }

    /// How many lanes its registers have, if it is one of those that machine code is made for.
    #[cfg(target_arch = "x86_64")]
    pub(super) fn x86_lanes(self) -> Option<usize> {
        match self.0 {
            Extension::Avx512 => Some(avx512::Avx512::LANES),
            Extension::Avx2 => Some(avx2::Avx2::LANES),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn run(self, task: impl Task) {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Extension::Avx512 => enter::<avx512::Avx512>(task),
            #[cfg(target_arch = "x86_64")]
            Extension::Avx2 => enter::<avx2::Avx2>(task),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Extension::Neon => enter::<neon::Neon>(task),
            Extension::Portable => enter::<portable::Array<2, false>>(task),
            #[cfg(test)]
            Extension::Wide => enter::<portable::Array<8, true>>(task),
        }
    }
}

#[inline(always)]
fn enter<V: Lanes>(task: impl Task) {
    V::enter(
        #[inline(always)]
        || task.run::<V>(),
    );
}
