//! The base class of `Pattern`: its properties, its operators, and what no command has a use for.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use lifeleap::{Description, Format, Int, Pattern, Point, Result, State};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyType;

use crate::errors::warn;
use crate::running::{Pace, run};
use crate::values::{Integer, rect};
use crate::workspace::Workspace;

type Object<'py> = Bound<'py, PyAny>;

#[pyclass(frozen, subclass, weakref, module = "lifeleap._native")]
pub struct Universe {
    /// Shared, since a call takes several copies, and a clone counts up eight references.
    pub universe: Arc<lifeleap::Universe>,
    /// Where its cells are.
    pub home: Arc<Workspace>,
}

impl Universe {
    /// As an instance of the package's own subclass.
    pub fn pattern(
        py: Python<'_>,
        (universe, home): (impl Into<Arc<lifeleap::Universe>>, Arc<Workspace>),
    ) -> PyResult<Object<'_>> {
        static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        CLASS.import(py, "lifeleap", "Pattern")?.call1((Self { universe: universe.into(), home },))
    }

    /// As [`pattern`](Self::pattern), with a warning if cells fell outside its board.
    pub fn fitted<'py>(
        py: Python<'py>,
        universe: lifeleap::Universe,
        dropped: &Int,
        home: Arc<Workspace>,
    ) -> PyResult<Object<'py>> {
        if *dropped != 0 {
            warn(py, &format!("cells outside the board were dropped: {dropped}").into())?;
        }
        Self::pattern(py, (universe, home))
    }

    /// Runs work that can be done twice, on this universe or on a copy of it.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        pace: &Pace,
        work: impl Fn(lifeleap::Universe) -> Result<T> + Send + Sync + 'static,
    ) -> PyResult<(T, Arc<Workspace>)> {
        let own = self.universe.clone();
        run(py, Some(&self.home), Some(pace), move |place| work(own.in_context(place.context())?))
    }

    pub fn copy(&self) -> lifeleap::Universe {
        lifeleap::Universe::clone(&self.universe)
    }

    fn combined<'py>(
        &self,
        other: &Bound<'py, Self>,
        operator: fn(&Pattern, &Pattern) -> Result<Pattern>,
    ) -> PyResult<Object<'py>> {
        static PACE: Pace = Pace::new();
        let (py, other) = (other.py(), other.get().universe.clone());
        let ((universe, dropped), home) = self.run(py, &PACE, move |mut own| {
            let dropped = own.set_pattern(operator(own.pattern(), other.pattern())?)?;
            Ok((own.with_description(Description::default()), dropped))
        })?;
        Self::fitted(py, universe, &dropped, home)
    }
}

#[pymethods]
impl Universe {
    #[new]
    fn new(pattern: &Object<'_>) -> PyResult<Self> {
        let loaded = match pattern.cast::<Self>() {
            Ok(known) => known.clone(),
            Err(_) => {
                pattern.py().import("lifeleap")?.call_method1("load", (pattern,))?.cast_into()?
            }
        };
        let Self { universe, home } = loaded.get();
        Ok(Self { universe: universe.clone(), home: home.clone() })
    }

    /// The number of live cells.
    #[getter]
    fn population(&self, py: Python<'_>) -> Integer {
        Integer(py.detach(|| self.universe.pattern().population()))
    }

    /// The least rectangle that holds every live cell, or None if there is none.
    #[getter]
    fn bounds<'py>(&self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        py.detach(|| self.universe.pattern().bounds()).map(|bounds| rect(py, &bounds)).transpose()
    }

    /// The generation that these cells are at.
    #[getter]
    fn generation(&self) -> Integer {
        Integer(self.universe.generation().clone())
    }

    /// The rule in canonical form, with its bounded grid if it has one.
    #[getter]
    fn rule(&self) -> String {
        self.universe.rule().to_string()
    }

    /// How many states the rule has, with the dead one.
    #[getter]
    fn states(&self) -> usize {
        self.universe.rule().states()
    }

    /// The name that its file gave it.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.universe.description().name.as_deref()
    }

    /// Who found or built it, if its file said.
    #[getter]
    fn author(&self) -> Option<&str> {
        self.universe.description().author.as_deref()
    }

    /// Its file's other remarks, a line each.
    #[getter]
    fn comments(&self) -> Vec<String> {
        self.universe.description().comments.clone()
    }

    /// Whether it is in colour mode.
    #[getter]
    fn is_coloured(&self) -> bool {
        self.universe.pattern().is_coloured()
    }

    /// Whether a cell is in any state but 0.
    fn is_alive(&self, x: Integer, y: Integer) -> bool {
        self.universe.pattern().state((x.0, y.0)) != State::DEAD
    }

    /// The state of a cell: 0 if it is dead.
    fn state(&self, x: Integer, y: Integer) -> u8 {
        self.universe.pattern().state((x.0, y.0)).number()
    }

    /// "#rrggbb" for a live cell in colour mode, and otherwise None.
    fn colour(&self, x: Integer, y: Integer) -> Option<String> {
        self.universe.pattern().colour((x.0, y.0)).map(|colour| colour.to_string())
    }

    /// (dx, dy) if `other` is this pattern moved, and otherwise None.
    fn offset_to(&self, py: Python<'_>, other: &Self) -> PyResult<Option<(Integer, Integer)>> {
        static PACE: Pace = Pace::new();
        let other = other.universe.clone();
        let (offset, _) =
            self.run(py, &PACE, move |own| own.pattern().displacement_to(other.pattern()))?;
        Ok(offset.map(|Point { x, y }| (Integer(x), Integer(y))))
    }

    /// The same cells, called by another generation.
    fn with_generation<'py>(&self, py: Python<'py>, generation: Integer) -> PyResult<Object<'py>> {
        Self::pattern(py, (self.copy().with_generation(generation.0), self.home.clone()))
    }

    /// With this name, author and comments, in place of all that it had.
    #[pyo3(signature = (name = None, *, author = None, comments = Vec::new()))]
    fn with_description<'py>(
        &self,
        py: Python<'py>,
        name: Option<String>,
        author: Option<String>,
        comments: Vec<String>,
    ) -> PyResult<Object<'py>> {
        let mut description = Description::default();
        (description.name, description.author, description.comments) = (name, author, comments);
        Self::pattern(py, (self.copy().with_description(description), self.home.clone()))
    }

    /// A file that holds all of it, with no warning of what other programs would make of that.
    fn _saved(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        static PACE: Pace = Pace::new();
        let saved = self.run(py, &PACE, |own| {
            let mut file: Vec<u8> = Vec::new();
            // Only RLE holds colours, and a rule file that came with the pattern.
            let is_known = own.context().rule(&own.rule().to_string()).is_ok();
            let needs_rle = own.pattern().is_coloured() || !is_known;
            let format = if needs_rle { Format::Rle } else { Format::Macrocell };
            own.write(format, &mut file).map(|()| file)
        });
        Ok(saved?.0)
    }

    fn __or__<'py>(&self, other: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        self.combined(other, Pattern::union)
    }

    fn __add__<'py>(&self, other: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        self.combined(other, Pattern::union)
    }

    fn __and__<'py>(&self, other: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        self.combined(other, Pattern::intersection)
    }

    fn __sub__<'py>(&self, other: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        self.combined(other, Pattern::difference)
    }

    fn __xor__<'py>(&self, other: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        self.combined(other, Pattern::symmetric_difference)
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        static PACE: Pace = Pace::new();
        let other = other.universe.clone();
        Ok(self.run(py, &PACE, move |own| own.pattern().same_cells(other.pattern()))?.0)
    }

    fn __hash__(&self, py: Python<'_>) -> u64 {
        let (pattern, mut hasher) = (self.universe.pattern(), DefaultHasher::new());
        let corner = || pattern.bounds().map(|bounds| bounds.corner());
        py.detach(|| (pattern.fingerprint(), corner())).hash(&mut hasher);
        hasher.finish()
    }

    fn __bool__(&self) -> bool {
        !self.universe.pattern().is_empty()
    }
}
