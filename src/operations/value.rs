//! Results in a form that any front end can translate: to JSON, a Lua table or a Python object.

use std::fmt;
use std::io::{self, Write};
use std::sync::Arc;

use serde::ser::{Error as _, Serialize, Serializer};

use crate::error::{Error, Result};
use crate::geometry::{Int, Rect};
use crate::rule::Rule;
use crate::universe::Universe;

/// An operation's result, or a part of one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Value {
    /// What does not apply.
    Null,
    /// Yes or no.
    Bool(bool),
    /// A generation, population, coordinate, period or displacement: a decimal string in JSON.
    Int(Int),
    /// A count of things that were met one by one: a number in JSON.
    Count(u64),
    /// A measurement that is not whole.
    Number(f64),
    /// A name, a rule or a code.
    Text(String),
    /// A rectangle: a record of `x`, `y`, `width` and `height` in JSON.
    Region(Rect),
    /// Values in order.
    List(List),
    /// Values by name.
    Record(Record),
    /// What an edit gives. It has no form in JSON.
    Universe(Universe),
    /// A drawing, or what a file would hold. It has no form in JSON.
    Contents(Contents),
}

impl Value {
    /// Writes the value as JSON, on one line with no line end.
    pub fn write_json(&self, output: impl Write) -> Result<()> {
        serde_json::to_writer(output, &Json(self)).map_err(|error| match error.is_io() {
            true => Error::of_output(error.into()),
            false => Error::invalid(error.to_string(), "save it in a format of its own"),
        })
    }
}

/// Keeps serde's traits out of the public API.
struct Json<'a>(&'a Value);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeSeq;
        match self.0 {
            Value::Null => serializer.serialize_none(),
            Value::Bool(value) => serializer.serialize_bool(*value),
            Value::Int(number) => serializer.collect_str(number),
            Value::Count(count) => serializer.serialize_u64(*count),
            Value::Number(number) => serializer.serialize_f64(*number),
            Value::Text(text) => serializer.serialize_str(text),
            Value::Region(region) => Json(&Value::Record(region.into())).serialize(serializer),
            Value::List(list) => {
                let mut items = serializer.serialize_seq(None)?;
                list.iter().try_for_each(|item| items.serialize_element(&Json(&item)))?;
                items.end()
            }
            Value::Record(record) => {
                serializer.collect_map(record.iter().map(|(name, value)| (name, Json(value))))
            }
            Value::Universe(_) | Value::Contents(_) => {
                Err(S::Error::custom("a pattern or a picture has no form in JSON"))
            }
        }
    }
}

/// Named values, in the order in which they are printed.
#[derive(Clone, Debug, Default)]
pub struct Record(Vec<(&'static str, Value)>);

impl Record {
    pub(crate) fn new() -> Self {
        Self::default()
    }

    pub(crate) fn field(mut self, name: &'static str, value: impl ToValue) -> Self {
        self.0.push((name, value.to_value()));
        self
    }

    /// With the fields of `other` after its own.
    pub(crate) fn followed_by(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// The field of this name.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.iter().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    /// Each field with its name.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        self.0.iter().map(|(name, value)| (*name, value))
    }
}

impl From<&Rect> for Record {
    fn from(Rect { x, y, width, height }: &Rect) -> Self {
        Self::new().field("x", x).field("y", y).field("width", width).field("height", height)
    }
}

impl From<Record> for Value {
    fn from(record: Record) -> Self {
        Self::Record(record)
    }
}

/// Values in order. They are made as they are read, so a list of cells takes no memory.
#[derive(Clone)]
pub struct List(Arc<dyn Items>);

pub(crate) trait Items: Send + Sync {
    fn count(&self) -> u64;
    fn values(&self) -> Box<dyn Iterator<Item = Value> + '_>;
}

impl Items for Vec<Value> {
    fn count(&self) -> u64 {
        self.len() as u64
    }

    fn values(&self) -> Box<dyn Iterator<Item = Value> + '_> {
        Box::new(self.iter().cloned())
    }
}

impl List {
    pub(crate) fn new(items: impl Items + 'static) -> Self {
        Self(Arc::new(items))
    }

    pub(crate) fn of(items: impl IntoIterator<Item = impl ToValue>) -> Self {
        Self::new(items.into_iter().map(|item| item.to_value()).collect::<Vec<Value>>())
    }

    /// How many values there are.
    pub fn len(&self) -> u64 {
        self.0.count()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The values.
    pub fn iter(&self) -> impl Iterator<Item = Value> {
        self.0.values()
    }
}

impl fmt::Debug for List {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("List").field("len", &self.len()).finish_non_exhaustive()
    }
}

type WriteContents = dyn Fn(&mut dyn Write) -> Result<()> + Send + Sync;

/// A drawing, or what a file would hold. It is made as it is written, so that can fail or warn.
#[derive(Clone)]
pub struct Contents(Arc<WriteContents>);

impl Contents {
    pub(crate) fn new(
        write: impl Fn(&mut dyn Write) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(write))
    }

    /// Writes it all.
    pub fn write_to(&self, mut output: impl io::Write) -> Result<()> {
        (self.0)(&mut output)
    }

    /// All of it in memory, where the memory limit does not count it.
    pub fn to_vec(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.write_to(&mut bytes).map(|()| bytes)
    }
}

impl fmt::Debug for Contents {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Contents").finish_non_exhaustive()
    }
}

/// A result that front ends can translate. This is the one place where its fields get their names.
pub trait ToValue {
    /// The result as a [`Value`].
    fn to_value(&self) -> Value;
}

macro_rules! to_value {
    ($($Source:ty => $make:expr),* $(,)?) => {$(
        impl ToValue for $Source {
            fn to_value(&self) -> Value {
                $make(self)
            }
        }
    )*};
}
to_value! {
    bool => |is_so: &bool| Value::Bool(*is_so),
    Int => |number: &Int| Value::Int(number.clone()),
    u64 => |count: &u64| Value::Count(*count),
    usize => |count: &usize| Value::Count(*count as u64),
    f64 => |number: &f64| Value::Number(*number),
    str => |text: &str| Value::Text(text.to_owned()),
    String => |text: &String| Value::Text(text.clone()),
    Rule => |rule: &Rule| Value::Text(rule.to_string()),
    Rect => |region: &Rect| Value::Region(region.clone()),
    List => |list: &List| Value::List(list.clone()),
    Record => |record: &Record| Value::Record(record.clone()),
    Universe => |universe: &Universe| Value::Universe(universe.clone()),
    Contents => |contents: &Contents| Value::Contents(contents.clone()),
    Value => Value::clone,
}

impl<T: ToValue + ?Sized> ToValue for &T {
    fn to_value(&self) -> Value {
        T::to_value(self)
    }
}

impl<T: ToValue> ToValue for Option<T> {
    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::to_value)
    }
}

impl<T: ToValue> ToValue for Vec<T> {
    fn to_value(&self) -> Value {
        Value::List(List::of(self))
    }
}
