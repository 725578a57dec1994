//! A Lua state with `life` and the guards installed, and a run of code in it.

use std::io::{self, Write};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use mlua::state::{GcIncParams, GcMode};
use mlua::{Function, HookTriggers, Lua, LuaString, MultiValue, Table, Value, VmState};

use super::failure::{GUARDS, explain};
use super::host::{self, Headroom, STANDARD_OUTPUT};
use super::{library, pattern};
use crate::error::{Error, Result};
use crate::shell::buffer::Buffer;
use crate::shell::reply::Reply;
use crate::shell::session::Shell;
use crate::shell::signals::end_process;
use crate::shell::wording::Vocabulary;

/// How often Lua looks for Ctrl-C. One instruction may be a long call, such as a sort.
const INSTRUCTIONS_PER_POLL: u32 = 100;

/// How long a script that cannot poll may ignore Ctrl-C, at least, before the process ends.
const WATCHDOG_INTERVAL: Duration = Duration::from_millis(400);

/// Lua starts a collection when its memory is this percentage of what the last one left. A dropped
/// pattern outlives one collection and counts as left, so at the usual 200 garbage would pile up.
const COLLECTOR_PAUSE: i32 = 150;

/// The key of the original `tostring` in Lua's registry.
const TO_STRING: &str = "tostring";

/// A new state with Lua's library and `life`.
pub(super) fn start(shell: &Shell) -> Result<Lua> {
    let lua = Lua::new();
    host::attach(&lua, shell.context())?;
    install(&lua).map_err(|error| explain(&lua, &error, GUARDS))?;
    Ok(lua)
}

fn install(lua: &Lua) -> mlua::Result<()> {
    pattern::register(lua)?;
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
        host::check(lua)?;
        let Value::Error(error) = &problem else { return Ok(problem) };
        lua.create_string(explain(lua, error, GUARDS).to_string()).map(Value::String)
    })?;
    let is_stopping = lua.create_function(|lua, ()| Ok(host::check(lua).is_err()))?;
    let write_failed = lua.create_function(|lua, code: i32| {
        Err::<(), _>(host::raise(
            lua,
            Error::io(STANDARD_OUTPUT, io::Error::from_raw_os_error(code)),
        ))
    })?;
    let guards = lua.load(include_str!("guards.lua")).set_name(format!("={GUARDS}"));
    guards.call::<()>((caught, is_stopping, write_failed))?;

    lua.gc_set_mode(GcMode::Incremental(GcIncParams::default().pause(COLLECTOR_PAUSE)));
    let polls = HookTriggers::new().every_nth_instruction(INSTRUCTIONS_PER_POLL);
    lua.set_global_hook(polls, |lua, _| host::poll(lua).map(|()| VmState::Continue))
}

/// `debug.traceback`, which leaves an error that is not text as it is.
fn traceback(lua: &Lua, (message, level): (Value, Option<usize>)) -> mlua::Result<Value> {
    if !message.is_nil() && !message.is_string() {
        return Ok(message);
    }
    let message = message.as_string().map(LuaString::to_string_lossy);
    lua.traceback(message.as_deref(), level.unwrap_or(1)).map(Value::String)
}

/// Runs `script` with the shell at Lua's disposal. `name` is what errors call it.
pub(super) fn run(
    lua: &Lua,
    shell: &mut Shell,
    name: &str,
    script: impl FnOnce() -> mlua::Result<()>,
) -> Result<()> {
    let _watchdog = start_watchdog(shell);
    let _vocabulary = shell.console().use_vocabulary(Vocabulary::Lua);
    let outcome = host::lend_shell(lua, shell, || {
        host::reserve_heap(lua, Headroom::Ample)?;
        let outcome = script();
        outcome.and(host::flush(lua)).and(host::reserve_heap(lua, Headroom::None))
    });
    shell.control().check()?;
    match host::take_fatal(lua) {
        Some(fatal) => Err(fatal),
        None => outcome.map_err(|error| explain(lua, &error, name)),
    }
}

/// Lua cannot poll inside `io.read`, a pattern match or a finaliser. Unless that would lose a
/// session, the process ends there on Ctrl-C, for as long as the result is kept.
fn start_watchdog(shell: &Shell) -> Option<mpsc::Sender<()>> {
    if shell.interactive || shell.is_capturing() {
        return None;
    }
    let (alive, ended) = mpsc::channel();
    let interrupt = shell.control().interrupt().clone();
    let watchdog = move || {
        let mut was_raised = false;
        while ended.recv_timeout(WATCHDOG_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            let is_raised = interrupt.load(Ordering::Relaxed);
            if was_raised && is_raised {
                end_process();
            }
            was_raised = is_raised;
        }
    };
    thread::Builder::new().spawn(watchdog).ok().map(|_| alive)
}

/// Lua's `print`, through the shell, so that it reaches the viewer and notices a closed pipe.
pub(super) fn print(lua: &Lua, values: MultiValue) -> mlua::Result<()> {
    let to_string: Function = lua.named_registry_value(TO_STRING)?;
    let texts = values.into_iter().map(|value| to_string.call(value));
    let texts: Vec<LuaString> = texts.collect::<mlua::Result<_>>()?;
    let write_line = |output: &mut dyn Write| {
        for (index, text) in texts.iter().enumerate() {
            output.write_all(if index == 0 { b"" } else { b"\t" })?;
            output.write_all(&text.as_bytes())?;
        }
        writeln!(output)
    };
    host::flush(lua)?;
    host::with_shell(lua, |shell| {
        if !shell.is_capturing() {
            return shell.print(write_line);
        }
        let mut line = Buffer::new(shell.control())?;
        write_line(&mut line).map_err(Error::of_output)?;
        shell.emit(Reply::new().stream(move |output, _| output.write_all(line.bytes())))
    })
}
