//! The five board codes that ship as patterns: how they behave, and that they save unchanged.

use crate::program::output;

const STILL_LIFES: &str =
    "00006001200180000C00240C4824605000400003300426288A618C0000000210CA518860000PB3/S23";
const SPACESHIPS: &str =
    "000038009000200440088701121404000800A1C0048001000200281C0048001002200040050TB3/S23";
const GLIDERS: &str =
    "000000C001800000000000001C0008002000000000380010004000000000000000000000000PB3/S23";
const PULSAR: &str =
    "000000000000C180C609549DB715541C70000071C155476DC95483180C18000000000000000Pb3/s23";
const PENTADECATHLON: &str =
    "000000000000000000002000400140010002000400080028002000400000000000000000000PB3/S23";

fn code_at(code: &str, generation: &str) -> String {
    output(&format!("load {code}; goto {generation}; save - --format code"))
}

#[test]
fn codes_save_back_in_upper_case() {
    for code in [STILL_LIFES, SPACESHIPS, GLIDERS, PULSAR, PENTADECATHLON] {
        assert_eq!(code_at(code, "0"), code.to_uppercase());
    }
}

#[test]
fn codes_have_the_known_populations() {
    let populations = [
        (STILL_LIFES, "53\n53"),
        (SPACESHIPS, "42"),
        (GLIDERS, "14\n4"),
        (PULSAR, "72\n48"),
        (PENTADECATHLON, "12\n22"),
    ];
    for (code, expected) in populations {
        let later = if code == SPACESHIPS { "" } else { "; goto 2^40; pop" };
        assert_eq!(output(&format!("load {code}; pop{later}")), expected, "{code}");
    }
}

#[test]
fn the_still_lifes_stay_and_the_spaceships_return_every_40_generations() {
    assert_eq!(code_at(STILL_LIFES, "1"), STILL_LIFES);
    assert_eq!(code_at(SPACESHIPS, "40"), SPACESHIPS);
    assert_eq!(code_at(SPACESHIPS, "40*2^100"), SPACESHIPS);
    for divisor in ["8", "20"] {
        assert_ne!(code_at(SPACESHIPS, divisor), SPACESHIPS);
    }
}

#[test]
fn the_gliders_leave_a_block_from_generation_25() {
    assert_ne!(code_at(GLIDERS, "24"), code_at(GLIDERS, "25"));
    assert_eq!(code_at(GLIDERS, "25"), code_at(GLIDERS, "2^40"));
}
