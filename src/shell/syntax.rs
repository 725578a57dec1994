//! Turns the parameters of an operation into the parser's arguments, and what it matched back.

use std::ffi::OsStr;
use std::path::PathBuf;

use clap::builder::{ArgPredicate, OsStringValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, value_parser};

use super::home::expand_home;
use super::wording::flag_name;
use crate::error::Result;
use crate::operations::{
    Argument, Call, Declaration, Parameter, ParameterKind, Parameters, Preparation,
};

/// The parser's arguments for these parameters.
pub(super) fn arguments(parameters: &'static [Parameter]) -> impl Iterator<Item = Arg> {
    parameters
        .iter()
        .flat_map(|parameter| [Some(argument(parameter)), negation(parameter)])
        .flatten()
}

fn argument(parameter: &'static Parameter) -> Arg {
    let Parameter { name, kind, .. } = *parameter;
    let mut argument = Arg::new(name)
        .help(parameter.help())
        .required(parameter.is_required)
        .conflicts_with_all(parameter.conflicts.iter().copied())
        .requires_ifs(parameter.requires.map(|other| (ArgPredicate::IsPresent, other)))
        .required_unless_present_any(parameter.required_unless);
    if !parameter.is_positional {
        argument = argument.long(flag_name(name)).aliases((name == "colour").then_some("color"));
        if kind == ParameterKind::Switch {
            return argument.action(ArgAction::SetTrue);
        }
    }
    let value_name = parameter.value_name.map_or_else(|| name.to_uppercase(), str::to_owned);
    let argument = argument.value_name(value_name).default_value(parameter.default);
    let one_of = |argument: Arg, names: &'static [&'static str]| {
        argument.value_parser(PossibleValuesParser::new(names)).ignore_case(true)
    };
    match kind {
        ParameterKind::Switch => one_of(argument, &["on", "off"]),
        ParameterKind::Choice(names) => one_of(argument, names),
        ParameterKind::Path => argument.value_parser(value_parser!(PathBuf)),
        ParameterKind::Paths => {
            argument.value_parser(value_parser!(PathBuf)).num_args(1..).action(ArgAction::Append)
        }
        ParameterKind::Pattern => argument.value_parser(OsStringValueParser::new()),
        // A value that the parser refuses is wrong usage, which has an exit code of its own.
        _ => argument
            .value_parser(value_parser_for(parameter))
            // Left alone, the parser would take `-2^70` for a flag.
            .allow_hyphen_values(matches!(kind, ParameterKind::Integer | ParameterKind::Region)),
    }
}

fn value_parser_for(parameter: &'static Parameter) -> impl TypedValueParser<Value = ()> {
    clap::builder::StringValueParser::new().try_map(|text| parameter.check(&Argument::Text(text)))
}

/// `--no-grid`, for `grid`. Whichever of the two comes last wins.
fn negation(parameter: &Parameter) -> Option<Arg> {
    let (help, name) = (parameter.negation?, format!("no_{}", parameter.name));
    let argument = Arg::new(name.clone()).long(flag_name(&name)).action(ArgAction::SetTrue);
    Some(argument.help(help).overrides_with(parameter.name))
}

/// What the user gave for a parameter. Several words for one value are joined by spaces.
fn matched(parameter: &Parameter, matches: &ArgMatches) -> Option<Argument> {
    if parameter.kind == ParameterKind::Switch && !parameter.is_positional {
        let is_off =
            parameter.negation.is_some() && matches.get_flag(&format!("no_{}", parameter.name));
        return (is_off || matches.get_flag(parameter.name)).then_some(Argument::Bool(!is_off));
    }
    let words = matches.get_raw(parameter.name)?;
    if parameter.kind == ParameterKind::Paths {
        return Some(Argument::List(words.map(|word| Argument::Path(expand_home(word))).collect()));
    }
    let text = words.collect::<Vec<&OsStr>>().join(OsStr::new(" "));
    Some(match parameter.kind {
        ParameterKind::Path => Argument::Path(expand_home(text)),
        ParameterKind::Pattern => Argument::Pattern(text.as_os_str().into()),
        _ => Argument::Text(text.to_string_lossy().into()),
    })
}

/// The operation with what the user gave for its own parameters.
pub(super) fn call(declaration: &'static Declaration, matches: &ArgMatches) -> Result<Call> {
    let mut call = Call::new(declaration);
    for parameter in declaration.parameters {
        if let Some(argument) = matched(parameter, matches) {
            call.set(parameter.name, argument)?;
        }
    }
    Ok(call)
}

/// `--at`, `--rule` and `--states`.
pub(super) fn preparation_flags() -> impl Iterator<Item = Arg> {
    arguments(Preparation::PARAMETERS)
}

/// What the user gave for [`preparation_flags`].
pub(super) fn preparation(matches: &ArgMatches) -> Result<Preparation> {
    let given = Preparation::PARAMETERS.iter().map(|parameter| matched(parameter, matches));
    Preparation::from_arguments(&given.collect::<Vec<Option<Argument>>>())
}
