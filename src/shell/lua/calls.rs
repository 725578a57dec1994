//! Lua functions that run a command: its arguments come first, and then a table of its flags.

use mlua::{FromLua, IntoLua, Lua, MultiValue, Table, Value};

use super::host;
use super::integer::Integer;
use super::pattern::Pattern;
use super::values::{mismatch, string_of};
use crate::error::Result;
use crate::geometry::Rect;
use crate::shell::{Reply, Shell, Style, Value as Field};
use crate::universe::Universe;

/// What a command calls the pattern that a script passed as an argument. `store` refuses the name.
const ARGUMENT_NAME: &str = "(argument)";

/// A function's Lua name, and how it maps to a command.
#[derive(Clone, Copy)]
pub(super) struct Call {
    pub(super) name: &'static str,
    command: &'static str,
    parameters: &'static [Parameter],
    gives: Gives,
}

#[derive(Clone, Copy)]
pub(super) enum Parameter {
    /// An argument of the command, which may be left out if the command allows.
    Argument,
    /// The value of this flag.
    Flag(&'static str),
    /// No parameter, but a word that the command always gets.
    Fixed(&'static str),
}

#[derive(Clone, Copy)]
pub(super) enum Gives {
    /// The reply's fields as a table; or its text, if it has none.
    Reply,
    /// One field of the reply.
    Field(&'static str),
    /// The reply's text, as the command prints it.
    Text,
    /// The universe that the command leaves.
    Pattern,
}

pub(super) const fn call(
    name: &'static str,
    command: &'static str,
    parameters: &'static [Parameter],
    gives: Gives,
) -> Call {
    Call { name, command, parameters, gives }
}

impl Call {
    /// Runs the command on `subject`, leaving the shell's own universe alone.
    pub(super) fn run(
        self,
        lua: &Lua,
        subject: &Universe,
        given: MultiValue,
    ) -> mlua::Result<Value> {
        let line = self.line(lua, given)?;
        let run = |shell: &mut Shell| shell.looking_at(subject.clone(), |shell| line.run(shell));
        let (replies, left) = host::compute(lua, run)?;
        match (self.gives, result_of(replies)) {
            (Gives::Pattern, _) => Pattern(left).into_lua(lua),
            (_, None) => Ok(Value::Nil),
            (Gives::Reply, Some(reply)) => to_lua(lua, &reply),
            (Gives::Text, Some(reply)) => text(lua, &reply),
            (Gives::Field(wanted), Some(reply)) => {
                let field = reply.fields().iter().find(|(name, _)| *name == wanted);
                field.map(|(_, value)| value.clone()).into_lua(lua)
            }
        }
    }

    fn line(self, lua: &Lua, mut given: MultiValue) -> mlua::Result<Line> {
        let mut line = Line { words: vec![self.command.to_owned()], pattern: None };
        let mut arguments = vec!["--".to_owned()];
        for parameter in self.parameters {
            match parameter {
                Parameter::Fixed(word) => arguments.push((*word).to_owned()),
                Parameter::Flag(name) => {
                    line.add_flag(lua, name, given.pop_front().unwrap_or_default())?;
                }
                Parameter::Argument => match given.front() {
                    // The table of flags may come early, when the arguments are left out.
                    None | Some(Value::Table(_)) => {}
                    Some(_) => match given.pop_front().unwrap_or_default() {
                        Value::Nil => {}
                        value => arguments.push(line.word(lua, value)?),
                    },
                },
            }
        }
        match given.pop_front().unwrap_or_default() {
            Value::Nil => {}
            Value::Table(flags) => line.add_flags(lua, &flags)?,
            other => {
                let hint =
                    format!("`help {}` lists the flags; write {{flag = value}}", self.command);
                return Err(mismatch("a table of options", &other, &hint));
            }
        }
        line.words.extend(arguments);
        Ok(line)
    }
}

/// The words of a command, and the pattern that one of them may stand for.
struct Line {
    words: Vec<String>,
    pattern: Option<Universe>,
}

impl Line {
    fn run(&self, shell: &mut Shell) -> Result<(Vec<Reply>, Universe)> {
        if let Some(pattern) = &self.pattern {
            let subject = shell.universe().clone();
            shell.amend_universe(pattern.clone());
            shell.remember(ARGUMENT_NAME);
            shell.amend_universe(subject);
        }
        let replies = shell.capturing(|shell| shell.run_words(&self.words))?;
        Ok((replies, shell.universe().clone()))
    }

    fn add_flags(&mut self, lua: &Lua, flags: &Table) -> mlua::Result<()> {
        flags.for_each(|name: Value, value| match name.as_string() {
            Some(name) => self.add_flag(lua, &name.to_string_lossy().replace('_', "-"), value),
            None => Err(mismatch("an option's name", &name, "write options as {flag = value}")),
        })
    }

    fn add_flag(&mut self, lua: &Lua, name: &str, value: Value) -> mlua::Result<()> {
        let word = match value {
            Value::Nil | Value::Boolean(false) => return Ok(()),
            Value::Boolean(true) => format!("--{name}"),
            Value::Table(_) if name == "region" => {
                let Rect { x, y, width, height } = Rect::from_lua(value, lua)?;
                format!("--region={x},{y},{width},{height}")
            }
            _ => format!("--{name}={}", self.word(lua, value)?),
        };
        self.words.push(word);
        Ok(())
    }

    /// A value as one would type it.
    fn word(&mut self, lua: &Lua, value: Value) -> mlua::Result<String> {
        Ok(match &value {
            Value::String(text) => text.to_str()?.to_owned(),
            Value::Boolean(is_on) => if *is_on { "on" } else { "off" }.to_owned(),
            Value::Number(number) if number.fract() != 0.0 => number.to_string(),
            Value::UserData(data) if data.is::<Pattern>() => {
                self.pattern = Some(Pattern::from_lua(value, lua)?.0);
                format!("@{ARGUMENT_NAME}")
            }
            _ => Integer::read(&value)?.value.to_string(),
        })
    }
}

/// The last reply that is more than word of a change.
pub(super) fn result_of(replies: Vec<Reply>) -> Option<Reply> {
    replies.into_iter().rfind(|reply| !reply.is_status())
}

/// The fields as a table; or else the text; or nil if there is none.
pub(super) fn to_lua(lua: &Lua, reply: &Reply) -> mlua::Result<Value> {
    if reply.fields().is_empty() {
        return text(lua, reply);
    }
    Field::Object(reply.fields().clone()).into_lua(lua)
}

fn text(lua: &Lua, reply: &Reply) -> mlua::Result<Value> {
    let text = string_of(lua, |output| reply.write_text(output, Style::Plain))?;
    Ok(if text.as_bytes().is_empty() { Value::Nil } else { Value::String(text) })
}
