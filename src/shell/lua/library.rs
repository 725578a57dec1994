//! The global `life`.

use std::fs;
use std::path::PathBuf;

use mlua::{FromLua, Lua, MultiValue, Table, Value};

use super::calls::Parameter::Argument;
use super::calls::{self, Call, Gives, call};
use super::integer::Integer;
use super::pattern::Pattern;
use super::values::{member, mismatch};
use super::{export, host};
use crate::colour::Colour;
use crate::error::{Error, Result};
use crate::geometry::{Point, Symmetry};
use crate::rule::Rule;
use crate::shell::Shell;
use crate::universe::{Builder, Universe};

/// The functions that run a command, in the current rule.
const COMMANDS: [Call; 3] = [
    call("patterns", "patterns", &[Argument], Gives::Field("patterns")),
    call("soup", "soup", &[], Gives::Pattern),
    call("search", "search", &[], Gives::Reply),
];

pub(super) fn life(lua: &Lua) -> mlua::Result<Table> {
    let life = lua.create_table()?;
    for call in COMMANDS {
        let function =
            move |lua: &Lua, given: MultiValue| call.run(lua, &current(lua, ())?.0, given);
        life.set(call.name, lua.create_function(function)?)?;
    }
    life.set("load", lua.create_function(load)?)?;
    life.set("from_cells", lua.create_function(from_cells)?)?;
    life.set("current", lua.create_function(current)?)?;
    life.set("set_current", lua.create_function(set_current)?)?;
    life.set("command", lua.create_function(command)?)?;
    life.set(
        "rule",
        lua.create_function(|_, rule: String| Ok(rule.parse::<Rule>()?.to_string()))?,
    )?;
    life.set("int", lua.create_function(|_, number: Integer| Ok(number.made_big()))?)?;
    life.set("files", lua.create_function(|_, folder: PathBuf| Ok(files(folder)?))?)?;
    life.set("json", lua.create_function(|lua, value: Value| export::json(lua, &value))?)?;
    life.set("csv", lua.create_function(export::csv)?)?;
    life.set("transforms", Symmetry::ALL.map(Symmetry::name))?;
    life.set("version", env!("CARGO_PKG_VERSION"))?;
    Ok(life)
}

/// The rule in `{rule = "B36/S23"}`.
struct RuleOption(Option<Rule>);

impl FromLua for RuleOption {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        let hint = "the one option is written {rule = \"B36/S23\"}";
        let options = match &value {
            Value::Nil => return Ok(Self(None)),
            Value::Table(options) => options,
            _ => return Err(mismatch("a table of options", &value, hint)),
        };
        let mut rule = None;
        options.for_each(|name: String, text: String| {
            if name != "rule" {
                return Err(Error::invalid(format!("`{name}` is not an option"), hint).into());
            }
            rule = Some(text.parse()?);
            Ok(())
        })?;
        Ok(Self(rule))
    }
}

fn load(lua: &Lua, (source, RuleOption(rule)): (String, RuleOption)) -> mlua::Result<Pattern> {
    let open = |shell: &mut Shell| shell.open_in(&source, rule.as_ref()).map(Pattern);
    // Standard input cannot be read twice.
    if source == "-" { host::with_shell(lua, open) } else { host::compute(lua, open) }
}

fn from_cells(lua: &Lua, (cells, RuleOption(rule)): (Table, RuleOption)) -> mlua::Result<Pattern> {
    let current = current(lua, ())?.0;
    let mut builder = Builder::new(current.pattern().context());
    for cell in cells.sequence_values::<Value>() {
        host::check(lua)?;
        let cell = cell?;
        let hint = "give a list of cells, such as {{0, 0}, {1, 0}, {x = 2, y = 0}}";
        let cell = cell.as_table().ok_or_else(|| mismatch("a cell", &cell, hint))?;
        let coordinate = |name, position| member(cell, name, position).map(|n: Integer| n.value);
        let position = Point::new(coordinate("x", 1)?, coordinate("y", 2)?);
        match member::<Option<String>>(cell, "colour", 3)? {
            Some(colour) => builder.add_coloured(&position, colour.parse::<Colour>()?)?,
            None => builder.add_cell(&position)?,
        }
    }
    host::with_shell(lua, |shell| {
        let mut universe = Universe::new(builder.finish()?, Rule::life())?;
        shell.warn_of_dropped(&universe.set_rule(rule.unwrap_or_else(|| current.rule().clone()))?);
        Ok(Pattern(universe))
    })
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

fn command(lua: &Lua, commands: String) -> mlua::Result<Value> {
    host::flush(lua)?;
    let replies = host::with_shell(lua, |shell| {
        let replies = shell.capture(&commands);
        // `quit` ends these commands, not the script.
        shell.quitting = false;
        replies
    })?;
    calls::result_of(replies).map_or(Ok(Value::Nil), |reply| calls::to_lua(lua, &reply))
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
