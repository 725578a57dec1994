//! Patterns as Lua sees them: immutable values with methods and operators.

use mlua::{FromLua, Lua, MultiValue, UserData, UserDataMethods, Value};

use super::calls::Parameter::{Argument, Fixed, Flag};
use super::calls::{Call, Gives, call};
use super::host;
use super::integer::Integer;
use super::values::mismatch;
use crate::error::Result;
use crate::geometry::{Int, Point, Rect};
use crate::rule::State;
use crate::shell::Value as Field;
use crate::shell::commands::files::introduce;
use crate::universe::{Pattern as Cells, Universe};

/// Cells with their rule and generation.
#[derive(Clone)]
pub(super) struct Pattern(pub(super) Universe);

/// The methods that run a command. The others go straight to the engine, since loops call them.
const COMMANDS: [Call; 17] = [
    call("info", "info", &[], Gives::Reply),
    call("cells", "cells", &[Flag("region")], Gives::Field("cells")),
    call("speed", "speed", &[], Gives::Reply),
    call("identify", "identify", &[], Gives::Reply),
    call("settle", "settle", &[], Gives::Reply),
    call("growth", "growth", &[], Gives::Reply),
    call("find", "find", &[Argument], Gives::Reply),
    call("set", "set", &[Argument, Argument], Gives::Pattern),
    call("unset", "unset", &[Argument, Argument], Gives::Pattern),
    call("paste", "paste", &[Argument, Argument, Argument], Gives::Pattern),
    call("paint", "paint", &[Argument], Gives::Pattern),
    call("with_colour", "colour", &[Argument], Gives::Pattern),
    call("with_board", "board", &[Argument, Argument], Gives::Pattern),
    call("save", "save", &[Argument], Gives::Text),
    call("text", "save", &[Fixed("-"), Flag("format")], Gives::Text),
    call("show", "show", &[], Gives::Text),
    call("plot", "plot", &[], Gives::Text),
];

type Operator = fn(&Cells, &Cells) -> Result<Cells>;

const OPERATORS: [(&str, Operator); 5] = [
    ("__add", Cells::union),
    ("__bor", Cells::union),
    ("__sub", Cells::difference),
    ("__band", Cells::intersection),
    ("__bxor", Cells::symmetric_difference),
];

impl UserData for Pattern {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        for call in COMMANDS {
            methods.add_function(call.name, move |lua, (this, given): (Self, MultiValue)| {
                call.run(lua, &this.0, given)
            });
        }
        add_questions(methods);
        add_changes(methods);
        for (name, operator) in OPERATORS {
            methods.add_meta_function(name, move |lua, (left, right): (Self, Self)| {
                left.edited(lua, |cells| operator(cells, right.0.pattern()))
            });
        }
        methods.add_meta_function("__eq", |lua, (left, right): (Value, Value)| {
            match (Self::from_lua(left, lua), Self::from_lua(right, lua)) {
                (Ok(left), Ok(right)) => {
                    host::compute(lua, |_| left.0.pattern().same_cells(right.0.pattern()))
                }
                _ => Ok(false),
            }
        });
        methods.add_meta_function("__tostring", |_, this: Self| Ok(introduce(&this.0)));
    }
}

fn add_questions(methods: &mut impl UserDataMethods<Pattern>) {
    methods.add_function("population", |lua, (this, region): (Pattern, Option<Rect>)| {
        let cells = this.0.pattern();
        host::compute(lua, |_| match &region {
            Some(region) => Ok(Integer::from(cells.crop(region)?.population())),
            None => Ok(Integer::from(cells.population())),
        })
    });
    methods.add_function("bounds", |_, this: Pattern| Ok(Field::from(this.0.pattern().bounds())));
    methods.add_function("generation", |_, this: Pattern| Ok(Field::from(this.0.generation())));
    methods.add_function("rule", |_, this: Pattern| Ok(this.0.rule().to_string()));
    methods.add_function("is_alive", |_, (this, x, y): (Pattern, Integer, Integer)| {
        Ok(this.0.pattern().state((x.value, y.value)) != State::DEAD)
    });
    methods.add_function("colour", |_, (this, x, y): (Pattern, Integer, Integer)| {
        Ok(this.0.pattern().colour((x.value, y.value)).map(|colour| colour.to_string()))
    });
    methods.add_function("offset_to", |lua, (this, other): (Pattern, Pattern)| {
        let offset = host::compute(lua, |_| this.0.pattern().displacement_to(other.0.pattern()))?;
        Ok(offset.map(|Point { x, y }| (Integer::from(x), Integer::from(y))).unzip())
    });
}

fn add_changes(methods: &mut impl UserDataMethods<Pattern>) {
    methods.add_function("advance", |lua, (this, generations): (Pattern, Option<Integer>)| {
        let generations = generations.map_or(1.into(), |generations| generations.value);
        host::compute(lua, |_| this.0.advanced(&generations).map(Pattern))
    });
    methods.add_function("at", |lua, (this, generation): (Pattern, Integer)| {
        let generations = generation.value - this.0.generation();
        host::compute(lua, |_| this.0.advanced(&generations).map(Pattern))
    });
    methods.add_function("with_rule", |lua, (this, rule): (Pattern, String)| {
        this.changed(lua, |universe| universe.set_rule(rule.parse()?))
    });
    methods.add_function("with_generation", |_, (this, generation): (Pattern, Integer)| {
        Ok(Pattern(this.0.with_generation(generation.value)))
    });
    methods.add_function("shift", |lua, (this, dx, dy): (Pattern, Integer, Integer)| {
        this.edited(lua, |cells| Ok(cells.shift(&dx.value, &dy.value)))
    });
    methods.add_function("normalise", |lua, this: Pattern| {
        let corner = this.0.pattern().bounds().map(|bounds| bounds.corner()).unwrap_or_default();
        this.edited(lua, |cells| Ok(cells.shift(-&corner.x, -&corner.y)))
    });
    methods.add_function("transform", |lua, (this, symmetry): (Pattern, String)| {
        this.edited(lua, |cells| cells.transform(symmetry.parse()?))
    });
    methods.add_function("crop", |lua, (this, region): (Pattern, Rect)| {
        this.edited(lua, |cells| cells.crop(&region))
    });
    methods.add_function("erase", |lua, (this, region): (Pattern, Rect)| {
        this.edited(lua, |cells| cells.erase(&region))
    });
}

impl Pattern {
    /// With other cells, in the same rule and at the same generation.
    fn edited(&self, lua: &Lua, edit: impl Fn(&Cells) -> Result<Cells>) -> mlua::Result<Self> {
        self.changed(lua, |universe| universe.set_pattern(edit(self.0.pattern())?))
    }

    /// `change` gives how many cells a bounded grid dropped.
    fn changed(
        &self,
        lua: &Lua,
        change: impl Fn(&mut Universe) -> Result<Int>,
    ) -> mlua::Result<Self> {
        host::compute(lua, |shell| {
            let mut universe = self.0.clone();
            shell.warn_of_dropped(&change(&mut universe)?);
            Ok(Self(universe))
        })
    }
}

impl FromLua for Pattern {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        let pattern = value.as_userdata().and_then(|data| data.borrow_scoped(Self::clone).ok());
        let hint = "life.load gives one; call its methods with a colon, as in p:advance(1)";
        pattern.ok_or_else(|| mismatch("a pattern", &value, hint))
    }
}
