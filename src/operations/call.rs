//! Runs an operation that is chosen by name, with arguments that are given by name.

use super::argument::{Argument, OptionField};
use super::change::{chosen_rule, with_rule};
use super::declaration::{Declaration, Operation, Parameter, Parameters, Role, options};
use super::value::Value;
use crate::error::{Error, Result};
use crate::geometry::Int;
use crate::phrase::{Term, nearest, phrase, quoted};
use crate::rule::Rule;
use crate::universe::Universe;

options! {
    /// The options that every query takes besides its own, to get the pattern ready.
    Preparation;
    optional {
        /// Take the pattern to this generation first
        #[parameter(value_name = "GEN")]
        at: Option<Int>,
        /// Run the pattern in this rule instead of its own
        rule: Option<Rule>,
        /// Keep the marks of a History or Super rule, and not only the live cells
        states: bool,
    }
}

impl Preparation {
    /// The options as data.
    pub const PARAMETERS: &'static [Parameter] = <Self as Parameters>::PARAMETERS;

    /// A copy of the universe in the rule, and at the generation.
    pub fn apply(&self, universe: &Universe) -> Result<Universe> {
        let mut prepared = match &self.rule {
            Some(rule) => with_rule(universe, chosen_rule(universe, rule, self.states)?)?,
            None => universe.clone(),
        };
        if let Some(generation) = &self.at {
            prepared.goto(generation)?;
        }
        Ok(prepared)
    }
}

/// An operation with the arguments that have been given for it so far.
#[derive(Clone, Debug)]
pub struct Call {
    declaration: &'static Declaration,
    /// An entry for each of [`Call::parameters`].
    arguments: Vec<Option<Argument>>,
}

impl Call {
    /// With no arguments yet.
    pub fn new(declaration: &'static Declaration) -> Self {
        let mut call = Self { declaration, arguments: Vec::new() };
        call.arguments.resize(call.parameters().count(), None);
        call
    }

    /// The operation.
    pub fn declaration(&self) -> &'static Declaration {
        self.declaration
    }

    /// The operation's own parameters, and for a query those of [`Preparation`].
    pub fn parameters(&self) -> impl Iterator<Item = &'static Parameter> + use<> {
        let is_query = self.declaration.role == Role::Query;
        self.declaration.parameters.iter().chain(if is_query {
            Preparation::PARAMETERS
        } else {
            &[]
        })
    }

    /// The parameter that a user means by this name: `-` is as good as `_`, `color` as `colour`, and
    /// `no_grid` belongs to `grid`. The error suggests what was meant.
    pub fn parameter(&self, name: &str) -> Result<&'static Parameter> {
        self.find(name).map(|(_, parameter)| parameter)
    }

    /// Gives the argument for a [parameter](Self::parameter). It is checked when the call is run.
    pub fn set(&mut self, name: &str, argument: Argument) -> Result<()> {
        let (index, parameter) = self.find(name)?;
        let is_negated = parameter.negation.is_some() && name.starts_with("no");
        self.arguments[index] =
            Some(if is_negated { Argument::Bool(!bool::read(&argument)?) } else { argument });
        Ok(())
    }

    /// The argument that was given for the parameter of exactly this name.
    pub fn get(&self, name: &str) -> Option<&Argument> {
        self.arguments[self.parameters().position(|parameter| parameter.name == name)?].as_ref()
    }

    /// Checks the arguments, and runs the operation.
    pub fn run(&self, universe: &Universe) -> Result<Value> {
        let (own, preparation) = self.arguments.split_at(self.declaration.parameters.len());
        if preparation.iter().all(Option::is_none) {
            return (self.declaration.run)(own, universe);
        }
        (self.declaration.run)(own, &Preparation::from_arguments(preparation)?.apply(universe)?)
    }

    /// The operation's own arguments as its typed options, for a caller that wants its typed result.
    pub fn options<O: Operation>(&self) -> Result<O> {
        let (own, wanted) = (self.declaration.name, O::DECLARATION.name);
        if own != wanted {
            let problem = format!("a call of `{own}` has no options of `{wanted}`");
            return Err(Error::invalid(problem, "make the call from that operation's declaration"));
        }
        O::from_arguments(&self.arguments)
    }

    fn find(&self, name: &str) -> Result<(usize, &'static Parameter)> {
        let find = |is_meant: &dyn Fn(&Parameter) -> bool| {
            self.parameters().enumerate().find(|(_, parameter)| is_meant(parameter))
        };
        let respelled = || {
            let name = name.replace('-', "_").replace("color", "colour");
            let negated = name.strip_prefix("no_");
            find(&|it| it.name == name || it.negation.is_some() && Some(it.name) == negated)
        };
        find(&|it| it.name == name).or_else(respelled).ok_or_else(|| self.unknown(name))
    }

    fn unknown(&self, name: &str) -> Error {
        let known = || self.parameters().filter(|it| !it.is_positional).map(|it| it.name);
        let hint = match nearest(name, known()) {
            Some(meant) => phrase!["did you mean ", Term::Option(meant), "?"],
            None if known().next().is_none() => "it takes no options".into(),
            None => known().enumerate().fold(phrase!["it takes "], |list, (index, name)| {
                list.then(if index == 0 { "" } else { ", " }).then(Term::Option(name))
            }),
        };
        let operation = Term::Operation(self.declaration.name);
        Error::invalid(phrase![quoted(name), " is not an option of ", operation], hint)
    }
}
