//! A hash of a pattern's shape that does not depend on where it lies.
//!
//! It is the sum of a^x * b^y over the live cells, modulo a prime. Moving a square multiplies its
//! sum by a constant, so a node's sum follows from its children's, however the tree is aligned.

use std::iter::successors;
use std::sync::LazyLock;

use super::LEAF_LEVEL;
use super::measure::fold;
use super::tree::Tree;
use crate::geometry::Int;
use crate::kernel::Leaf;

/// A safe prime, so that a^x repeats only after about 2^62 columns, at no round distance.
const PRIME: u64 = (1 << 63) - 4569;
const BASES: [u64; 2] = [0x1319_8a2e_0370_7344, 0x452_821e_638d_0137];

fn multiply(left: u64, right: u64) -> u64 {
    (u128::from(left) * u128::from(right) % u128::from(PRIME)) as u64
}

/// base^1, base^2, base^4 and so on.
fn squares(base: u64) -> impl Iterator<Item = u64> {
    successors(Some(base), |power| Some(multiply(*power, *power)))
}

fn power(base: u64, exponent: &Int) -> u64 {
    let factors = squares(base).zip(0..exponent.bits()).filter(|(_, bit)| exponent.bit(*bit));
    factors.fold(1, |product, (factor, _)| multiply(product, factor))
}

/// a^x * b^y for each cell of a leaf.
static CELL_TERMS: LazyLock<[[u64; 32]; 32]> = LazyLock::new(|| {
    let [columns, rows] =
        BASES.map(|base| std::array::from_fn::<u64, 32, _>(|at| power(base, &at.into())));
    rows.map(|row| columns.map(|column| multiply(row, column)))
});

fn leaf_sum(leaf: &Leaf) -> u64 {
    let mut sum: u128 = 0;
    for (mut row, terms) in leaf.0.into_iter().zip(&*CELL_TERMS) {
        while row != 0 {
            sum += u128::from(terms[row.trailing_zeros() as usize]);
            row &= row - 1;
        }
    }
    (sum % u128::from(PRIME)) as u64
}

impl Tree {
    /// Equal for trees that are translations of each other, and almost surely for no others.
    pub(crate) fn fingerprint(&self) -> u64 {
        let Some(extent) = self.extent() else { return 0 };
        let strides: Vec<(u64, u64)> =
            squares(BASES[0]).zip(squares(BASES[1])).take(self.level as usize).collect();
        let node_sum = |level: u32, [nw, ne, sw, se]: [u64; 4]| {
            debug_assert!(level > LEAF_LEVEL);
            let (across, down) = strides[level as usize - 1];
            let join = |near: u64, far: u64, stride: u64| (near + multiply(far, stride)) % PRIME;
            Ok(join(join(nw, ne, across), join(sw, se, across), down))
        };
        let sum = self.measure(
            |arena| &arena.fingerprints,
            |arena, known| {
                let root = (self.square(arena).id, self.level);
                fold(arena, root, known, |leaf| leaf_sum(arena.leaf(leaf)), node_sum)
            },
        );
        // Move the bounding box's corner to the origin, dividing by Fermat's little theorem.
        let at_corner = multiply(power(BASES[0], &extent.x), power(BASES[1], &extent.y));
        multiply(sum, power(at_corner, &Int::from(PRIME - 2)))
    }
}
