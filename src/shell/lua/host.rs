//! What a Lua state runs inside: the shell that it borrows, its memory limit, and Ctrl-C.

use std::cell::Cell;
use std::io;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use mlua::state::{GcIncParams, GcMode};
use mlua::{AnyUserData, Function, HookTriggers, Lua, LuaString, MultiValue, ObjectLike, Table};
use mlua::{Value, VmState};

use super::{failure, library};
use crate::error::{Error, Result};
use crate::shell::failure::ends_everything;
use crate::shell::signals::INTERRUPTED;
use crate::shell::{Reply, Shell};
use crate::universe::Context;

/// How often Lua looks for Ctrl-C. One instruction may be a long call, such as a sort.
const INSTRUCTIONS_PER_POLL: u32 = 100;

/// How long a script that cannot poll may ignore Ctrl-C, at least, before the process ends.
const PATIENCE: Duration = Duration::from_millis(400);

/// Lua starts a collection when its memory is this percentage of what the last one left. A dropped
/// pattern outlives one collection and counts as left, so at the usual 200 garbage would pile up.
const COLLECTOR_PAUSE: i32 = 150;

/// The name of the chunk in `guards.lua`, which errors leave out.
pub(super) const GUARDS: &str = "life";

/// Keys in Lua's registry.
const SHELL: &str = "shell";
const STANDARD_OUTPUT: &str = "standard output";
const TO_STRING: &str = "tostring";

/// What each Lua state keeps on the Rust side.
struct Host {
    context: Context,
    /// Why the script must stop, whatever it catches.
    fatal: Cell<Option<Error>>,
    /// The least that the store has held since patterns were last collected.
    store_low_water: Cell<u64>,
}

fn with_host<T>(lua: &Lua, read: impl FnOnce(&Host) -> T) -> T {
    read(&lua.app_data_ref().expect("set when the state was started"))
}

/// How much Lua's own values may take. Cells are in the store, under the whole limit.
pub(super) fn memory_limit(lua: &Lua) -> u64 {
    with_host(lua, |host| host.context.control().memory_limit() / 2)
}

/// A new state with Lua's library and `life`.
pub(super) fn start(shell: &Shell) -> Result<Lua> {
    let lua = Lua::new();
    let context = shell.context().clone();
    lua.set_app_data(Host { context, fatal: Cell::new(None), store_low_water: Cell::new(0) });
    furnish(&lua).map_err(|error| failure::explain(&lua, &error, GUARDS))?;
    Ok(lua)
}

fn furnish(lua: &Lua) -> mlua::Result<()> {
    let globals = lua.globals();
    globals.set("life", library::life(lua)?)?;
    globals.set("print", lua.create_function(print)?)?;
    // The rest of `debug` could break the guards, or the memory safety of the bindings.
    globals
        .set("debug", lua.create_table_from([("traceback", lua.create_function(traceback)?)])?)?;
    let standard_output: Value = globals.get::<Table>("io")?.get("stdout")?;
    lua.set_named_registry_value(STANDARD_OUTPUT, standard_output)?;
    lua.set_named_registry_value(TO_STRING, globals.get::<Function>("tostring")?)?;

    let caught = lua.create_function(|lua, problem: Value| {
        check(lua)?;
        let Value::Error(error) = &problem else { return Ok(problem) };
        lua.create_string(failure::explain(lua, error, GUARDS).to_string()).map(Value::String)
    })?;
    let is_stopping = lua.create_function(|lua, ()| Ok(check(lua).is_err()))?;
    let write_failed = lua.create_function(|lua, code: i32| {
        noting(lua, Err::<(), _>(Error::io(STANDARD_OUTPUT, io::Error::from_raw_os_error(code))))
    })?;
    let guards = lua.load(include_str!("guards.lua")).set_name(format!("={GUARDS}"));
    guards.call::<()>((caught, is_stopping, write_failed))?;

    lua.gc_set_mode(GcMode::Incremental(GcIncParams::default().pause(COLLECTOR_PAUSE)));
    lua.set_memory_limit(usize::try_from(memory_limit(lua)).unwrap_or(usize::MAX))?;
    let polls = HookTriggers::new().every_nth_instruction(INSTRUCTIONS_PER_POLL);
    lua.set_global_hook(polls, |lua, _| check(lua).map(|()| VmState::Continue))
}

/// `debug.traceback`, which leaves an error that is not text as it is.
fn traceback(lua: &Lua, (message, level): (Value, Option<usize>)) -> mlua::Result<Value> {
    if !message.is_nil() && !message.is_string() {
        return Ok(message);
    }
    let message = message.as_string().map(LuaString::to_string_lossy);
    lua.traceback(message.as_deref(), level.unwrap_or(1)).map(Value::String)
}

/// Lends the shell to Lua while `script` runs. `name` is what errors call the script.
pub(super) fn run(
    lua: &Lua,
    shell: &mut Shell,
    name: &str,
    script: impl FnOnce() -> mlua::Result<()>,
) -> Result<()> {
    let _watch = watch(shell);
    let outcome = lua.scope(|scope| {
        lua.set_named_registry_value(SHELL, scope.create_any_userdata_ref_mut(shell)?)?;
        let outcome = script();
        outcome.and(flush(lua))
    });
    shell.control().check()?;
    match with_host(lua, |host| host.fatal.take()) {
        Some(fatal) => Err(fatal),
        None => outcome.map_err(|error| failure::explain(lua, &error, name)),
    }
}

/// Lua cannot poll inside `io.read`, a pattern match or a finaliser. Unless that would lose a
/// session, the process ends there on Ctrl-C, for as long as the result is kept.
fn watch(shell: &Shell) -> Option<mpsc::Sender<()>> {
    if shell.interactive || shell.is_capturing() {
        return None;
    }
    let (alive, ended) = mpsc::channel();
    let interrupt = shell.control().interrupt().clone();
    let watcher = move || {
        let mut was_raised = false;
        while ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
            let is_raised = interrupt.load(Ordering::Relaxed);
            if was_raised && is_raised {
                std::process::exit(INTERRUPTED.into());
            }
            was_raised = is_raised;
        }
    };
    thread::Builder::new().spawn(watcher).ok().map(|_| alive)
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

/// Passes an outcome on to Lua, and remembers an error that the script must not survive.
fn noting<T>(lua: &Lua, outcome: Result<T>) -> mlua::Result<T> {
    outcome.map_err(|error| {
        if !ends_everything(&error) {
            return error.into();
        }
        with_host(lua, |host| host.fatal.set(Some(error)));
        Error::Interrupted.into()
    })
}

fn borrow_shell<T>(
    lua: &Lua,
    work: impl FnOnce(&mut Shell) -> Result<T>,
) -> mlua::Result<Result<T>> {
    lua.named_registry_value::<AnyUserData>(SHELL)?.borrow_mut_scoped(|shell: &mut Shell| {
        shell.console().start_clock();
        let outcome = work(shell);
        shell.console().clear_progress();
        outcome
    })
}

/// Does work that needs the shell, and must not call back into Lua.
pub(super) fn with_shell<T>(
    lua: &Lua,
    work: impl FnOnce(&mut Shell) -> Result<T>,
) -> mlua::Result<T> {
    collect_if_due(lua)?;
    noting(lua, borrow_shell(lua, work)?)
}

/// As [`with_shell`], for work that can be done twice: if memory runs out, it gets a second try
/// without the patterns that the script has dropped.
pub(super) fn compute<T>(lua: &Lua, work: impl Fn(&mut Shell) -> Result<T>) -> mlua::Result<T> {
    collect_if_due(lua)?;
    match borrow_shell(lua, &work)? {
        Err(Error::OutOfMemory { .. }) => lua.gc_collect().and_then(|()| with_shell(lua, work)),
        outcome => noting(lua, outcome),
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

/// Lua's `print`, through the shell, so that it reaches the viewer and notices a closed pipe.
pub(super) fn print(lua: &Lua, values: MultiValue) -> mlua::Result<()> {
    let to_string: Function = lua.named_registry_value(TO_STRING)?;
    let texts = values.into_iter().map(|value| to_string.call(value));
    let texts: Vec<LuaString> = texts.collect::<mlua::Result<_>>()?;
    let line = texts.iter().map(|text| text.as_bytes().to_vec()).collect::<Vec<_>>().join(&b'\t');
    flush(lua)?;
    check(lua)?;
    let reply = Reply::new().stream(move |output, _| {
        output.write_all(&line)?;
        writeln!(output)
    });
    with_shell(lua, |shell| shell.emit(reply))
}

/// `io.write` has a buffer of its own, which must be emptied before anything else is printed.
pub(super) fn flush(lua: &Lua) -> mlua::Result<()> {
    lua.named_registry_value::<AnyUserData>(STANDARD_OUTPUT)?.call_method("flush", ())
}
