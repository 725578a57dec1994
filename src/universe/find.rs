//! Finds the isolated copies of an object, in any orientation and phase.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use ahash::AHashMap;

use super::{Pattern, Universe};
use crate::error::{Error, Result};
use crate::geometry::{Int, Point, Rect, Symmetry};
use crate::hashlife::{Operation, Probe, Tree};

/// A needle that has not repeated after this many generations is sought only as it is given.
const LONGEST_PERIOD: u64 = 1024;

const MOST_NEEDLE_CELLS: i64 = 100_000;

/// A needle is matched in square parts, each of which fits a leaf with a ring of cells around it.
const PART_SIDE: i64 = 30;

/// Narrows a search by [`Universe::find`].
///
/// ```
/// let mut options = lifeleap::query::FindOptions::default();
/// options.transform = Some(lifeleap::Symmetry::Identity);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FindOptions {
    /// Only this orientation. By default, all in which the rule is the same.
    pub transform: Option<Symmetry>,
    /// Only the needle after this many generations. By default, each phase of its period.
    pub phase: Option<u64>,
    /// If there are more matches than this, they are counted but not listed. By default 100,000.
    pub limit: usize,
}

impl Default for FindOptions {
    fn default() -> Self {
        Self { transform: None, phase: None, limit: 100_000 }
    }
}

/// What [`Universe::find`] found.
///
/// ```
/// use lifeleap::Universe;
///
/// let (gun, block) = (Universe::load("gosper-gun")?, Universe::load("block")?);
/// assert_eq!(gun.find(block.pattern(), &Default::default())?.total, 2);
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found {
    /// How many copies there are.
    pub total: Int,
    /// All of them, row by row, or none if they are more than the limit.
    pub matches: Vec<Match>,
}

/// One copy: the needle advanced by `phase`, then transformed, then moved to `position`.
///
/// ```
/// let glider = lifeleap::Universe::load("glider")?;
/// let found = glider.advanced(401)?.find(glider.pattern(), &Default::default())?;
/// assert_eq!((&found.matches[0].position.x, found.matches[0].phase), (&100.into(), 1));
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Match {
    /// The top-left corner of the copy's bounding box.
    pub position: Point,
    /// Its orientation.
    pub transform: Symmetry,
    /// The least number of generations that gives this shape.
    pub phase: u64,
}

/// The copies of a needle: for each of its shapes, a pattern with a cell at the corner of each copy.
/// Regular copies share squares, so this is small even if they are very many.
#[derive(Clone, Debug)]
pub(crate) struct Copies {
    total: Int,
    /// Each with the shape's orientation and phase.
    places: Vec<(Pattern, Symmetry, u64)>,
}

impl Copies {
    pub(crate) fn total(&self) -> &Int {
        &self.total
    }

    /// Row by row: a merge of the shapes' corners, which each come in that order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Match> {
        let mut corners: Vec<_> = self.places.iter().map(|(corners, ..)| corners.cells()).collect();
        let mut next_of =
            move |shape: usize| corners[shape].next().map(|Point { x, y }| Reverse((y, x, shape)));
        let mut heads: BinaryHeap<_> = (0..self.places.len()).filter_map(&mut next_of).collect();
        std::iter::from_fn(move || {
            let Reverse((y, x, shape)) = heads.pop()?;
            heads.extend(next_of(shape));
            let (_, transform, phase) = self.places[shape];
            Some(Match { position: Point { x, y }, transform, phase })
        })
    }
}

impl Universe {
    /// Finds the copies of `needle` that no other live cell touches, even at a corner.
    ///
    /// The needle's phases are those under this universe's rule, for periods up to 1024. A copy that
    /// lies across the joined edge of a bounded grid is not found.
    ///
    /// ```
    /// use lifeleap::{Pattern, Rule, Universe, query::FindOptions};
    ///
    /// let r_pentomino = Pattern::from_cells([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)])?;
    /// let glider = Pattern::from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])?;
    /// let ash = Universe::new(r_pentomino, Rule::life())?.advanced(1u64 << 40)?;
    /// let found = ash.find(&glider, &FindOptions::default())?;
    /// assert_eq!(found.total, 6);
    /// assert!(found.matches[0].position.y < -1_000_000);
    /// # Ok::<(), lifeleap::Error>(())
    /// ```
    pub fn find(&self, needle: &Pattern, options: &FindOptions) -> Result<Found> {
        let copies = self.copies_of(needle, options.transform, options.phase)?;
        let mut matches: Vec<Match> = Vec::new();
        if let Some(count) = copies.total.to().filter(|count| *count <= options.limit) {
            // Positions past 64 bits keep their digits outside the list.
            let Rect { x, y, width, height } =
                self.pattern().bounds().unwrap_or(Rect::new(0, 0, 0, 0));
            let bits =
                [x, y, width, height].map(|number| number.bits()).into_iter().fold(0, u32::max);
            let digit_bytes = if bits < 63 { 0 } else { 2 * (u64::from(bits) / 8 + 96) };
            let mut memory =
                self.pattern().control().reserve(digit_bytes.saturating_mul(count as u64))?;
            memory.make_room(&mut matches, count)?;
            matches.extend(copies.iter());
        }
        Ok(Found { total: copies.total, matches })
    }

    /// What [`find`](Self::find) lists, before it is listed.
    pub(crate) fn copies_of(
        &self,
        needle: &Pattern,
        transform: Option<Symmetry>,
        phase: Option<u64>,
    ) -> Result<Copies> {
        let transforms = transform.map_or_else(|| self.rule.symmetries(), |only| vec![only]);
        let mut shapes: AHashMap<u64, Vec<Pattern>> = AHashMap::new();
        let mut places: Vec<(Pattern, Symmetry, u64)> = Vec::new();
        for (phase, pattern) in self.phases_of(needle, phase)? {
            for &transform in &transforms {
                let shape = pattern.transform(transform)?;
                let alike = shapes.entry(shape.fingerprint()).or_default();
                if !has_shape(alike, &shape)? {
                    places.push((places_of(&shape, self.pattern())?, transform, phase));
                    alike.push(shape);
                }
            }
        }
        places.retain(|(corners, ..)| !corners.is_empty());
        Ok(Copies { total: places.iter().map(|(corners, ..)| corners.population()).sum(), places })
    }

    fn phases_of(&self, needle: &Pattern, only: Option<u64>) -> Result<Vec<(u64, Pattern)>> {
        let needle = needle.with_colour(false).in_context(self.pattern().context())?;
        check_needle(&needle)?;
        let mut runner = Self::new(needle.clone(), self.rule.with_grid(None))?;
        if let Some(phase) = only {
            runner.step(phase)?;
            check_needle(runner.pattern())?;
            return Ok(vec![(phase, runner.pattern().clone())]);
        }
        let mut phases: Vec<(u64, Pattern)> = vec![(0, needle.clone())];
        for phase in 1..=LONGEST_PERIOD {
            runner.step(1)?;
            let is_same_background = !self.rule.alternates() || phase % 2 == 0;
            if is_same_background && needle.displacement_to(runner.pattern())?.is_some() {
                return Ok(phases);
            }
            if check_needle(runner.pattern()).is_err() {
                break;
            }
            phases.push((phase, runner.pattern().clone()));
        }
        phases.truncate(1);
        Ok(phases)
    }
}

fn check_needle(needle: &Pattern) -> Result<()> {
    let Some(bounds) = needle.bounds() else {
        return Err(Error::invalid(
            "the pattern to find is empty",
            "name an object, such as glider",
        ));
    };
    if needle.population() > MOST_NEEDLE_CELLS || bounds.width.max(bounds.height).bits() > 32 {
        let problem = format!(
            "the pattern to find is past the limit of {MOST_NEEDLE_CELLS} cells within 2^32"
        );
        return Err(Error::limit(problem, "crop it to a part that nothing else touches"));
    }
    Ok(())
}

fn has_shape(candidates: &[Pattern], shape: &Pattern) -> Result<bool> {
    for candidate in candidates {
        if candidate.displacement_to(shape)?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The corners of the isolated copies of one shape: where all its parts match at once.
fn places_of(shape: &Pattern, haystack: &Pattern) -> Result<Pattern> {
    let mut places: Option<Tree> = None;
    for ((left, top), probes) in parts_of(shape) {
        let probes: Vec<Probe> = probes.into_iter().collect();
        let part = haystack
            .cells
            .places_matching(&probes, haystack.control())?
            .shifted(&Point::new(-left, -top));
        let all = places.take().map_or_else(
            || Ok(part.clone()),
            |all| all.combine(Operation::And, &part, haystack.control()),
        )?;
        if places.insert(all).is_empty() {
            break;
        }
    }
    Ok(Pattern::plain(
        haystack.context(),
        places.unwrap_or_else(|| Tree::empty(haystack.cells.store())),
    ))
}

/// The shape's live cells and their dead neighbours, by the corner of the part that they are in.
fn parts_of(shape: &Pattern) -> BTreeMap<(i64, i64), BTreeSet<Probe>> {
    let corner = shape.bounds().map(|bounds| bounds.corner()).unwrap_or_default();
    let offsets = shape.cells().map(|cell| &cell - &corner);
    let live: BTreeSet<(i64, i64)> =
        offsets.filter_map(|at| at.x.to_i64().zip(at.y.to_i64())).collect();
    let mut parts: BTreeMap<(i64, i64), BTreeSet<Probe>> = BTreeMap::new();
    for &(x, y) in &live {
        let (left, top) = (x - x % PART_SIDE - 1, y - y % PART_SIDE - 1);
        let around = (0..9).map(|at| (x + at % 3 - 1, y + at / 3 - 1));
        parts.entry((left, top)).or_default().extend(around.map(|(x, y)| Probe {
            must_be_dead: !live.contains(&(x, y)),
            x: (x - left) as u8,
            y: (y - top) as u8,
        }));
    }
    parts
}
