//! StreamLife: streams of ships that pass each other are advanced apart.
//!
//! Where two irregular streams pass, each large square holds a piece of both, in a combination that
//! never recurs. The work grows with the product of their lengths. Apart, each only slides, and its
//! squares are used again and again.
//!
//! So the base case sorts each leaf by its *heading* into one of two layers, or neither. A cube that
//! has only ships, in both layers, tries them one at a time, and notes which *lanes* each ever
//! touches. If those never come near each other, the two results laid together are the cube's.
//!
//! Only the lanes decide that, and they are those of every cell in every generation. A heading is
//! just a guess at a useful split: any split gives the same cells.
//!
//! `heading` learns the headings from the rule, `lanes` has sets of lanes, and `passing` is the part
//! of the solver that uses them.

mod heading;
mod lanes;
mod passing;

pub(in crate::hashlife) use heading::Streams;
pub(super) use heading::{CubeSample, survey};
