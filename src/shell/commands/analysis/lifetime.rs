//! The text of `settle` and `growth`.

use super::common::{MAX_ASH_PERIOD, headings, population_range, short_code, unknown_up_to};
use crate::analysis::{Growth, Sample, Settlement, Tally};
use crate::geometry::Int;
use crate::shell::style::{Style, labelled, table};

pub(super) fn describe_settlement(settlement: &Settlement, start: &Int, style: Style) -> String {
    let Settlement { lifespan: Some(lifespan), population: Some(population), census, .. } =
        settlement
    else {
        return match (&settlement.searched_to, settlement.grows) {
            (Some(reached), false) if reached - start > Int::from(MAX_ASH_PERIOD) * 4 => format!(
                "{}\nthat cannot help if ships escape from an object with a period above {MAX_ASH_PERIOD}; try `identify`",
                unknown_up_to(reached, start)
            ),
            (Some(reached), false) => unknown_up_to(reached, start),
            (Some(reached), true) => format!(
                "does not settle (estimated): it still grows at generation {reached}; try `identify`"
            ),
            (None, _) => "never settles: it grows for ever; try `identify`".to_owned(),
        };
    };
    let varying = settlement.population_range.as_ref().filter(|range| range.start() != range.end());
    let varying = varying
        .map_or(String::new(), |range| format!(" (then {})", population_range(range, style)));
    let peak = settlement.peak.as_ref().map_or(
        "left out, as it needs every generation".to_owned(),
        |peak| {
            format!(
                "{} at generation {}",
                style.grouped(&peak.population),
                style.grouped(&peak.generation)
            )
        },
    );
    let objects = match settlement.census_left_out {
        true if settlement.rule_has_no_census => {
            "left out: in this rule a census needs the infinite plane, and no B0".to_owned()
        }
        true => {
            "left out, as they are too large to tell apart or too many to count; try `identify`"
                .to_owned()
        }
        false => census.iter().map(|tally| tally.count).sum::<u64>().to_string(),
    };
    let mut text = labelled(&[
        ("lifespan", style.number(lifespan)),
        ("population", style.number(population) + &varying),
        ("peak", peak),
        ("objects", objects),
    ]);
    let row = |tally: &Tally| {
        [
            tally.count.to_string(),
            short_code(&tally.apgcode),
            tally.name.unwrap_or("").to_owned(),
            headings(tally),
        ]
    };
    if !census.is_empty() {
        text += &format!(
            "\n{}",
            table(["count", "apgcode", "name", "heading"], 1, census.iter().map(row))
        );
    }
    text
}

pub(super) fn describe_growth(growth: &Growth, style: Style) -> String {
    let class = match &growth.samples[..] {
        _ if growth.proved => format!("{} (proved)", growth.class),
        [start, later @ ..] if later.len() < 2 => {
            let reached = &later.last().unwrap_or(start).generation;
            format!("too few samples, so {}", unknown_up_to(reached, &start.generation))
        }
        _ => format!("{} (estimated)", growth.class),
    };
    let exponent = growth.exponent.map(|exponent| ("exponent", format!("{exponent:.2} (fitted)")));
    let lines: Vec<_> = [("class", class)].into_iter().chain(exponent).collect();
    let row = |sample: &Sample| {
        [&sample.generation, &sample.population].map(|number| style.grouped(number))
    };
    let samples = table(["generation", "population"], 2, growth.samples.iter().map(row));
    format!("{}\n{samples}", labelled(&lines))
}
