//! Commands that run scripts, and check what they found.

use std::ffi::OsString;
use std::io::{self, BufReader};
use std::mem;
use std::path::{Path, PathBuf};

use super::adapter::Command;
use crate::error::{Error, Result};
use crate::formats::open_file;
use crate::geometry::Int;
use crate::operations::{Record, Value};
use crate::phrase::{did_you_mean, quoted};
use crate::shell::capture::Keep;
use crate::shell::home::expand_home;
use crate::shell::interpreter::Origin;
use crate::shell::lua;
use crate::shell::reply::Reply;
use crate::shell::session::Shell;
use crate::shell::style::Style;
use crate::shell::subjects::Subjects;

/// How much of a result `expect` reads beyond the length of what it expects.
const SPARE_BYTES: usize = 1 << 16;

/// Commands that are queries when they have no arguments.
const SETTINGS: [&str; 3] = ["rule", "board", "colour"];

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::on_shell("run", RunScript::run)
            .examples(&["run check.leap", "run survey.lua ships/ 100"]),
        Command::on_shell("lua", |Lua { code }, shell| {
            lua::run_code(shell, &code.join(" ")).map(|()| Reply::new())
        })
        .examples(&[r#"lua print(life.load("glider"):population())"#]),
        Command::on_shell("expect", |Expect { query, rest }, shell| expect(shell, query, rest))
            .examples(&[
                "expect pop = 116",
                "expect bbox = 2^38 2^38 3 3",
                "expect pop --region 0,0,36,9 = 36",
                "expect identify.period = 30",
                "expect info.bounds.width = 36",
            ]),
        Command::on_shell("quit", |Quit, shell| {
            shell.quitting = true;
            Ok(Reply::new())
        })
        .examples(&["quit"]),
    ]
}

/// Run a .leap script of commands, or a .lua script
///
/// In a .leap script, $1, ${2} and ${3:-default} stand for the arguments. A Lua script has your
/// full rights, so run only those that you trust.
#[derive(clap::Args)]
struct RunScript {
    /// The script
    file: PathBuf,
    /// Its arguments
    #[arg(value_name = "ARG", trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

/// Run a line of Lua
///
/// The code needs no quotes around it, unless it has a `;` outside its own strings.
#[derive(clap::Args)]
struct Lua {
    /// The code
    #[arg(required = true)]
    code: Vec<String>,
}

/// Fail unless a query gives this result
///
/// The result is the query's plain output, or with QUERY.FIELD one of its JSON fields. Numbers
/// are compared by value, and any white space is as good as any other.
#[derive(clap::Args)]
#[command(override_usage = "expect <QUERY>[.FIELD] [ARG]... = <RESULT>...")]
struct Expect {
    /// The query, perhaps with a field
    query: String,
    /// The query's arguments, `=`, and the result
    #[arg(value_name = "RESULT", required = true)]
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    rest: Vec<String>,
}

/// Leave the prompt, or end a script
#[derive(clap::Args)]
#[command(aliases = ["exit", "q"])]
struct Quit;

impl RunScript {
    fn run(&self, shell: &mut Shell) -> Result<Reply> {
        let outer = mem::replace(&mut shell.in_script, true);
        let outcome = run_file(shell, &expand_home(&self.file), &self.arguments);
        // `quit` ends the script that says it, not whoever ran that.
        (shell.in_script, shell.quitting) = (outer, false);
        outcome.map(|()| Reply::new())
    }
}

/// Whether the name is that of a script, by its extension.
pub(in crate::shell) fn is_script(path: &Path) -> bool {
    has_extension(path, "leap") || has_extension(path, "lua")
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn run_file(shell: &mut Shell, path: &Path, arguments: &[OsString]) -> Result<()> {
    let name = path.to_string_lossy();
    if !path.exists() && name.parse::<Int>().is_ok() {
        let problem = format!("`run` runs a script, and there is no file {}", quoted(&name));
        let hint = format!("to advance the pattern, use {}", quoted(&format!("step {name}")));
        return Err(Error::invalid(problem, hint));
    }
    if has_extension(path, "lua") {
        return lua::run_file(shell, path, arguments);
    }
    let as_text = |argument: &OsString| {
        argument.clone().into_string().map_err(|argument| {
            let problem =
                format!("{} is not UTF-8, as commands are", quoted(&argument.to_string_lossy()));
            Error::invalid(problem, "rename the file, or give it to a Lua script")
        })
    };
    let arguments = &arguments.iter().map(as_text).collect::<Result<Vec<String>>>()?;
    let file = open_file(path, shell.control())?;
    shell.run_script(BufReader::new(file), Origin::File { name: &name, arguments })
}

fn expect(shell: &mut Shell, query: &str, rest: &[String]) -> Result<Reply> {
    let (arguments, expected) = match rest.iter().position(|word| word == "=" || word == "==") {
        Some(sign) => (&rest[..sign], rest[sign + 1..].join(" ")),
        None => (&[][..], rest.join(" ")),
    };
    let (name, path) = query.split_once('.').map_or((query, None), |(n, path)| (n, Some(path)));
    let command = shell.grammar.find(name).ok_or_else(|| shell.grammar.unknown(name))?;
    let prints_setting = SETTINGS.contains(&command.get_name()) && arguments.is_empty();
    if Subjects::of(command) != Some(Subjects::Asked) && !prints_setting {
        let problem = format!("`{name}` is not a query");
        return Err(Error::invalid(problem, "write, for example, `expect pop = 116`"));
    }
    let words = [&[name.to_owned()], arguments].concat();
    let room = expected.len() + SPARE_BYTES;
    let replies = shell.capturing(Keep::All, |shell| shell.run_words(&words))?.replies;
    let results = replies.iter().map(|reply| match path {
        None => Ok(reply.to_text(Style::Plain, room)),
        Some(path) => field(reply, path, room),
    });
    let found = results.collect::<Result<Vec<_>>>()?.join("\n");
    if !agree(&found, &expected) {
        let (found, expected) = (quoted(&found.replace('\n', " ")), quoted(&expected));
        let problem = format!("expected {query} to be {expected}, but it is {found}");
        return Err(Error::invalid(problem, "either the pattern or the expectation is wrong"));
    }
    Ok(Reply::status(|_| "as expected".to_owned()))
}

/// The field at a path such as `bounds.width` or `census.0.count`, as text.
fn field(reply: &Reply, path: &str, room: usize) -> Result<String> {
    let mut value = Value::Record(reply.fields().cloned().unwrap_or_default());
    for step in path.split('.') {
        let fields = match &value {
            Value::Record(fields) => fields.clone(),
            Value::Region(region) => region.into(),
            _ => Record::new(),
        };
        let inner = match &value {
            Value::List(items) => step.parse().ok().and_then(|index| items.iter().nth(index)),
            _ => fields.get(step).cloned(),
        };
        value = inner.ok_or_else(|| {
            let hint = did_you_mean(step, fields.iter().map(|(name, _)| name));
            let hint = hint.unwrap_or_else(|| "the query with --json shows its fields".to_owned());
            Error::invalid(format!("the result has no field {}", quoted(step)), hint)
        })?;
    }
    Ok(match value {
        Value::Int(number) => number.to_string(),
        Value::Text(text) => text,
        other => Reply::new()
            .stream(move |output, _| other.write_json(output).map_err(io::Error::other))
            .to_text(Style::Plain, room),
    })
}

fn agree(found: &str, expected: &str) -> bool {
    let same = |(found, expected): (&str, &str)| {
        found == expected
            || expected.parse().is_ok_and(|number| Int::from_decimal(found) == Some(number))
    };
    found.split_whitespace().count() == expected.split_whitespace().count()
        && found.split_whitespace().zip(expected.split_whitespace()).all(same)
}
