//! The global `life`.

use std::fs;
use std::path::PathBuf;

use mlua::{Function, IntoLua, IntoLuaMulti, Lua, MultiValue, Table, Value};

use super::integer::Integer;
use super::types::mismatch;
use super::values::{Pattern, member, record_to_lua, string_of};
use super::{calls, export, host};
use crate::colour::Colour;
use crate::error::{Error, Result};
use crate::geometry::{Point, Symmetry};
use crate::operations::{self, Argument, Load, Operation, OptionField, Role, Rules};
use crate::rule::{Rule, State};
use crate::shell::capture::Keep;
use crate::shell::failure::ends_everything;
use crate::shell::home::expand_home;
use crate::shell::style::Style;
use crate::shell::wording::Vocabulary;
use crate::universe::{Builder, Pattern as Cells, Universe};

pub(super) fn life(lua: &Lua) -> mlua::Result<Table> {
    let life = lua.create_table()?;
    for declaration in operations::ALL.iter().filter(|it| it.role == Role::Standalone) {
        let function = |lua: &Lua, given: MultiValue| {
            calls::run(lua, calls::read(lua, declaration, given)?, None)
        };
        life.set(declaration.name, lua.create_function(function)?)?;
    }
    life.set(Rules::DECLARATION.name, lua.create_function(rules)?)?;
    life.set("from_cells", lua.create_function(from_cells)?)?;
    life.set("current", lua.create_function(current)?)?;
    life.set("set_current", lua.create_function(set_current)?)?;
    life.set("command", lua.create_function(command)?)?;
    life.set(
        "rule",
        lua.create_function(|lua, rule: String| Ok(host::context(lua).rule(&rule)?.to_string()))?,
    )?;
    life.set("int", lua.create_function(|_, number: Integer| Ok(number.made_big()))?)?;
    life.set("files", lua.create_function(|_, folder: PathBuf| Ok(files(expand_home(folder))?))?)?;
    life.set("json", lua.create_function(|lua, value: Value| export::json(lua, &value))?)?;
    life.set("csv", lua.create_function(export::csv)?)?;
    life.set("transforms", Symmetry::ALL.map(Symmetry::name))?;
    life.set("version", env!("CARGO_PKG_VERSION"))?;
    Ok(life)
}

/// `life.load` of a list of cells, in the current rule unless the options give one.
fn from_cells(lua: &Lua, (cells, options): (Table, Value)) -> mlua::Result<Value> {
    let mut builder = Builder::new(&host::context(lua));
    let mut with_states: Vec<(Point, State)> = Vec::new();
    for cell in cells.sequence_values::<Value>() {
        host::check(lua)?;
        let cell = cell?;
        let hint = "give a list of cells, such as {{0, 0}, {1, 0}, {x = 2, y = 0}}";
        let cell = cell.as_table().ok_or_else(|| mismatch("a cell", &cell, hint))?;
        let coordinate = |name, position| member(cell, name, position).map(|n: Integer| n.value);
        let position = Point::new(coordinate("x", 1)?, coordinate("y", 2)?);
        match (member::<Option<String>>(cell, "colour", 3)?, cell.get::<Option<Integer>>("state")?)
        {
            (Some(colour), _) => builder.add_coloured(&position, colour.parse::<Colour>()?)?,
            (None, Some(state)) => {
                with_states.push((position, State::read(&Argument::Int(state.value))?));
            }
            (None, None) => builder.add_cell(&position)?,
        }
    }
    let (made, current_rule) = host::with_shell(lua, |shell| {
        let cells = builder.finish()?.union(&Cells::from_states(shell.context(), with_states)?)?;
        // This holds the cells until `load` puts them in their own rule.
        let rule = if cells.has_states() { Rule::with_every_state() } else { Rule::life() };
        Ok((Universe::new(cells, rule)?, shell.universe().rule().clone()))
    })?;
    let has_states = made.pattern().has_states();
    let given = (Pattern(made), options).into_lua_multi(lua)?;
    let mut load: Load = calls::read(lua, Load::DECLARATION, given)?.options()?;
    load.rule.get_or_insert(current_rule);
    load.states |= has_states;
    let universe = host::with_shell(lua, |shell| load.run(shell.universe()))?;
    Pattern(universe).into_lua(lua)
}

/// An iterator in place of the usual list, which could be far too long for a table.
fn rules(lua: &Lua, given: MultiValue) -> mlua::Result<Function> {
    let query: Rules = calls::read(lua, Rules::DECLARATION, given)?.options()?;
    let mut rules = host::with_shell(lua, |shell| query.run(shell.universe()))?.iter();
    lua.create_function_mut(move |_, ()| Ok(rules.next().map(|rule| rule.to_string())))
}

fn current(lua: &Lua, (): ()) -> mlua::Result<Pattern> {
    host::with_shell(lua, |shell| Ok(Pattern(shell.universe().clone())))
}

fn set_current(lua: &Lua, Pattern(universe): Pattern) -> mlua::Result<()> {
    host::with_shell(lua, |shell| {
        shell.set_universe(universe);
        Ok(())
    })
}

/// The last result's fields; or else its text; or nil if there is none.
fn command(lua: &Lua, commands: String) -> mlua::Result<Value> {
    host::flush(lua)?;
    let mut capture = host::with_shell(lua, |shell| {
        // The script's author wrote commands here, so messages are in the commands' terms.
        let _vocabulary = shell.console().use_vocabulary(Vocabulary::Commands);
        let capture = shell.capture(Keep::LastResult, &commands);
        // `quit` ends these commands, not the script.
        shell.quitting = false;
        capture.map_err(|error| match Vocabulary::Commands.parts(&error) {
            _ if ends_everything(&error) => error,
            (problem, hint) => Error::invalid(problem, hint),
        })
    })?;
    let Some(reply) = capture.replies.pop() else { return Ok(Value::Nil) };
    if let Some(fields) = reply.fields() {
        return record_to_lua(lua, fields);
    }
    let text = string_of(lua, |output| reply.write_text(output, Style::Plain))?;
    Ok(if text.as_bytes().is_empty() { Value::Nil } else { Value::String(text) })
}

/// The paths of the files in a folder, sorted, without the hidden ones.
fn files(folder: PathBuf) -> Result<Vec<PathBuf>> {
    let listing = fs::read_dir(&folder).and_then(|entries| entries.collect::<Result<Vec<_>, _>>());
    let entries = listing.map_err(|error| Error::io(&folder, error))?.into_iter();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<_> =
        visible.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    paths.sort();
    Ok(paths)
}
