//! How much memory, and how many threads, this process can still get.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// Assumed where the system does not say.
const FALLBACK_BYTES: u64 = 2 << 30;

/// Left over for stacks and buffers, which no limit counts.
const SPARE_BYTES: u64 = 32 << 20;

/// The address space that a thread reserves: its stack, and the allocator's heap for it.
const BYTES_PER_THREAD: u64 = 72 << 20;

/// As many threads as asked for, or as there are cores, if `ulimit -v` has room for them.
pub(crate) fn threads(asked: Option<usize>) -> usize {
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let most = address_space_limit().map_or(u64::MAX, room_for_threads) / BYTES_PER_THREAD;
    (asked.unwrap_or_else(cores) as u64).min(most).max(1) as usize
}

fn room_for_threads(address_space: u64) -> u64 {
    address_space / 8
}

/// The limit to work under. Trusting one that the machine cannot meet would get the process killed.
pub(crate) fn memory_limit(asked: Option<u64>) -> u64 {
    let free = free_memory();
    let most = (free / 8 * 7).saturating_sub(SPARE_BYTES).max(free / 2);
    asked.map_or(free / 2, |asked| asked.min(most))
}

/// The least of what the machine, the container and `ulimit -v` leave.
fn free_memory() -> u64 {
    let Ok(mut system) = System::new() else {
        return address_space_limit().unwrap_or(u64::MAX).min(FALLBACK_BYTES);
    };
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let machine = Some(system.available_memory()).filter(|bytes| *bytes > 0);
    let process = sysinfo::get_current_pid().ok().and_then(|pid| {
        let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
        system.process(pid)
    });
    // A container's own figure for free memory leaves out file cache that would give way.
    let container = process
        .and_then(|process| process.cgroup_limits())
        .map(|limits| limits.total_memory.saturating_sub(limits.rss));
    let mapped = process.map_or(0, |process| process.virtual_memory());
    let address_space =
        address_space_limit().map(|limit| limit.saturating_sub(mapped + room_for_threads(limit)));
    [container, address_space]
        .into_iter()
        .flatten()
        .fold(machine.unwrap_or(FALLBACK_BYTES), u64::min)
}

#[cfg(unix)]
fn address_space_limit() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(unix))]
fn address_space_limit() -> Option<u64> {
    None
}
