//! The operations as data that Python can read, and the one function that runs any of them.

use std::path::Path;
use std::sync::Arc;

use lifeleap::operations::{
    ALL, Argument, Call, Declaration, Operation as _, ParameterKind, Role, Rules, Source, Value,
};
use lifeleap::{Result, Rule, operations as declared};
use parking_lot::Mutex;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyTuple};

use crate::errors::{OrRaise, python_name, worded};
use crate::running::{Pace, run};
use crate::universe::Universe;
use crate::values;
use crate::workspace::Workspace;

#[pyclass(frozen, module = "lifeleap._native")]
pub struct Operation {
    declaration: &'static Declaration,
    pace: Pace,
}

#[pyclass(frozen, get_all, module = "lifeleap._native")]
pub struct Parameter {
    name: &'static str,
    /// The name of a variant of [`ParameterKind`].
    kind: String,
    choices: Vec<&'static str>,
    is_required: bool,
    is_positional: bool,
    default: Option<&'static str>,
    help: String,
}

/// What a call gives before Python has it.
enum Outcome {
    Value(Box<Value>),
    Universe(Arc<lifeleap::Universe>),
    Bytes(Vec<u8>),
}

#[pyfunction]
pub fn operations() -> Vec<Operation> {
    ALL.iter().map(|declaration| Operation { declaration, pace: Pace::new() }).collect()
}

#[pymethods]
impl Operation {
    #[getter]
    fn name(&self) -> &'static str {
        python_name(self.declaration.name)
    }

    #[getter]
    fn is_method(&self) -> bool {
        self.declaration.role != Role::Standalone
    }

    #[getter]
    fn help(&self) -> String {
        self.declaration.help()
    }

    #[getter]
    fn parameters(&self) -> Vec<Parameter> {
        let describe = |parameter: &declared::Parameter| {
            let (kind, choices) = match parameter.kind {
                ParameterKind::Choice(words) => ("Choice".to_owned(), words.to_vec()),
                other => (format!("{other:?}"), Vec::new()),
            };
            Parameter {
                name: python_name(parameter.name),
                kind,
                choices,
                is_required: parameter.is_required,
                is_positional: self.is_positional(parameter),
                default: parameter.default,
                help: parameter.help(),
            }
        };
        Call::new(self.declaration).parameters().map(describe).collect()
    }

    /// Runs it on `subject`, or if that is `None`, on no cells in Life.
    fn run<'py>(
        &self,
        subject: Option<&Universe>,
        arguments: &Bound<'py, PyTuple>,
        options: &Bound<'py, PyDict>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, call) = (arguments.py(), self.read(arguments, options)?);
        if self.declaration.name == Rules::DECLARATION.name {
            return RuleIterator::of(py, &call)?.into_bound_py_any(py);
        }
        let pace = can_be_done_twice(&call).then_some(&self.pace);
        let universe = subject.map(|subject| subject.universe.clone());
        let work = move |workspace: &Workspace| -> Result<Outcome> {
            let subject = universe.as_deref().unwrap_or(&workspace.empty);
            Ok(match call.run(&subject.in_context(workspace.context())?)? {
                Value::Contents(contents) => Outcome::Bytes(contents.to_vec()?),
                Value::Universe(universe) => Outcome::Universe(universe.into()),
                value => Outcome::Value(value.into()),
            })
        };
        match run(py, subject.map(|subject| &subject.home), pace, work)? {
            (Outcome::Bytes(bytes), _) => Ok(PyBytes::new(py, &bytes).into_any()),
            (Outcome::Universe(universe), home) => Universe::pattern(py, (universe, home)),
            (Outcome::Value(value), home) => values::result(py, &value, &home),
        }
    }
}

impl Operation {
    /// A region that is all that an operation takes needs no name.
    fn is_positional(&self, parameter: &declared::Parameter) -> bool {
        let is_alone = self.declaration.parameters.len() == 1;
        parameter.is_positional || is_alone && parameter.kind == ParameterKind::Region
    }

    fn read(&self, arguments: &Bound<'_, PyTuple>, options: &Bound<'_, PyDict>) -> PyResult<Call> {
        let mut call = Call::new(self.declaration);
        let mut positional = call.parameters().filter(|it| self.is_positional(it));
        for given in arguments {
            let Some(parameter) = positional.next() else {
                let most = call.parameters().filter(|it| self.is_positional(it)).count();
                let given = arguments.len();
                return Err(
                    self.misuse(format!("{given} positional arguments, but it takes {most}"))
                );
            };
            self.set(&mut call, parameter, parameter.name, &given)?;
        }
        for (name, given) in options {
            let name: String = name.extract()?;
            let name = name.trim_end_matches('_');
            let parameter = call.parameter(name).map_err(|error| {
                let hint = worded(&error.hint().unwrap_or_default());
                self.misuse(format!("unexpected keyword argument '{name}'; {hint}"))
            })?;
            if call.get(parameter.name).is_some() {
                return Err(self.misuse(format!("two values for argument '{name}'")));
            }
            self.set(&mut call, parameter, name, &given)?;
        }
        match call.parameters().find(|it| it.is_required && call.get(it.name).is_none()) {
            Some(missing) => Err(self.misuse(format!("missing argument '{}'", missing.name))),
            None => Ok(call),
        }
    }

    /// `name` is how the caller wrote the parameter. `None` is as good as leaving it out.
    fn set(
        &self,
        call: &mut Call,
        parameter: &declared::Parameter,
        name: &str,
        given: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        let py = given.py();
        if given.is_none() {
            return Ok(());
        }
        let argument = values::argument(parameter.kind, given).map_err(|error| {
            if !error.is_instance_of::<PyTypeError>(py) {
                return error;
            }
            self.misuse(format!("argument '{}': {}", python_name(parameter.name), error.value(py)))
        })?;
        call.set(name, argument).or_raise(py)
    }

    fn misuse(&self, problem: String) -> PyErr {
        PyTypeError::new_err(format!("{}(): {problem}", self.name()))
    }
}

/// Whether the call makes up no seed, and reads and writes no file, which might be a pipe.
fn can_be_done_twice(call: &Call) -> bool {
    let mut arguments = call.declaration().parameters.iter().filter_map(|it| call.get(it.name));
    call.declaration().role != Role::Standalone
        && arguments.all(|argument| match argument {
            Argument::Path(path) => path == Path::new("-"),
            Argument::Pattern(source) => matches!(source, Source::Universe(_)),
            _ => true,
        })
}

/// In place of the usual list, which could be far too long to hold.
#[pyclass(frozen, module = "lifeleap._native")]
pub struct RuleIterator(Mutex<Box<dyn Iterator<Item = Rule> + Send>>);

impl RuleIterator {
    fn of(py: Python<'_>, call: &Call) -> PyResult<Self> {
        let query: Rules = call.options().or_raise(py)?;
        let (rules, _) = run(py, None, None, move |workspace| query.run(&workspace.empty))?;
        Ok(Self(Mutex::new(Box::new(rules.iter()))))
    }
}

#[pymethods]
impl RuleIterator {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<String>> {
        // `list()` of this runs no Python code that would look for Ctrl-C.
        py.check_signals()?;
        Ok(self.0.lock().next().map(|rule| rule.to_string()))
    }
}

#[pyfunction]
pub fn canonical_rule(py: Python<'_>, text: String) -> PyResult<String> {
    static PACE: Pace = Pace::new();
    let (rule, _) = run(py, None, Some(&PACE), move |workspace| workspace.context().rule(&text))?;
    Ok(rule.to_string())
}
