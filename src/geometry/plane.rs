//! Points and rectangles. x grows to the right and y downward.

use std::fmt;
use std::ops::{Add, Neg, Sub};
use std::str::FromStr;

use super::int::Int;
use crate::error::{Error, Result};
use crate::phrase::quoted;

/// The position of a cell, or a displacement. x grows to the right and y downward.
///
/// ```
/// use lifeleap::Point;
///
/// assert_eq!(&Point::new(3, 4) + &Point::new(-1, 1), Point::new(2, 5));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    /// The column.
    pub x: Int,
    /// The row.
    pub y: Int,
}

impl Point {
    /// The point (x, y).
    pub fn new(x: impl Into<Int>, y: impl Into<Int>) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    pub(crate) fn map(&self, change: impl Fn(&Int) -> Int) -> Self {
        Self { x: change(&self.x), y: change(&self.y) }
    }

    /// Row by row from the top, and each row from the left.
    pub(crate) fn reading_order(&self, other: &Self) -> std::cmp::Ordering {
        (&self.y, &self.x).cmp(&(&other.y, &other.x))
    }
}

impl<X: Into<Int>, Y: Into<Int>> From<(X, Y)> for Point {
    fn from((x, y): (X, Y)) -> Self {
        Self::new(x, y)
    }
}

impl From<&Point> for Point {
    fn from(point: &Point) -> Self {
        point.clone()
    }
}

impl Add for &Point {
    type Output = Point;

    fn add(self, other: &Point) -> Point {
        Point { x: &self.x + &other.x, y: &self.y + &other.y }
    }
}

impl Sub for &Point {
    type Output = Point;

    fn sub(self, other: &Point) -> Point {
        Point { x: &self.x - &other.x, y: &self.y - &other.y }
    }
}

impl Neg for &Point {
    type Output = Point;

    fn neg(self) -> Point {
        self.map(|value| -value)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "({}, {})", self.x, self.y)
    }
}

/// A rectangle of cells. It holds none if its width or height is below 1.
///
/// ```
/// use lifeleap::{Point, Rect};
///
/// let region: Rect = "-2^3,0,10,5".parse()?;
/// assert_eq!(region, Rect::new(-8, 0, 10, 5));
/// assert!(region.contains(&Point::new(1, 4)));
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The leftmost column.
    pub x: Int,
    /// The top row.
    pub y: Int,
    /// The number of columns.
    pub width: Int,
    /// The number of rows.
    pub height: Int,
}

impl Rect {
    /// The rectangle whose top-left cell is (x, y).
    pub fn new(
        x: impl Into<Int>,
        y: impl Into<Int>,
        width: impl Into<Int>,
        height: impl Into<Int>,
    ) -> Self {
        Self { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
    }

    /// From `corner` up to, but not including, `end`.
    pub(crate) fn between(corner: &Point, end: &Point) -> Self {
        Self::new(&corner.x, &corner.y, &end.x - &corner.x, &end.y - &corner.y)
    }

    /// The top-left cell.
    pub fn corner(&self) -> Point {
        Point::new(&self.x, &self.y)
    }

    /// The point just past the bottom-right cell.
    pub(crate) fn end(&self) -> Point {
        Point::new(&self.x + &self.width, &self.y + &self.height)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.width < 1 || self.height < 1
    }

    /// Whether the cell lies inside.
    pub fn contains(&self, cell: &Point) -> bool {
        self.encloses(&Self::new(&cell.x, &cell.y, 1, 1))
    }

    pub(crate) fn encloses(&self, other: &Self) -> bool {
        let (end, other_end) = (self.end(), other.end());
        self.x <= other.x && self.y <= other.y && other_end.x <= end.x && other_end.y <= end.y
    }

    pub(crate) fn intersection(&self, other: &Self) -> Option<Self> {
        let (end, other_end) = (self.end(), other.end());
        let corner = Point::new((&self.x).max(&other.x), (&self.y).max(&other.y));
        let end = Point::new(end.x.min(other_end.x), end.y.min(other_end.y));
        Some(Self::between(&corner, &end)).filter(|common| !common.is_empty())
    }

    /// The least rectangle that holds both.
    pub(crate) fn hull(&self, other: &Self) -> Self {
        let (end, other_end) = (self.end(), other.end());
        let corner = Point::new((&self.x).min(&other.x), (&self.y).min(&other.y));
        Self::between(&corner, &Point::new(end.x.max(other_end.x), end.y.max(other_end.y)))
    }

    /// With `margin` more cells on every side.
    pub(crate) fn grown(&self, margin: impl Into<Int>) -> Self {
        let margin: Int = margin.into();
        Self::between(&self.corner().map(|at| at - &margin), &self.end().map(|at| at + &margin))
    }
}

/// Reads `X,Y,WIDTH,HEIGHT`.
impl FromStr for Rect {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let invalid = |reason: &str| {
            let problem = format!("{} is not a region: {reason}", quoted(text));
            Error::invalid(problem, "write X,Y,WIDTH,HEIGHT, such as -50,0,100,2^10")
        };
        let [x, y, width, height] = text.split(',').collect::<Vec<&str>>()[..] else {
            return Err(invalid("it needs four numbers"));
        };
        let region =
            Self { x: x.parse()?, y: y.parse()?, width: width.parse()?, height: height.parse()? };
        if region.is_empty() {
            return Err(invalid("its width and height must be at least 1"));
        }
        Ok(region)
    }
}
