//! Finds the copies of an object, in any orientation and phase, and replaces them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use ahash::AHashMap;

use super::{Pattern, Universe};
use crate::error::{Error, Result};
use crate::geometry::{Int, Point, Rect, Symmetry};
use crate::hashlife::{BooleanOperation, Probe, Tree};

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
    /// Also the copies that other live cells touch: wherever all the needle's cells are alive.
    pub embedded: bool,
    /// Only the copies that lie wholly inside this.
    pub region: Option<Rect>,
}

impl Default for FindOptions {
    fn default() -> Self {
        Self { transform: None, phase: None, limit: 100_000, embedded: false, region: None }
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

/// Which copies of a needle count.
#[derive(Default)]
pub(crate) struct Sought {
    pub(crate) transform: Option<Symmetry>,
    pub(crate) phase: Option<u64>,
    pub(crate) embedded: bool,
}

/// An object that is ready to be looked for, in one generation after another if need be.
pub(crate) struct Needle {
    shapes: Vec<NeedleShape>,
    /// In History and Super, only the live cells count.
    ignores_marks: bool,
}

/// One orientation of one phase of a needle, which no earlier one looks like.
struct NeedleShape {
    cells: Pattern,
    bounds: Rect,
    transform: Symmetry,
    phase: u64,
    parts: Parts,
    /// In a rule with more states: its cells on each of [`Pattern::digit_sides`].
    sides: Vec<Parts>,
}

/// The probes of each part of a shape, by the part's corner.
type Parts = BTreeMap<(i64, i64), Vec<Probe>>;

impl Needle {
    /// For the rule and the context of `universe`.
    pub(crate) fn new(needle: &Pattern, universe: &Universe, sought: &Sought) -> Result<Self> {
        if let Some(base) = universe.rule.without_marks() {
            let plain = Universe::new(Pattern::empty(universe.context()), base)?;
            let needle = Self::new(&needle.odd_cells(), &plain, sought)?;
            return Ok(Self { ignores_marks: true, ..needle });
        }
        let digits = (universe.rule.states() - 1).ilog2() as usize + 1;
        let transforms =
            sought.transform.map_or_else(|| universe.rule.symmetries(), |only| vec![only]);
        let mut seen: AHashMap<u64, Vec<Pattern>> = AHashMap::new();
        let mut shapes = Vec::new();
        for (phase, pattern) in universe.phases_of(needle, sought.phase)? {
            for &transform in &transforms {
                let cells = pattern.transform(transform)?;
                let alike = seen.entry(cells.fingerprint()).or_default();
                if let (false, Some(bounds)) = (has_shape(alike, &cells)?, cells.bounds()) {
                    alike.push(cells.clone());
                    let parts = parts_of(&cells, &bounds.corner(), sought.embedded);
                    let sides = if digits > 1 { cells.digit_sides(digits)? } else { Vec::new() };
                    let corner = bounds.corner();
                    let sides = sides.iter().map(|side| parts_of(side, &corner, true)).collect();
                    shapes.push(NeedleShape { cells, bounds, transform, phase, parts, sides });
                }
            }
        }
        Ok(Self { shapes, ignores_marks: false })
    }

    /// The copies that lie wholly inside the region, or anywhere.
    pub(crate) fn copies_in(&self, haystack: &Pattern, region: Option<&Rect>) -> Result<Copies> {
        let (haystack, mut places) = (self.visible(haystack), Vec::new());
        for shape in &self.shapes {
            let corners = shape.corners_in(&haystack, region)?;
            places.extend((!corners.is_empty()).then_some((corners, shape.transform, shape.phase)));
        }
        Ok(Copies { total: places.iter().map(|(corners, ..)| corners.population()).sum(), places })
    }

    /// The cells that count.
    fn visible(&self, pattern: &Pattern) -> Pattern {
        if self.ignores_marks { pattern.odd_cells() } else { pattern.clone() }
    }

    /// The cells of a copy that this needle found.
    pub(crate) fn cells_of(&self, copy: &Match) -> Option<Pattern> {
        let is_its =
            |shape: &&NeedleShape| (shape.transform, shape.phase) == (copy.transform, copy.phase);
        let NeedleShape { cells, bounds, .. } = self.shapes.iter().find(is_its)?;
        Some(cells.shift(&copy.position.x - &bounds.x, &copy.position.y - &bounds.y))
    }

    /// Whether in every shape a chain of shared neighbours leads from each cell to each other.
    pub(crate) fn is_compact(&self) -> bool {
        self.shapes.iter().all(|shape| {
            let mut unreached = offsets_of(&shape.cells, &shape.bounds.corner());
            let mut reached = Vec::from_iter(unreached.pop_first());
            while let Some((x, y)) = reached.pop() {
                let near = (0..25).map(|at| (x + at % 5 - 2, y + at / 5 - 2));
                reached.extend(near.filter(|cell| unreached.remove(cell)));
            }
            unreached.is_empty()
        })
    }
}

impl NeedleShape {
    /// A cell at the corner of each copy.
    fn corners_in(&self, haystack: &Pattern, region: Option<&Rect>) -> Result<Pattern> {
        let Some(region) = region else { return self.all_corners_in(haystack) };
        let Rect { width, height, .. } = &self.bounds;
        let room =
            Rect::new(&region.x, &region.y, &region.width - width + 1, &region.height - height + 1);
        self.all_corners_in(&haystack.crop(&region.grown(1))?)?.crop(&room)
    }

    fn all_corners_in(&self, haystack: &Pattern) -> Result<Pattern> {
        let mut corners = places_of(&self.parts, haystack)?;
        if !corners.is_empty() && !self.sides.is_empty() {
            let sides = self.sides.iter().zip(haystack.digit_sides(self.sides.len() / 2)?);
            for (parts, side) in sides.filter(|(parts, _)| !parts.is_empty()) {
                corners = corners.intersection(&places_of(parts, &side)?)?;
            }
        }
        Ok(corners)
    }
}

/// A copy of `cells`, moved by each of the `places`. It takes a union for each cell of whichever has fewer.
fn stamped(cells: &Pattern, places: &Pattern) -> Result<Pattern> {
    let is_plain = !cells.is_coloured() && !cells.has_states();
    let (few, many) = match !is_plain || places.population() <= cells.population() {
        true => (places, cells),
        false => (cells, places),
    };
    few.cells().try_fold(Pattern::empty(cells.context()), |all, Point { x, y }| {
        all.union(&many.shift(x, y))
    })
}

impl Universe {
    /// Finds the copies of `needle` that no other live cell touches, even at a corner.
    ///
    /// The needle's phases are those under this universe's rule, for periods up to 1024. A copy that
    /// lies across the joined edge of a bounded grid is not found. States must match too, but the
    /// marks of History and Super are ignored.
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
        let FindOptions { transform, phase, embedded, .. } = *options;
        let needle = Needle::new(needle, self, &Sought { transform, phase, embedded })?;
        let copies = needle.copies_in(self.pattern(), options.region.as_ref())?;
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

    /// The cells with each copy of `old` swapped for `new` in the same orientation and phase, and how
    /// many there were. The two are aligned as they lie.
    pub(crate) fn replaced(
        &self,
        [old, new]: [&Pattern; 2],
        sought: &Sought,
        region: Option<&Rect>,
    ) -> Result<(Pattern, Int)> {
        let new = Self::new(new.in_context(self.context())?, self.rule.with_grid(None))?;
        let (mut removed, mut count) = (Pattern::empty(self.context()), Int::ZERO);
        let mut added = removed.clone();
        let needle = Needle::new(old, self, sought)?;
        let haystack = needle.visible(self.pattern());
        for shape in &needle.shapes {
            let corners = shape.corners_in(&haystack, region)?;
            if corners.is_empty() {
                continue;
            }
            let substitute = needle.visible(new.advanced(shape.phase)?.pattern());
            let substitute = substitute.transform(shape.transform)?;
            let at_corners = |cells: &Pattern| {
                stamped(&cells.shift(-&shape.bounds.x, -&shape.bounds.y), &corners)
            };
            removed = removed.union(&at_corners(&shape.cells)?)?;
            added = added.union(&at_corners(&substitute)?)?;
            count += corners.population();
        }
        let added = added.with_colour(self.pattern().is_coloured());
        Ok((self.pattern().difference(&removed)?.union(&added)?, count))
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

/// The corners of the copies of one shape: where all its parts match at once.
fn places_of(parts: &Parts, haystack: &Pattern) -> Result<Pattern> {
    let mut places: Option<Tree> = None;
    for ((left, top), probes) in parts {
        let part = haystack
            .cells
            .places_matching(probes, haystack.control())?
            .shifted(&Point::new(-left, -top));
        let all = places.take().map_or_else(
            || Ok(part.clone()),
            |all| all.combine(BooleanOperation::And, &part, haystack.control()),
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

/// The cells of a shape that [`check_needle`] has passed, from a corner of its box.
fn offsets_of(shape: &Pattern, corner: &Point) -> BTreeSet<(i64, i64)> {
    let offsets = shape.cells().map(|cell| &cell - corner);
    offsets.filter_map(|at| at.x.to_i64().zip(at.y.to_i64())).collect()
}

/// The shape's live cells and, unless it may be embedded, their dead neighbours.
fn parts_of(shape: &Pattern, corner: &Point, is_embedded: bool) -> Parts {
    let live = offsets_of(shape, corner);
    let mut parts: BTreeMap<(i64, i64), BTreeSet<Probe>> = BTreeMap::new();
    for &(x, y) in &live {
        let (left, top) = (x - x % PART_SIDE - 1, y - y % PART_SIDE - 1);
        let around =
            (0..9).filter(|at| *at == 4 || !is_embedded).map(|at| (x + at % 3 - 1, y + at / 3 - 1));
        parts.entry((left, top)).or_default().extend(around.map(|(x, y)| Probe {
            must_be_dead: !live.contains(&(x, y)),
            x: (x - left) as u8,
            y: (y - top) as u8,
        }));
    }
    parts.into_iter().map(|(corner, probes)| (corner, probes.into_iter().collect())).collect()
}
