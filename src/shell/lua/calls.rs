//! Operations as Lua functions: the positional arguments come first, and then a table of options.

use std::path::PathBuf;

use mlua::{FromLua, Lua, MultiValue, Table, Value};

use super::host;
use super::integer::Integer;
use super::types::mismatch;
use super::values::{Pattern, region_of, to_lua};
use crate::error::{Error, Result};
use crate::operations::{
    Argument, Call, Declaration, Operation, Parameter, ParameterKind, Plot, Search, Show, Source,
};
use crate::shell::home::expand_home;
use crate::shell::screen;
use crate::shell::session::Shell;
use crate::universe::Universe;

/// Flags that only choose how a command prints. A table of options may have them, to no effect.
const PRINTING_FLAGS: [&str; 2] = ["json", "csv"];

/// The call that a script's arguments make.
pub(super) fn read(
    lua: &Lua,
    declaration: &'static Declaration,
    mut given: MultiValue,
) -> mlua::Result<Call> {
    let mut call = Call::new(declaration);
    // A region needs no name if an operation takes nothing else, or only a state.
    let mut others = declaration.parameters.iter().filter(|it| it.name != "state");
    let is_lone_region =
        others.next().is_some_and(|it| it.kind == ParameterKind::Region) && others.next().is_none();
    let is_leading = |parameter: &&Parameter| {
        parameter.is_positional || is_lone_region && parameter.kind == ParameterKind::Region
    };
    for parameter in declaration.parameters.iter().filter(is_leading) {
        // The options may come early, when arguments are left out.
        let takes_table = matches!(parameter.kind, ParameterKind::Region | ParameterKind::Paths);
        let is_options =
            |table: &Table| !takes_table || table.contains_key("state").unwrap_or(false);
        let value = given.pop_front_if(|value| !value.as_table().is_some_and(is_options));
        let value = value.unwrap_or_default();
        if !value.is_nil() || parameter.is_required {
            set(lua, &mut call, parameter, parameter.name, value)?;
        }
    }
    // As Lua's own functions do, if it has no options but a region.
    let ignores_spare_arguments = is_lone_region
        || declaration
            .parameters
            .iter()
            .all(|it| is_leading(&it) || it.kind == ParameterKind::Region);
    match given.pop_front() {
        Some(Value::Table(options)) => set_options(lua, &mut call, &options)?,
        Some(other) if !other.is_nil() && !ignores_spare_arguments => {
            let hint = "write options by name, as in {max = 1000}";
            return Err(mismatch("a table of options", &other, hint).into());
        }
        _ => {}
    }
    Ok(call)
}

fn set_options(lua: &Lua, call: &mut Call, options: &Table) -> mlua::Result<()> {
    options.for_each(|name: Value, value: Value| {
        let Some(name) = name.as_string().map(|name| name.to_string_lossy()) else {
            return Err(
                mismatch("an option's name", &name, "write options as {name = value}").into()
            );
        };
        // `false` leaves an option out, unless it can be turned off, as `grid` is by `--no-grid`.
        let can_be_off = |it: &Parameter| it.name == name && it.negation.is_some();
        let is_left_out = value == Value::Boolean(false) && !call.parameters().any(can_be_off);
        if is_left_out || PRINTING_FLAGS.contains(&name.as_str()) {
            return Ok(());
        }
        set(lua, call, call.parameter(&name)?, &name, value)
    })
}

/// `name` is how the script wrote the parameter.
pub(super) fn set(
    lua: &Lua,
    call: &mut Call,
    parameter: &Parameter,
    name: &str,
    value: Value,
) -> mlua::Result<()> {
    let function = call.declaration().name;
    let argument = argument(lua, parameter.kind, value).map_err(|error| {
        error.downcast_ref().map_or(error.clone(), |cause: &Error| cause.located(function).into())
    })?;
    Ok(call.set(name, argument)?)
}

fn argument(lua: &Lua, kind: ParameterKind, value: Value) -> mlua::Result<Argument> {
    Ok(match (kind, &value) {
        (ParameterKind::Integer, _) => Argument::Int(Integer::read(&value)?.value),
        (ParameterKind::Region, Value::Table(table)) => Argument::Region(region_of(table)?),
        (ParameterKind::Paths, Value::Table(table)) => {
            let paths =
                table.sequence_values().map(|path| argument(lua, ParameterKind::Path, path?));
            Argument::List(paths.collect::<mlua::Result<_>>()?)
        }
        (ParameterKind::Path | ParameterKind::Paths, Value::String(_)) => {
            Argument::Path(expand_home(PathBuf::from_lua(value, lua)?))
        }
        (ParameterKind::Pattern, Value::String(_)) => {
            Argument::Pattern(PathBuf::from_lua(value, lua)?.as_os_str().into())
        }
        (_, Value::String(text)) => Argument::Text(text.to_str()?.to_owned()),
        (_, Value::Boolean(is_on)) => Argument::Bool(*is_on),
        (_, Value::Number(number)) if number.fract() != 0.0 => Argument::Number(*number),
        (_, Value::Number(_) | Value::Integer(_)) => Argument::Int(Integer::read(&value)?.value),
        _ => match (Pattern::of(&value), Integer::of_big(&value)) {
            (Some(Pattern(universe)), _) => Argument::Pattern(universe.into()),
            (_, Some(big)) => Argument::Int(big.value),
            _ => {
                return Err(
                    mismatch(wanted(kind), &value, "docs/lua.md lists the arguments").into()
                );
            }
        },
    })
}

fn wanted(kind: ParameterKind) -> &'static str {
    match kind {
        ParameterKind::Switch => "true or false",
        ParameterKind::Integer | ParameterKind::Number => "a number",
        ParameterKind::Text | ParameterKind::Choice(_) => "text",
        ParameterKind::Path | ParameterKind::Paths => "a file's name",
        ParameterKind::Region => "a region",
        ParameterKind::Pattern => "a pattern",
    }
}

/// Runs the call on `subject`, or else on the shell's universe, and changes neither.
pub(super) fn run(lua: &Lua, mut call: Call, subject: Option<&Universe>) -> mlua::Result<Value> {
    fit_to_screen(&mut call)?;
    let searches_standard_input = call.declaration().name == Search::DECLARATION.name
        && call.options().is_ok_and(|search: Search| search.reads_standard_input());
    let work = |shell: &mut Shell| {
        let subject = subject.unwrap_or(shell.universe());
        if searches_standard_input {
            shell.standard_input("give the patterns in a file, with `patterns`")?;
        }
        let value = shell.open_patterns(&call, subject)?.run(subject)?;
        // A search that is interrupted gives what it has, but the script must stop.
        shell.control().check().map(|()| value)
    };
    let value = match reads_standard_input(&call) || searches_standard_input {
        true => host::with_shell(lua, work)?,
        false => host::compute(lua, work)?,
    };
    to_lua(lua, &value)
}

/// Such a call cannot be tried a second time.
fn reads_standard_input(call: &Call) -> bool {
    let patterns =
        call.declaration().parameters.iter().filter(|it| it.kind == ParameterKind::Pattern);
    let mut given = patterns.filter_map(|parameter| call.get(parameter.name));
    given.any(|argument| matches!(argument, Argument::Pattern(Source::Text(text)) if text == "-"))
}

/// A drawing in characters that is given no size fits the terminal, as a command's does.
fn fit_to_screen(call: &mut Call) -> Result<()> {
    let is = |declaration: &Declaration| call.declaration().name == declaration.name;
    let has_none = |names: &[&str]| names.iter().all(|name| call.get(name).is_none());
    let size = if is(Show::DECLARATION) && has_none(&["size"]) {
        screen::room(true)
    } else if is(Plot::DECLARATION) && has_none(&["size", "output", "format"]) {
        Plot::usual_size(screen::room(true))
    } else {
        return Ok(());
    };
    call.set("size", Argument::Text(format!("{}x{}", size.width, size.height)))
}
