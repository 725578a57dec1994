//! The nine cells that a rule of range 1 sees, and the names of their places.

/// The states of a 3x3 square, row by row from the top.
pub(crate) type Cells = [u8; 9];

pub(super) const NORTH_WEST: usize = 0;
pub(super) const NORTH: usize = 1;
pub(super) const NORTH_EAST: usize = 2;
pub(super) const WEST: usize = 3;
pub(super) const CENTRE: usize = 4;
pub(super) const EAST: usize = 5;
pub(super) const SOUTH_WEST: usize = 6;
pub(super) const SOUTH: usize = 7;
pub(super) const SOUTH_EAST: usize = 8;

/// A linear map of the plane.
pub(super) type LinearMap<'a> = &'a dyn Fn(i64, i64) -> (i64, i64);

/// A place's bit in the index of a [`Transition`](crate::rule::Transition).
pub(super) fn bit(place: usize) -> usize {
    1 << (8 - place)
}

/// The index of the neighbourhood in which the cells that pass the test are alive.
pub(super) fn index_where(cells: &Cells, is_alive: impl Fn(u8) -> bool) -> usize {
    cells.iter().fold(0, |index, state| index << 1 | usize::from(is_alive(*state)))
}

/// Where a map takes a place, if that is still within the square.
pub(super) fn image_of(place: usize, image: LinearMap<'_>) -> Option<usize> {
    let (x, y) = image(place as i64 % 3 - 1, place as i64 / 3 - 1);
    (x.abs() <= 1 && y.abs() <= 1).then(|| (3 * y + x + 4) as usize)
}
