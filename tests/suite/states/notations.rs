//! How rules with states are written, and what is said of broken ones.

use lifeleap::{Colour, Rule, State};

use super::rule;

#[test]
fn every_spelling_prints_in_canonical_form() {
    for (written, canonical, states) in [
        ("B2/S345/4", "345/2/4", 4),
        ("s345/b2/4", "345/2/4", 4),
        ("B2/S345/C4:t10", "345/2/4:T10,10", 4),
        ("B2/S345/G4", "345/2/4", 4),
        ("g4b2s345", "345/2/4", 4),
        ("g3b2s34h", "34/2/3H", 3),
        ("12/2/3v", "12/2/3V", 3),
        ("2cekin_3_4", "2-a/3/4", 4),
        ("MAPAAD//w==/3", "MAPAAD//w/3", 3),
        ("345/2/2", "345/2/2", 2),
        ("/2/256", "/2/256", 256),
        ("brians-brain", "/2/3", 3),
        ("b2o/s2m34h", "B2o/S2m34H", 2),
        ("B2-p3omp/S4moH", "B2om3/S4omH", 2),
        ("B3/S23History", "LifeHistory", 7),
        ("b3s23super", "LifeSuper", 26),
        ("B2/S34HHistory:T20,20", "B2/S34HHistory:T20,20", 7),
        ("MAPFgFoF2gXgH5oF4B+gH4A6AHistory", "MAPFgFoF2gXgH5oF4B+gH4A6AHistory", 7),
        ("StateInvestigator", "LifeInvestigator", 21),
        ("jvn-29", "JvN29", 29),
        ("JvN-32", "Nobili32", 32),
        ("modJvN-32", "Hutton32", 32),
        ("wireworld", "WireWorld", 4),
        ("Langton's Ant", "Langtons-Ant", 10),
        ("5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM", 2),
        ("r5,c2,m1,s34..58,b34..45,nm:p3,0", "R5,C0,M1,S34..58,B34..45,NM:P10,10", 2),
        ("g4r5b34t45s34t58", "R5,C4,M1,S34..58,B34..45,NM", 4),
        ("r2b0000c0s00011cz", "R2,C0,S0,3-5,9,B7-8", 2),
        ("R2,C1,S9,4-5,3,B8,7,NM", "R2,C0,S3-5,9,B7-8", 2),
        ("R2,C0,S,B", "R2,C0,S,B", 2),
        ("R2,C3,S2,B3,N@89189AH", "R2,C3,S2,B3,N@89189aH", 3),
    ] {
        let parsed = rule(written);
        assert_eq!((&*parsed.to_string(), parsed.states()), (canonical, states), "{written}");
        assert_eq!(rule(canonical), parsed);
    }
}

#[test]
fn a_broken_rule_is_refused_for_its_reason() {
    for (written, reason) in [
        ("23/3/1", "from 2 to 256"),
        ("23/3/257", "from 2 to 256"),
        ("23/03/4", "cannot have B0"),
        ("/2H/3", "after the number of states"),
        ("29/3/4", "the count 9 is too high"),
        ("B2a/S2H", "takes omp"),
        ("B03/S23Investigator", "B0 only with S8"),
        ("R501,C0,S,B", "from 1 to 500"),
        ("R2,C257,S,B", "C goes up to 256"),
        ("R2,C0,S25,B3", "the count 25 is too high"),
        ("R2,C0,S5-3,B3", "backwards"),
        ("R2,C0,B3,S2", "where `,S` should be"),
        ("R2,C0,M1,S2,4,B3", "one range"),
        ("R2,C0,S2,B3,NQ", "the neighbourhoods are"),
        ("R2,C0,S2,B3,N@123", "takes 6 digits"),
        ("R1,C3,S2,B3,NW111101111,01", "each of its 3 states"),
        ("R51,C0,S2,B3,NG", "up to 50"),
        ("r2b00s00", "takes 6 hex digits"),
    ] {
        let error = written.parse::<Rule>().unwrap_err().to_string();
        assert!(error.contains(reason), "{written}: {error}");
    }
}

#[test]
fn each_family_has_gollys_colours() {
    for (name, state, colour) in [
        ("345/2/4", 2, "ff8000"),
        ("R2,C3,S2,B3", 1, "ffff00"),
        ("LifeHistory", 2, "000080"),
        ("LifeSuper", 25, "ff007f"),
        ("Hutton32", 31, "158989"),
    ] {
        assert_eq!(
            rule(name).state_colour(State::new(state)),
            Some(colour.parse::<Colour>().unwrap())
        );
    }
    assert_eq!(Rule::life().state_colour(State::ALIVE), None);
}
