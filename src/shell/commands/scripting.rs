//! Commands that run scripts, and check what they found.

use std::fs::File;
use std::io::BufReader;
use std::mem;
use std::path::{Path, PathBuf};

use super::examples;
use crate::error::{Error, Result};
use crate::geometry::Int;
use crate::shell::failure::{did_you_mean, quoted};
use crate::shell::interpreter::Origin;
use crate::shell::subjects::Role;
use crate::shell::{Reply, Shell, Style, Value, lua};

/// How much of a result `expect` reads beyond the length of what it expects.
const SPARE_BYTES: usize = 1 << 16;

/// Commands that are queries when they have no arguments.
const SETTINGS: [&str; 3] = ["rule", "board", "colour"];

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Run a .leap script of commands, or a .lua script
    ///
    /// In a .leap script, $1, ${2} and ${3:-default} stand for the arguments. A Lua script has your
    /// full rights, so run only those that you trust.
    #[command(after_help = examples(&["run check.leap", "run survey.lua ships/ 100"]))]
    Run {
        /// The script
        file: PathBuf,
        /// Its arguments
        #[arg(value_name = "ARG", trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Run a line of Lua
    ///
    /// The code needs no quotes around it, unless it has a `;` outside its own strings.
    #[command(after_help = examples(&[r#"lua print(life.load("glider"):population())"#]))]
    Lua {
        /// The code
        #[arg(required = true)]
        code: Vec<String>,
    },
    /// Fail unless a query gives this result
    ///
    /// The result is the query's plain output, or with QUERY.FIELD one of its JSON fields. Numbers
    /// are compared by value, and any white space is as good as any other.
    #[command(override_usage = "expect <QUERY>[.FIELD] [ARG]... = <RESULT>...")]
    #[command(after_help = examples(&[
        "expect pop = 116",
        "expect bbox = 2^38 2^38 3 3",
        "expect pop --region 0,0,36,9 = 36",
        "expect identify.period = 30",
        "expect info.bounds.width = 36",
    ]))]
    Expect {
        /// The query, perhaps with a field
        query: String,
        /// The query's arguments, `=`, and the result
        #[arg(value_name = "RESULT", required = true)]
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        rest: Vec<String>,
    },
    /// Leave the prompt, or end a script
    #[command(aliases = ["exit", "q"], after_help = examples(&["quit"]))]
    Quit,
}

impl Command {
    pub(crate) fn run(self, shell: &mut Shell) -> Result<Reply> {
        match self {
            Self::Run { file, arguments } => {
                let outer = mem::replace(&mut shell.in_script, true);
                let outcome = run(shell, &file, &arguments);
                // `quit` ends the script that says it, not whoever ran that.
                (shell.in_script, shell.quitting) = (outer, false);
                outcome
            }
            Self::Lua { code } => lua::run_code(shell, &code.join(" ")),
            Self::Expect { query, rest } => expect(shell, &query, &rest),
            Self::Quit => {
                shell.quitting = true;
                Ok(Reply::new())
            }
        }
    }
}

/// Whether the name is that of a script, by its extension.
pub(crate) fn is_script(path: &Path) -> bool {
    has_extension(path, "leap") || has_extension(path, "lua")
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn run(shell: &mut Shell, path: &Path, arguments: &[String]) -> Result<Reply> {
    let name = path.to_string_lossy();
    if !path.exists() && name.parse::<Int>().is_ok() {
        let problem = format!("`run` runs a script, and there is no file {}", quoted(&name));
        let hint = format!("to advance the pattern, use {}", quoted(&format!("step {name}")));
        return Err(Error::invalid(problem, hint));
    }
    if has_extension(path, "lua") {
        return lua::run_file(shell, path, arguments);
    }
    let file = shell.waiting(|| File::open(path)).map_err(|error| Error::io(path, error))?;
    shell.run_script(BufReader::new(file), Origin::File { name: &name, arguments })?;
    Ok(Reply::new())
}

fn expect(shell: &mut Shell, query: &str, rest: &[String]) -> Result<Reply> {
    let (arguments, expected) = match rest.iter().position(|word| word == "=" || word == "==") {
        Some(sign) => (&rest[..sign], rest[sign + 1..].join(" ")),
        None => (&[][..], rest.join(" ")),
    };
    let (name, path) = query.split_once('.').map_or((query, None), |(n, path)| (n, Some(path)));
    let command = shell.grammar.find(name).ok_or_else(|| shell.grammar.unknown(name))?;
    let prints_setting = SETTINGS.contains(&command.get_name()) && arguments.is_empty();
    if Role::of(command) != Some(Role::Asks) && !prints_setting {
        let problem = format!("`{name}` is not a query");
        return Err(Error::invalid(problem, "write, for example, `expect pop = 116`"));
    }
    let words = [&[name.to_owned()], arguments].concat();
    let room = expected.len() + SPARE_BYTES;
    let replies = shell.capturing(|shell| shell.run_words(&words))?;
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
    let whole = Value::Object(reply.fields().clone());
    let mut value = &whole;
    for step in path.split('.') {
        let (names, inner): (Vec<&str>, _) = match value {
            Value::Object(fields) => (
                fields.iter().map(|(name, _)| *name).collect(),
                fields.iter().find(|(name, _)| *name == step).map(|(_, inner)| inner),
            ),
            Value::List(items) => (Vec::new(), step.parse().ok().and_then(|n: usize| items.get(n))),
            _ => (Vec::new(), None),
        };
        value = inner.ok_or_else(|| {
            let hint = did_you_mean(step, names.into_iter());
            let hint = hint.unwrap_or_else(|| "the query with --json shows its fields".to_owned());
            Error::invalid(format!("the result has no field {}", quoted(step)), hint)
        })?;
    }
    Ok(match value.clone() {
        Value::Int(number) => number.to_string(),
        Value::Text(text) => text,
        other => Reply::new()
            .stream(move |output, _| Ok(serde_json::to_writer(output, &other)?))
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
