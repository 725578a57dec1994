//! Reads and runs a script, or a line of code.

use std::cell::Cell;
use std::ffi::{OsStr, OsString};
use std::io::{self, BufReader, Read};
use std::path::Path;

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, MultiValue, Table, Value, Variadic};

use super::{export, state};
use crate::error::{Error, Result, format_bytes};
use crate::formats::{TextReader, open_file};
use crate::shell::buffer::Buffer;
use crate::shell::session::Shell;

/// The size of the largest script.
const MAX_SCRIPT_BYTES: u64 = 64 << 20;

/// What errors call the code of the `lua` command.
const TYPED_CODE: &str = "lua";

thread_local! {
    /// The globals that one `lua` command leaves for the next. The shell cannot hold them: it may
    /// move to another thread, and a Lua state may not.
    static TYPED_STATE: Cell<Option<Lua>> = const { Cell::new(None) };
}

/// `run FILE.lua [ARG]...`, in a Lua state of its own.
pub(in crate::shell) fn run_file(
    shell: &mut Shell,
    path: &Path,
    arguments: &[OsString],
) -> Result<()> {
    let source = shell.waiting(|| read_script(shell, path))?;
    let name = path.to_string_lossy();
    let lua = state::start(shell)?;
    state::run(&lua, shell, &name, || {
        let all = lua.create_sequence_from(arguments.iter().map(OsString::as_os_str))?;
        all.raw_set(0, path)?;
        lua.globals().set("arg", all)?;
        look_for_modules_beside(&lua, path)?;
        let script = compile(&lua, without_shebang(source.bytes()), format!("@{name}"))?;
        drop(source);
        script.call::<()>(arguments.iter().map(OsString::as_os_str).collect::<Variadic<_>>())
    })
}

/// `lua CODE`. The values of an expression are printed.
pub(in crate::shell) fn run_code(shell: &mut Shell, code: &str) -> Result<()> {
    let lua = TYPED_STATE.take().map_or_else(|| state::start(shell), Ok)?;
    let outcome = state::run(&lua, shell, TYPED_CODE, || {
        let compile = |code: &str| compile(&lua, code.as_bytes(), format!("={TYPED_CODE}"));
        let chunk = compile(&format!("return {code}")).or_else(|_| compile(code))?;
        echo(&lua, chunk.call(())?)
    });
    TYPED_STATE.set(Some(lua));
    outcome
}

/// Closes what typed code has left open. A process that ends by a signal flushes no files itself.
pub(in crate::shell) fn close() {
    TYPED_STATE.take();
}

fn read_script(shell: &Shell, path: &Path) -> Result<Buffer> {
    let failed = |error: io::Error| Error::of_stream(path, error);
    let mut text = TextReader::new(BufReader::new(open_file(path, shell.control())?));
    let mut source = Buffer::new(shell.control())?;
    let length =
        io::copy(&mut text.by_ref().take(MAX_SCRIPT_BYTES + 1), &mut source).map_err(failed)?;
    if length > MAX_SCRIPT_BYTES {
        let (name, limit) = (path.display(), format_bytes(MAX_SCRIPT_BYTES));
        let problem = format!("{name} is longer than the limit of {limit} for a script");
        return Err(Error::limit(problem, "keep data in files of its own, and read those"));
    }
    if text.has_replaced() {
        shell.console().note_replaced(&path.to_string_lossy());
    }
    Ok(source)
}

/// Drops a `#!` line, but not its line end, so that lines keep their numbers.
fn without_shebang(source: &[u8]) -> &[u8] {
    if !source.starts_with(b"#") {
        return source;
    }
    &source[source.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(source.len())..]
}

/// Only text: Lua does not check compiled code, so a damaged file would crash it.
fn compile(lua: &Lua, source: &[u8], name: String) -> mlua::Result<Function> {
    lua.load(source).set_name(name).set_mode(ChunkMode::Text).into_function()
}

fn look_for_modules_beside(lua: &Lua, script: &Path) -> mlua::Result<()> {
    let package: Table = lua.globals().get("package")?;
    let (beside, usual) = (script.with_file_name("?.lua"), package.get::<OsString>("path")?);
    package.set("path", [beside.into(), usual].join(OsStr::new(";")))
}

/// Prints values as `print` does, but a table as JSON where it can.
fn echo(lua: &Lua, values: MultiValue) -> mlua::Result<()> {
    // `io.write` gives back its file, which nobody wants to see.
    let is_file = |value: &Value| value.as_userdata().is_some_and(|data| data.type_id().is_none());
    let is_dull = |value: &Value| value.is_nil() || is_file(value);
    if values.iter().all(is_dull) {
        return Ok(());
    }
    let readable = |value: Value| match value.as_table().filter(|table| !table.has_metatable()) {
        Some(_) => export::json(lua, &value).map_or(value, Value::String),
        None => value,
    };
    state::print(lua, values.into_iter().map(readable).collect())
}
