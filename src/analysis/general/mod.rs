//! Analysis in any rule that is not a basic one: with more states, or a longer range.
//!
//! It knows two fates, and proves both: a pattern recurs, or it becomes `ash` whose parts never meet.
//! Growth is only estimated from samples. History and Super never come here unless they have walls,
//! since their live cells follow a basic rule.

mod answers;
mod ash;
mod objects;
mod orbit;
mod search;
mod shape;
mod soups;
mod survey;

pub(super) use answers::{growth, identify, settle};
pub(super) use objects::{PlacedOrbit, parts_of_ash, periodic_objects};
pub(super) use orbit::ShapeOrbit;
pub(super) use shape::Shape;
pub(super) use soups::{SoupEnding, SoupRunner};
