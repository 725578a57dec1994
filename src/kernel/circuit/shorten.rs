//! Shortens a circuit. So far a draft is left as it is.

use super::Circuit;

pub(super) fn shorten(circuit: Circuit) -> Circuit {
    circuit
}
