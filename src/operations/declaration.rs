//! How an operation is declared, and what front ends can read from that.
//!
//! ```text
//! operation! {
//!     /// Add a pattern, with its bounding box's top-left corner at X Y
//!     Edit "paste": Paste -> Universe;
//!     required {
//!         /// The column
//!         x: Int,
//!     }
//!     optional {
//!         /// Advance it by this many generations
//!         #[parameter(value_name = "N")]
//!         phase: Option<Int> where positive,
//!     }
//! }
//! ```
//!
//! This gives the struct `Paste`, its constructor, its [`Declaration`], and an [`Operation::run`]
//! that checks the options and then calls `Paste::perform`, which is written by hand. The doc
//! comments are the help in every front end. `where` names a check of the value, and
//! `#[parameter]` calls the setters of [`Parameter`].

use super::argument::{Argument, ParameterKind};
use super::value::{ToValue, Value};
use crate::error::{Error, Result};
use crate::phrase::{Phrase, Term, phrase};
use crate::universe::Universe;

/// The options of something that a user can ask. Only this crate implements it.
pub trait Operation: Parameters {
    /// What it gives.
    type Output: ToValue;

    /// Its name, parameters and help.
    const DECLARATION: &'static Declaration;

    /// Does it. [`Role`] says what the universe is for.
    fn run(&self, universe: &Universe) -> Result<Self::Output>;
}

/// A struct with a field for each parameter. No other crate can name this, which seals [`Operation`].
pub trait Parameters: Sized {
    #[doc(hidden)]
    const PARAMETERS: &'static [Parameter];

    /// There is an entry for each parameter, in order.
    #[doc(hidden)]
    fn from_arguments(arguments: &[Option<Argument>]) -> Result<Self>;

    /// Checks each value, and that the options which are given go together.
    #[doc(hidden)]
    fn check(&self) -> Result<()>;
}

/// What an operation does with the universe that it is run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Answers a question about it. A [`Call`](super::Call) of one also takes the options of
    /// [`Preparation`](super::Preparation).
    Query,
    /// Gives a changed copy.
    Edit,
    /// Writes it out.
    Export,
    /// Takes only its context, and its rule and colour mode as defaults.
    Standalone,
}

/// An operation as data.
#[derive(Debug)]
#[non_exhaustive]
pub struct Declaration {
    /// Such as `paste` or `with_rule`.
    pub name: &'static str,
    /// What it does with the universe.
    pub role: Role,
    /// Those that are required come first.
    pub parameters: &'static [Parameter],
    pub(super) documentation: &'static str,
    pub(super) run: fn(&[Option<Argument>], &Universe) -> Result<Value>,
}

impl Declaration {
    /// A summary on one line, and perhaps more paragraphs, each after a blank line.
    pub fn help(&self) -> String {
        unwrapped(self.documentation)
    }
}

/// One of an operation's options, as data.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Parameter {
    /// The name of its field, such as `cell_size`.
    pub name: &'static str,
    /// What it takes.
    pub kind: ParameterKind,
    /// Whether it must be given.
    pub is_required: bool,
    /// Whether it is given by its place among the arguments, and not by name.
    pub is_positional: bool,
    /// Its value when it is left out, as text, where that is fixed.
    pub default: Option<&'static str>,
    /// What stands for its value in help, such as `GEN`.
    pub value_name: Option<&'static str>,
    /// For a switch that can be turned off by name, as `no_grid` does `grid`: the help for that.
    pub negation: Option<&'static str>,
    /// The options that cannot be given with it.
    pub conflicts: &'static [&'static str],
    /// An option that must be given with it.
    pub requires: Option<&'static str>,
    /// An option without which it must be given.
    pub required_unless: Option<&'static str>,
    documentation: &'static str,
    check: fn(&Argument) -> Result<()>,
}

impl Parameter {
    /// What it means, on one line.
    pub fn help(&self) -> String {
        unwrapped(self.documentation)
    }

    /// Whether the argument is one that it can take, so that a front end can refuse it early.
    pub fn check(&self, argument: &Argument) -> Result<()> {
        (self.check)(argument)
    }

    pub(super) const fn new(
        name: &'static str,
        kind: ParameterKind,
        is_required: bool,
        documentation: &'static str,
        check: fn(&Argument) -> Result<()>,
    ) -> Self {
        Self {
            name,
            kind,
            is_required,
            is_positional: is_required,
            default: None,
            value_name: if matches!(kind, ParameterKind::Region) { Some("X,Y,W,H") } else { None },
            negation: None,
            conflicts: &[],
            requires: None,
            required_unless: None,
            documentation,
            check,
        }
    }

    pub(super) const fn positional(self, is_positional: bool) -> Self {
        Self { is_positional, ..self }
    }

    pub(super) const fn default(self, text: &'static str) -> Self {
        Self { default: Some(text), ..self }
    }

    pub(super) const fn value_name(self, name: &'static str) -> Self {
        Self { value_name: Some(name), ..self }
    }

    pub(super) const fn negation(self, help: &'static str) -> Self {
        Self { negation: Some(help), ..self }
    }

    pub(super) const fn conflicts(self, conflicts: &'static [&'static str]) -> Self {
        Self { conflicts, ..self }
    }

    pub(super) const fn requires(self, other: &'static str) -> Self {
        Self { requires: Some(other), ..self }
    }

    pub(super) const fn required_unless(self, other: &'static str) -> Self {
        Self { required_unless: Some(other), ..self }
    }

    /// How a message names it.
    fn mention(&self) -> Phrase {
        if self.is_positional {
            format!("the {}", self.name).into()
        } else {
            Term::Option(self.name).into()
        }
    }

    pub(super) fn missing(&self) -> Error {
        Error::invalid(phrase![self.mention(), " is missing"], format!("give it. {}", self.help()))
    }
}

/// Doc comments with each paragraph on one line.
fn unwrapped(documentation: &str) -> String {
    let paragraph = |lines: &str| lines.split_whitespace().collect::<Vec<&str>>().join(" ");
    documentation.trim().split("\n\n").map(paragraph).collect::<Vec<String>>().join("\n\n")
}

/// Checks that the options go together. `given` has an entry for each parameter.
pub(super) fn check_together(parameters: &[Parameter], given: &[bool]) -> Result<()> {
    let each = || parameters.iter().zip(given.iter().copied());
    let find = |name: &str, wanted: bool| {
        each().find(|(other, is_given)| other.name == name && *is_given == wanted).map(|it| it.0)
    };
    for (parameter, is_given) in each() {
        if !is_given {
            if let Some(other) = parameter.required_unless.and_then(|name| find(name, false)) {
                let hint = phrase!["give it, or ", other.mention()];
                return Err(Error::invalid(phrase![parameter.mention(), " is missing"], hint));
            }
        } else if let Some(other) = parameter.conflicts.iter().find_map(|name| find(name, true)) {
            let problem = phrase![parameter.mention(), " cannot be used with ", other.mention()];
            return Err(Error::invalid(problem, "leave one of them out"));
        } else if let Some(other) = parameter.requires.and_then(|name| find(name, false)) {
            let problem = phrase![parameter.mention(), " needs ", other.mention()];
            return Err(Error::invalid(problem, "give both, or neither"));
        }
    }
    Ok(())
}

/// Declares a struct of options. The module's header shows the form of its fields.
macro_rules! options {
    ($(#[doc = $doc:literal])+ $Type:ident; optional { $($optional:tt)* }) => {
        $crate::operations::declaration::options! {
            $(#[doc = $doc])+ $Type; required {} optional { $($optional)* }
        }

        impl Default for $Type {
            fn default() -> Self {
                Self::new()
            }
        }
    };
    ($(#[doc = $doc:literal])+ $Type:ident; required { $($required:tt)* }) => {
        $crate::operations::declaration::options! {
            $(#[doc = $doc])+ $Type; required { $($required)* } optional {}
        }
    };
    (
        $(#[doc = $doc:literal])+ $Type:ident;
        required {$(
            $(#[doc = $required_doc:literal])+
            $(#[parameter($($required_key:ident = $required_value:expr),+)])?
            $required:ident: $Required:ty,
        )*}
        optional {$(
            $(#[doc = $optional_doc:literal])+
            $(#[parameter($($optional_key:ident = $optional_value:expr),+)])?
            $optional:ident: $Optional:ty $(where $check:path)?,
        )*}
    ) => {
        $(#[doc = $doc])+
        #[derive(Clone, Debug)]
        #[non_exhaustive]
        pub struct $Type {
            $($(#[doc = $required_doc])+ pub $required: $Required,)*
            $($(#[doc = $optional_doc])+ pub $optional: $Optional,)*
        }

        const _: () = {
            #[allow(unused_imports)]
            use $crate::operations::argument::{Argument, OptionField, FromArgument};
            #[allow(unused_imports)]
            use $crate::operations::declaration::{Parameters, Parameter, check_together, read_optional};
            use $crate::error::Result;

            impl $Type {
                /// With the default for each option that has one.
                pub fn new($($required: impl Into<$Required>),*) -> Self {
                    #[allow(unused)]
                    let mut optional = Self::PARAMETERS.iter().filter(|it| !it.is_required);
                    Self {
                        $($required: $required.into(),)*
                        $($optional: read_optional(optional.next(), None).expect("a valid default"),)*
                    }
                }
            }

            impl Parameters for $Type {
                const PARAMETERS: &'static [Parameter] = &[
                    $(Parameter::new(
                        stringify!($required),
                        <$Required as FromArgument>::KIND,
                        true,
                        concat!($($required_doc, "\n"),+),
                        |argument| <$Required as OptionField>::read(argument).map(drop),
                    )$($(.$required_key($required_value))+)?,)*
                    $(Parameter::new(
                        stringify!($optional),
                        <<$Optional as OptionField>::Value as FromArgument>::KIND,
                        false,
                        concat!($($optional_doc, "\n"),+),
                        |argument| {
                            let _value = <$Optional as OptionField>::read(argument)?;
                            $(_value.given().map_or(Ok(()), $check)?;)?
                            Ok(())
                        },
                    )$($(.$optional_key($optional_value))+)?,)*
                ];

                #[allow(unused)]
                fn from_arguments(arguments: &[Option<Argument>]) -> Result<Self> {
                    let mut parameters = Self::PARAMETERS.iter();
                    let mut arguments = arguments.iter().map(Option::as_ref);
                    Ok(Self {
                        $($required: {
                            let parameter = parameters.next().expect("one for each field");
                            let argument = arguments.next().flatten();
                            OptionField::read(argument.ok_or_else(|| parameter.missing())?)?
                        },)*
                        $($optional: read_optional(parameters.next(), arguments.next().flatten())?,)*
                    })
                }

                fn check(&self) -> Result<()> {
                    $($(self.$optional.given().map_or(Ok(()), $check)?;)?)*
                    let given =
                        [$(self.$required.given().is_some(),)* $(self.$optional.given().is_some(),)*];
                    check_together(Self::PARAMETERS, &given)
                }
            }
        };
    };
}
pub(super) use options;

/// The argument's value; or else the parameter's default; or else `None` or `false`.
pub(super) fn read_optional<T: super::argument::OptionField + Default>(
    parameter: Option<&Parameter>,
    argument: Option<&Argument>,
) -> Result<T> {
    match (argument, parameter.and_then(|parameter| parameter.default)) {
        (Some(argument), _) => T::read(argument),
        (None, Some(text)) => T::read(&Argument::Text(text.to_owned())),
        (None, None) => Ok(T::default()),
    }
}

/// Declares an operation, as the module's header shows.
macro_rules! operation {
    (
        $(#[doc = $doc:literal])+
        $role:ident $name:literal: $Type:ident -> $Output:ty;
        $($fields:tt)+
    ) => {
        $crate::operations::declaration::options! { $(#[doc = $doc])+ $Type; $($fields)+ }

        const _: () = {
            use $crate::operations::declaration::{Declaration, Operation, Parameters, Role};
            use $crate::operations::value::ToValue;

            impl Operation for $Type {
                type Output = $Output;

                const DECLARATION: &'static Declaration = &Declaration {
                    name: $name,
                    role: Role::$role,
                    parameters: Self::PARAMETERS,
                    documentation: concat!($($doc, "\n"),+),
                    run: |arguments, universe| {
                        Ok(Self::from_arguments(arguments)?.run(universe)?.to_value())
                    },
                };

                fn run(&self, universe: &$crate::universe::Universe) -> $crate::error::Result<$Output> {
                    self.check()?;
                    self.perform(universe)
                }
            }
        };
    };
}
pub(super) use operation;
