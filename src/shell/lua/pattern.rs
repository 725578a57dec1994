//! Patterns as Lua sees them: immutable values with methods and operators.

use mlua::{FromLua, Lua, MultiValue, UserDataMethods, Value};

use super::integer::Integer;
use super::values::Pattern;
use super::{calls, host};
use crate::error::Result;
use crate::geometry::Point;
use crate::operations::{self, Operation, Role, Save, Shift, with_pattern};
use crate::rule::State;
use crate::shell::status::introduce;
use crate::universe::Pattern as Cells;

type SetOperator = fn(&Cells, &Cells) -> Result<Cells>;

const OPERATORS: [(&str, SetOperator); 5] = [
    ("__add", Cells::union),
    ("__bor", Cells::union),
    ("__sub", Cells::difference),
    ("__band", Cells::intersection),
    ("__bxor", Cells::symmetric_difference),
];

/// Gives patterns their methods in this state.
pub(super) fn register(lua: &Lua) -> mlua::Result<()> {
    lua.register_userdata_type::<Pattern>(|methods| {
        for declaration in operations::ALL.iter().filter(|it| it.role != Role::Standalone) {
            methods.add_function(declaration.name, |lua, (this, given): (Pattern, MultiValue)| {
                calls::run(lua, calls::read(lua, declaration, given)?, Some(&this.0))
            });
        }
        methods.add_function("text", text);
        add_accessors(methods);
        add_operators(methods);
    })
}

/// `p:text(format, options)` is `p:save("-", options)` in that format.
fn text(lua: &Lua, (this, format, options): (Pattern, Value, Value)) -> mlua::Result<Value> {
    let given = MultiValue::from_vec(vec![Value::String(lua.create_string("-")?), options]);
    let mut call = calls::read(lua, Save::DECLARATION, given)?;
    if !matches!(format, Value::Nil | Value::Boolean(false)) {
        let parameter = call.parameter("format")?;
        calls::set(lua, &mut call, parameter, parameter.name, format)?;
    }
    calls::run(lua, call, Some(&this.0))
}

/// The methods of a universe as a value, which no command has a use for.
fn add_accessors(methods: &mut impl UserDataMethods<Pattern>) {
    methods.add_function("generation", |_, this: Pattern| {
        Ok(Integer::from(this.0.generation().clone()))
    });
    methods.add_function("rule", |_, this: Pattern| Ok(this.0.rule().to_string()));
    methods.add_function("is_alive", |_, (this, x, y): (Pattern, Integer, Integer)| {
        Ok(this.0.pattern().state((x.value, y.value)) != State::DEAD)
    });
    methods.add_function("state", |_, (this, x, y): (Pattern, Integer, Integer)| {
        Ok(this.0.pattern().state((x.value, y.value)).number())
    });
    methods.add_function("states", |_, this: Pattern| Ok(this.0.rule().states()));
    methods.add_function("colour", |_, (this, x, y): (Pattern, Integer, Integer)| {
        Ok(this.0.pattern().colour((x.value, y.value)).map(|colour| colour.to_string()))
    });
    methods.add_function("offset_to", |lua, (this, other): (Pattern, Pattern)| {
        let offset = host::compute(lua, |_| this.0.pattern().displacement_to(other.0.pattern()))?;
        Ok(offset.map(|Point { x, y }| (Integer::from(x), Integer::from(y))).unzip())
    });
    methods.add_function("with_generation", |_, (this, generation): (Pattern, Integer)| {
        Ok(Pattern(this.0.with_generation(generation.value)))
    });
    methods.add_function("normalise", |lua, Pattern(this)| {
        let corner = this.pattern().bounds().map(|bounds| bounds.corner()).unwrap_or_default();
        host::compute(lua, |_| Shift::new(-&corner.x, -&corner.y).run(&this).map(Pattern))
    });
}

fn add_operators(methods: &mut impl UserDataMethods<Pattern>) {
    for (name, operator) in OPERATORS {
        methods.add_meta_function(name, move |lua, (Pattern(left), Pattern(right))| {
            host::compute(lua, |_| {
                with_pattern(&left, operator(left.pattern(), right.pattern())?).map(Pattern)
            })
        });
    }
    methods.add_meta_function("__eq", |lua, (left, right): (Value, Value)| {
        match (Pattern::from_lua(left, lua), Pattern::from_lua(right, lua)) {
            (Ok(left), Ok(right)) => {
                host::compute(lua, |_| left.0.pattern().same_cells(right.0.pattern()))
            }
            _ => Ok(false),
        }
    });
    methods.add_meta_function("__tostring", |_, this: Pattern| Ok(introduce(&this.0)));
}
