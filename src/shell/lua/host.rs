//! What a Lua state runs inside: the shell that it borrows, its share of memory, and Ctrl-C.
//!
//! Lua allocates without asking, up to a limit. So that limit is kept at what has been reserved for
//! it plus what nobody has, and the reservation follows its heap whenever Lua polls or calls out.

use std::cell::{Cell, RefCell};

use mlua::{AnyUserData, Lua, ObjectLike};

use crate::control::Reservation;
use crate::error::{Error, Result, format_bytes};
use crate::phrase::{Term, phrase};
use crate::shell::failure::ends_everything;
use crate::shell::session::Shell;
use crate::universe::Context;

/// The key of the shell in Lua's registry.
const SHELL: &str = "shell";

/// The key of `io.stdout` in Lua's registry, and what errors call that stream.
pub(super) const STANDARD_OUTPUT: &str = "standard output";

/// Lua may always have this much more, from the program's own allowance of memory.
const UNCOUNTED_BYTES: u64 = 4 << 20;

/// What each Lua state keeps on the Rust side.
struct Host {
    context: Context,
    /// Why the script must stop, whatever it catches.
    fatal: Cell<Option<Error>>,
    /// The least that the store has held since patterns were last collected.
    store_low_water: Cell<u64>,
    heap: RefCell<HeapShare>,
}

struct HeapShare {
    memory: Reservation,
    reserved: u64,
    /// The size of the heap when the reservation was last set.
    sized_at: u64,
}

/// How much is reserved for Lua.
#[derive(Clone, Copy)]
pub(super) enum Headroom {
    /// Enough to grow into, so that remembered results cannot crowd a script out.
    Ample,
    /// Only what its heap takes now.
    None,
}

pub(super) fn attach(lua: &Lua, context: &Context) -> Result<()> {
    let heap = HeapShare { memory: context.control().reserve(0)?, reserved: 0, sized_at: 0 };
    lua.set_app_data(Host {
        context: context.clone(),
        fatal: Cell::new(None),
        store_low_water: Cell::new(0),
        heap: RefCell::new(heap),
    });
    Ok(())
}

fn with_host<T>(lua: &Lua, read: impl FnOnce(&Host) -> T) -> T {
    read(&lua.app_data_ref().expect("attached when the state was started"))
}

pub(super) fn context(lua: &Lua) -> Context {
    with_host(lua, |host| host.context.clone())
}

/// The most that Lua's own values may take. Cells are in the store, under the whole limit.
pub(super) fn memory_limit(lua: &Lua) -> u64 {
    with_host(lua, |host| host.context.memory_limit() / 2)
}

pub(super) fn out_of_memory(lua: &Lua) -> Error {
    let limit = format_bytes(memory_limit(lua));
    let problem = format!(
        "the script's values do not fit in memory; they get {limit} at most, half the limit"
    );
    Error::limit(problem, phrase!["allow more with ", Term::MemoryLimit, ", or keep less"])
}

/// Lua counts the bytes that it asks for, and the allocator takes up to half as much again.
fn with_overhead(bytes: u64) -> u64 {
    bytes + bytes / 2
}

/// Makes the reservation follow the heap. If there is no room, Lua's next allocations fail.
pub(super) fn reserve_heap(lua: &Lua, headroom: Headroom) -> mlua::Result<()> {
    let (used, most) = (lua.used_memory() as u64, memory_limit(lua));
    let wanted = match headroom {
        Headroom::Ample => (2 * used).clamp(most / 8, with_overhead(most)),
        Headroom::None => with_overhead(used),
    };
    with_host(lua, |host| {
        let heap = &mut *host.heap.borrow_mut();
        let mut sizes = [wanted, with_overhead(used)].into_iter();
        heap.reserved =
            sizes.find(|size| heap.memory.resize(*size).is_ok()).unwrap_or(heap.reserved);
        heap.sized_at = used;
    });
    limit_heap(lua)
}

/// Lets Lua have its reservation and all that is free. Call it after anything else has reserved.
pub(super) fn limit_heap(lua: &Lua) -> mlua::Result<()> {
    let room = with_host(lua, |host| {
        let budget = host.context.control().budget();
        host.heap.borrow().reserved + budget.limit().saturating_sub(budget.taken())
    });
    let limit = memory_limit(lua).min(room - room / 3 + UNCOUNTED_BYTES);
    lua.set_memory_limit(usize::try_from(limit).unwrap_or(usize::MAX)).map(drop)
}

/// Fails if the script must stop, and reserves anew if the heap has grown or shrunk by much.
pub(super) fn poll(lua: &Lua) -> mlua::Result<()> {
    let used = lua.used_memory() as u64;
    let is_stale = with_host(lua, |host| {
        let HeapShare { reserved, sized_at, .. } = *host.heap.borrow();
        let has_outgrown = with_overhead(used) > reserved && used > sized_at + sized_at / 16;
        has_outgrown || used < sized_at / 4
    });
    if is_stale {
        reserve_heap(lua, Headroom::Ample)?;
    }
    check(lua)
}

/// Fails if the script must stop.
pub(super) fn check(lua: &Lua) -> mlua::Result<()> {
    with_host(lua, |host| {
        let fatal = host.fatal.take();
        let outcome =
            fatal.as_ref().map_or(host.context.control().check(), |_| Err(Error::Interrupted));
        host.fatal.set(fatal);
        Ok(outcome?)
    })
}

/// Passes an error on to Lua, and remembers one that the script must not survive.
pub(super) fn raise(lua: &Lua, error: Error) -> mlua::Error {
    if !ends_everything(&error) {
        return error.into();
    }
    with_host(lua, |host| host.fatal.set(Some(error)));
    Error::Interrupted.into()
}

/// The error that [`raise`] has remembered, if any.
pub(super) fn take_fatal(lua: &Lua) -> Option<Error> {
    with_host(lua, |host| host.fatal.take())
}

/// Lends the shell to Lua while `script` runs.
pub(super) fn lend_shell(
    lua: &Lua,
    shell: &mut Shell,
    script: impl FnOnce() -> mlua::Result<()>,
) -> mlua::Result<()> {
    lua.scope(|scope| {
        lua.set_named_registry_value(SHELL, scope.create_any_userdata_ref_mut(shell)?)?;
        script()
    })
}

fn borrow_shell<T>(
    lua: &Lua,
    work: impl FnOnce(&mut Shell) -> Result<T>,
) -> mlua::Result<Result<T>> {
    poll(lua)?;
    let shell: AnyUserData = lua.named_registry_value(SHELL)?;
    let outcome = shell.borrow_mut_scoped(|shell: &mut Shell| {
        shell.console().start_clock();
        let outcome = work(shell);
        shell.console().clear_progress();
        outcome
    });
    limit_heap(lua).and(outcome)
}

/// Does work that needs the shell, and must not call back into Lua.
pub(super) fn with_shell<T>(
    lua: &Lua,
    work: impl FnOnce(&mut Shell) -> Result<T>,
) -> mlua::Result<T> {
    collect_if_due(lua)?;
    borrow_shell(lua, work)?.map_err(|error| raise(lua, error))
}

/// As [`with_shell`], for work that can be done twice: if memory runs out, it gets a second try
/// without the patterns that the script has dropped, and with the room that Lua had to spare.
pub(super) fn compute<T>(lua: &Lua, work: impl Fn(&mut Shell) -> Result<T>) -> mlua::Result<T> {
    collect_if_due(lua)?;
    match borrow_shell(lua, &work)? {
        Err(Error::OutOfMemory { .. }) => {
            lua.gc_collect()?;
            reserve_heap(lua, Headroom::None)?;
            with_shell(lua, work)
        }
        outcome => outcome.map_err(|error| raise(lua, error)),
    }
}

/// To Lua's collector every pattern is small, so the store's growth has to prompt it. A collection
/// costs what Lua holds, and waits until the store has grown by as much.
fn collect_if_due(lua: &Lua) -> mlua::Result<()> {
    let is_due = with_host(lua, |host| {
        let in_use = host.context.memory_in_use();
        let low_water = host.store_low_water.get().min(in_use);
        let is_due = in_use - low_water > (low_water / 8).max(lua.used_memory() as u64);
        host.store_low_water.set(if is_due { in_use } else { low_water });
        is_due
    });
    if is_due { lua.gc_collect() } else { Ok(()) }
}

/// `io.write` has a buffer of its own, which must be emptied before anything else is printed.
pub(super) fn flush(lua: &Lua) -> mlua::Result<()> {
    lua.named_registry_value::<AnyUserData>(STANDARD_OUTPUT)?.call_method("flush", ())
}
