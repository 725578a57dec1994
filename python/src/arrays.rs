//! Patterns from lists of cells, and to and from the bytes of NumPy's arrays.

use lifeleap::{Colour, Pattern, Point, Rect, Result, State};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyDict, PyInt};

use crate::errors::{OrRaise, exception};
use crate::running::{Pace, run};
use crate::universe::Universe;
use crate::values::{self, Integer, as_typed, mismatch};
use crate::workspace::Workspace;

/// Red, green, blue and alpha.
const CHANNELS: usize = 4;

/// Bytes that NumPy takes over as an array, with no copy. The array keeps this alive.
#[pyclass(module = "lifeleap._native")]
pub struct Array {
    bytes: Vec<u8>,
    shape: Vec<usize>,
}

#[pymethods]
impl Array {
    #[getter]
    fn __array_interface__<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (interface, is_read_only) = (PyDict::new(py), false);
        interface.set_item("version", 3)?;
        interface.set_item("typestr", "|u1")?;
        interface.set_item("shape", pyo3::types::PyTuple::new(py, &self.shape)?)?;
        interface.set_item("data", (self.bytes.as_mut_ptr().expose_provenance(), is_read_only))?;
        Ok(interface)
    }
}

#[pyfunction]
pub fn to_array(
    py: Python<'_>,
    pattern: &Universe,
    region: Option<&Bound<'_, PyAny>>,
    colours: bool,
) -> PyResult<Array> {
    static PACE: Pace = Pace::new();
    let region: Option<Rect> = region.map(values::region).transpose()?;
    let array = pattern.run(py, &PACE, move |own| {
        let pattern = own.pattern();
        let region = region.clone().or_else(|| pattern.bounds()).unwrap_or(Rect::new(0, 0, 0, 0));
        let bytes =
            if colours { pattern.colour_array(&region) } else { pattern.state_array(&region) }?;
        let mut shape: Vec<usize> = vec![(&region.height).try_into()?, (&region.width).try_into()?];
        shape.extend(colours.then_some(CHANNELS));
        Ok(Array { bytes, shape })
    });
    Ok(array?.0)
}

#[pyfunction]
pub fn from_array(
    py: Python<'_>,
    bytes: PyBackedBytes,
    width: usize,
    colours: bool,
    corner: (Integer, Integer),
    rule: String,
) -> PyResult<Bound<'_, PyAny>> {
    in_rule(py, rule, move |workspace| {
        let pattern = if colours {
            let pixels = bytes.as_chunks::<CHANNELS>().0.iter().enumerate();
            let live = pixels.filter(|(_, [.., alpha])| *alpha > 0);
            let cells = live.map(|(at, &[red, green, blue, _])| {
                (Point::new(at % width, at / width), Colour::new(red, green, blue))
            });
            Pattern::from_colours(workspace.context(), cells)
        } else {
            Pattern::from_state_array(workspace.context(), &bytes, width)
        };
        Ok(pattern?.shift(&corner.0.0, &corner.1.0))
    })
}

#[pyfunction]
pub fn from_cells<'py>(cells: &Bound<'py, PyAny>, rule: String) -> PyResult<Bound<'py, PyAny>> {
    let py = cells.py();
    let mut states: Vec<(Point, State)> = Vec::new();
    let mut colours: Vec<(Point, Colour)> = Vec::new();
    for cell in cells.try_iter()? {
        py.check_signals()?;
        let cell = cell?;
        let wanted = || mismatch("a cell as (x, y), (x, y, state) or (x, y, colour)", &cell);
        let parts: Vec<Bound<'_, PyAny>> = cell.extract().map_err(|_| wanted())?;
        let ([x, y], rest) = parts.split_first_chunk().ok_or_else(wanted)?;
        let point = Point::new(x.extract::<Integer>()?.0, y.extract::<Integer>()?.0);
        match rest {
            [] => states.push((point, State::ALIVE)),
            [state] if let Ok(number) = state.extract() => states.push((point, State::new(number))),
            [state] if state.is_instance_of::<PyInt>() => {
                let problem = format!("{state} is not a state");
                return Err(exception(py, "InvalidError", &problem, "give a number from 0 to 255"));
            }
            [colour] => colours.push((point, as_typed(colour)?.parse().or_raise(py)?)),
            _ => return Err(wanted()),
        }
    }
    in_rule(py, rule, move |workspace| {
        let plain = Pattern::from_states(workspace.context(), states.iter().cloned())?;
        if colours.is_empty() {
            return Ok(plain);
        }
        plain.union(&Pattern::from_colours(workspace.context(), colours.iter().cloned())?)
    })
}

/// Makes cells, and puts them in a rule, which keeps its states if they have any.
fn in_rule(
    py: Python<'_>,
    rule: String,
    make: impl Fn(&Workspace) -> Result<Pattern> + Send + Sync + 'static,
) -> PyResult<Bound<'_, PyAny>> {
    static PACE: Pace = Pace::new();
    let ((universe, dropped), home) = run(py, None, Some(&PACE), move |workspace| {
        let (cells, rule) = (make(workspace)?, workspace.context().rule(&rule)?);
        let rule = if cells.has_states() { rule.with_states()? } else { rule };
        let mut universe = lifeleap::Universe::new(workspace.empty.pattern().clone(), rule)?;
        let dropped = universe.set_pattern(cells)?;
        Ok((universe, dropped))
    })?;
    Universe::fitted(py, universe, &dropped, home)
}
