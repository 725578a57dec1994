//! Python's objects as the arguments of operations, and their results as Python's objects.

use std::path::PathBuf;
use std::sync::Arc;

use lifeleap::operations::{Argument, List, ParameterKind, Source, Value};
use lifeleap::{Int, Rect};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{
    IntoPyDict, PyBool, PyBytes, PyDict, PyFloat, PyInt, PyList, PyRange, PyString, PyType,
};

use crate::errors::{OrRaise, exception};
use crate::universe::Universe;
use crate::workspace::Workspace;

/// Every whole float up to here is exact.
const EXACT_FLOATS: f64 = (1_u64 << 53) as f64;

/// About what Python takes for an item of a list, such as a cell, while the list is made.
const BYTES_PER_ITEM: u64 = 400;

/// An integer of any size, in either language.
pub struct Integer(pub Int);

impl<'py> IntoPyObject<'py> for Integer {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        if self.0 > i64::MIN && self.0 < i64::MAX {
            return i64::try_from(&self.0).or_raise(py)?.into_bound_py_any(py);
        }
        // Not by way of text, which Python refuses past 4,300 digits.
        let bytes = PyBytes::new(py, &self.0.to_signed_bytes_le());
        py.get_type::<PyInt>().call_method("from_bytes", (bytes, "little"), Some(&signed(py)?))
    }
}

/// From anything with `__index__`, from a whole float, or from text such as `2^100`.
impl FromPyObject<'_, '_> for Integer {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let py = given.py();
        if let Ok(small) = given.extract::<i64>() {
            return Ok(Self(small.into()));
        }
        if let Ok(text) = given.cast::<PyString>() {
            return text.to_str()?.parse().or_raise(py).map(Self);
        }
        if let Ok(float) = given.cast::<PyFloat>() {
            let number = float.value();
            if number.fract() == 0.0 && number.abs() <= EXACT_FLOATS {
                return Ok(Self((number as i64).into()));
            }
            let problem = format!("the float {} is not an exact integer", given.repr()?);
            return Err(exception(py, "InvalidError", &problem, "give an int, such as 10**30"));
        }
        let whole = given.call_method0("__index__").map_err(|_| mismatch("an integer", &given))?;
        let length = whole.call_method0("bit_length")?.extract::<usize>()? / 8 + 1;
        let bytes = whole.call_method("to_bytes", (length, "little"), Some(&signed(py)?))?;
        Ok(Self(Int::from_signed_bytes_le(bytes.cast::<PyBytes>()?.as_bytes())))
    }
}

fn signed(py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
    [("signed", true)].into_py_dict(py)
}

pub fn mismatch(wanted: &str, given: &Bound<'_, PyAny>) -> PyErr {
    match given.get_type().name() {
        Ok(class) => PyTypeError::new_err(format!("expected {wanted}, not {class}")),
        Err(failure) => failure,
    }
}

/// Text serves for every kind of parameter, as it does in a command.
pub fn argument(kind: ParameterKind, given: &Bound<'_, PyAny>) -> PyResult<Argument> {
    let is_text = given.is_instance_of::<PyString>();
    let path = |given: &Bound<'_, PyAny>, wanted: &str| {
        given.extract::<PathBuf>().map_err(|_| mismatch(wanted, given))
    };
    Ok(match kind {
        ParameterKind::Pattern => Argument::Pattern(match given.cast::<Universe>() {
            Ok(pattern) => pattern.get().copy().into(),
            Err(_) if is_text => path(given, "text")?.as_os_str().into(),
            Err(_) => Source::File(path(given, "a Pattern, text or a path")?),
        }),
        ParameterKind::Path => Argument::Path(path(given, "a path")?),
        ParameterKind::Paths => match given.try_iter() {
            Ok(items) if !is_text => {
                let paths = items.map(|item| argument(ParameterKind::Path, &item?));
                Argument::List(paths.collect::<PyResult<_>>()?)
            }
            _ => argument(ParameterKind::Path, given)?,
        },
        ParameterKind::Region => Argument::Region(region(given)?),
        _ if is_text => Argument::Text(given.extract()?),
        ParameterKind::Switch => {
            Argument::Bool(given.extract().map_err(|_| mismatch("True or False", given))?)
        }
        _ if given.is_instance_of::<PyBool>() => return Err(mismatch("a value", given)),
        ParameterKind::Integer => Argument::Int(given.extract::<Integer>()?.0),
        ParameterKind::Number => {
            Argument::Number(given.extract().map_err(|_| mismatch("a number", given))?)
        }
        _ => Argument::Text(as_typed(given)?),
    })
}

/// A range, a size, a colour or a number, as a command would be given it.
pub fn as_typed(given: &Bound<'_, PyAny>) -> PyResult<String> {
    if let Ok(text) = given.extract::<String>() {
        return Ok(text);
    }
    if given.is_instance_of::<PyRange>() {
        let [start, stop, step] = ["start", "stop", "step"].map(|name| given.getattr(name));
        if step?.ne(1)? {
            let problem = format!("{given} has gaps");
            return Err(exception(given.py(), "InvalidError", &problem, "give one with no step"));
        }
        return Ok(format!("{}..{}", start?, stop?));
    }
    if let Ok([Integer(width), Integer(height)]) = given.extract::<[Integer; 2]>() {
        return Ok(format!("{width}x{height}"));
    }
    if let Ok([red, green, blue]) = given.extract::<[u8; 3]>() {
        return Ok(format!("#{red:02x}{green:02x}{blue:02x}"));
    }
    let number: Integer = given.extract().map_err(|_| mismatch("text", given))?;
    Ok(number.0.to_string())
}

/// From `(x, y, width, height)`, or from text such as `0,0,100,50`.
pub fn region(given: &Bound<'_, PyAny>) -> PyResult<Rect> {
    let py = given.py();
    if let Ok(text) = given.cast::<PyString>() {
        return text.to_str()?.parse().or_raise(py);
    }
    let parts: [Bound<'_, PyAny>; 4] =
        given.extract().map_err(|_| mismatch("a region as (x, y, width, height)", given))?;
    let [x, y, width, height] = parts.map(|part| part.extract().map(|Integer(number)| number));
    let (width, height) = (width?, height?);
    if width < 0 || height < 0 {
        let (problem, hint) = ("a region's size is negative", "give (x, y, width, height)");
        return Err(exception(py, "InvalidError", problem, hint));
    }
    Ok(Rect::new(x?, y?, width, height))
}

pub fn rect<'py>(py: Python<'py>, region: &Rect) -> PyResult<Bound<'py, PyAny>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let [x, y, width, height] =
        [&region.x, &region.y, &region.width, &region.height].map(|it| Integer(it.clone()));
    CLASS.import(py, "lifeleap", "Rect")?.call1((x, y, width, height))
}

/// A record becomes a dict, to which the package then gives its class. Contents must have been
/// made already, since that can be long work.
pub fn result<'py>(
    py: Python<'py>,
    value: &Value,
    home: &Arc<Workspace>,
) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Null => Ok(py.None().into_bound(py)),
        Value::Bool(is_so) => is_so.into_bound_py_any(py),
        Value::Int(number) => Integer(number.clone()).into_pyobject(py),
        Value::Count(count) => count.into_bound_py_any(py),
        Value::Number(number) => number.into_bound_py_any(py),
        Value::Text(text) => text.into_bound_py_any(py),
        Value::Region(region) => rect(py, region),
        Value::List(items) => list(py, items, home),
        Value::Record(record) => {
            let fields = PyDict::new(py);
            for (name, value) in record.iter() {
                fields.set_item(name, result(py, value, home)?)?;
            }
            Ok(fields.into_any())
        }
        Value::Universe(universe) => Universe::pattern(py, (universe.clone(), home.clone())),
        other => Err(PyTypeError::new_err(format!("Python has no form of {other:?}"))),
    }
}

fn list<'py>(py: Python<'py>, items: &List, home: &Arc<Workspace>) -> PyResult<Bound<'py, PyAny>> {
    // Asking for the limit takes longer than making a short list.
    if items.len() > 1000 && items.len() > home.context().memory_limit() / BYTES_PER_ITEM {
        let problem = format!("a list of {} items is past the memory limit", items.len());
        return Err(exception(py, "LimitError", &problem, "take a part with `region=`"));
    }
    let list = PyList::empty(py);
    for item in items.iter() {
        py.check_signals()?;
        list.append(result(py, &item, home)?)?;
    }
    Ok(list.into_any())
}
