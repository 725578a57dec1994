//! The replies of `settle` and `growth`.

use std::ops::RangeInclusive;

use super::{census_value, headings, table, unknown_up_to};
use crate::analysis::{Growth, Sample, Settlement, Tally};
use crate::error::Result;
use crate::geometry::Int;
use crate::shell::style::labelled;
use crate::shell::{Reply, Style, Value};
use crate::universe::Universe;

pub(crate) fn settle_reply(universe: &Universe, max: Option<Int>) -> Result<Reply> {
    let settlement = universe.settle(max)?;
    let (range, peak) = (settlement.population_range.as_ref(), settlement.peak.as_ref());
    let reply = Reply::new()
        .field("lifespan", settlement.lifespan.clone())
        .field("population", settlement.population.clone())
        .field("min_population", range.map(|range| range.start()))
        .field("max_population", range.map(|range| range.end()))
        .field("peak", peak.map(|peak| &peak.population))
        .field("peak_at", peak.map(|peak| &peak.generation))
        .field("grows", settlement.grows)
        .field("searched_to", settlement.searched_to.clone())
        .field("proved", settlement.proved)
        .field("census", settlement.lifespan.as_ref().map(|_| census_value(&settlement.census)));
    let start = universe.generation().clone();
    Ok(reply.text(move |style| describe_settlement(&settlement, &start, style)))
}

fn describe_settlement(settlement: &Settlement, start: &Int, style: Style) -> String {
    let Settlement { lifespan: Some(lifespan), population: Some(population), census, .. } =
        settlement
    else {
        return match (&settlement.searched_to, settlement.grows) {
            (Some(reached), false) => unknown_up_to(reached, start),
            (Some(reached), true) => format!(
                "does not settle (estimated): it still grows steadily at generation {reached}; try `identify`"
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
    let mut text = labelled(&[
        ("lifespan", style.number(lifespan)),
        ("population", style.number(population) + &varying),
        ("peak", peak),
        ("objects", census.iter().map(|tally| tally.count).sum::<u64>().to_string()),
    ]);
    let row = |tally: &Tally| {
        [
            tally.count.to_string(),
            tally.apgcode.clone(),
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

/// `5`, or `48..72`.
pub(super) fn population_range(range: &RangeInclusive<Int>, style: Style) -> String {
    let [least, greatest] = [range.start(), range.end()].map(|end| style.grouped(end));
    if least == greatest { least } else { format!("{least}..{greatest}") }
}

pub(crate) fn growth_reply(universe: &Universe, max: Option<Int>) -> Result<Reply> {
    let growth = universe.growth(max)?;
    Ok(growth_fields(&growth).text(move |style| {
        let class =
            format!("{} ({})", growth.class, if growth.proved { "proved" } else { "estimated" });
        let exponent =
            growth.exponent.map(|exponent| ("exponent", format!("{exponent:.2} (fitted)")));
        let lines: Vec<_> = [("class", class)].into_iter().chain(exponent).collect();
        let row = |sample: &Sample| {
            [&sample.generation, &sample.population].map(|number| style.grouped(number))
        };
        format!(
            "{}\n{}",
            labelled(&lines),
            table(["generation", "population"], 2, growth.samples.iter().map(row))
        )
    }))
}

pub(super) fn growth_as_csv(universe: &Universe, max: Option<Int>) -> Result<Reply> {
    let growth = universe.growth(max)?;
    Ok(growth_fields(&growth).stream(move |output, _| {
        writeln!(output, "generation,population")?;
        growth
            .samples
            .iter()
            .try_for_each(|sample| writeln!(output, "{},{}", sample.generation, sample.population))
    }))
}

fn growth_fields(growth: &Growth) -> Reply {
    let sample = |Sample { generation, population }: &Sample| {
        Value::Object(vec![("generation", generation.into()), ("population", population.into())])
    };
    Reply::new()
        .field("class", growth.class.to_string())
        .field("exponent", growth.exponent)
        .field("proved", growth.proved)
        .field("samples", growth.samples.iter().map(sample).collect::<Value>())
}
