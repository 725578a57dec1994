//! The text of `speed` and `identify`.

use super::common::{MAX_ASH_PERIOD, headings, population_range, short_code, unknown_up_to};
use crate::analysis::{Analysis, GrowthClass, Kind, Part, Statistics, Tally, Trend};
use crate::geometry::Int;
use crate::rule::Rule;
use crate::shell::style::{Style, labelled_if_present, table};

/// A longer apgcode is cut on its own line.
const MAX_CODE: usize = 96;

/// More sorts of part than this are only counted.
const MAX_LISTED_PARTS: usize = 30;

/// The kind in words, with what makes it less than the whole truth.
fn kind(analysis: &Analysis, start: &Int, style: Style) -> String {
    let noun = match analysis.kind {
        Kind::Unknown if analysis.moves_apart => {
            "no period: it settles into parts that move apart".into()
        }
        Kind::Unknown if !analysis.parts.is_empty() => {
            "no period: it has parts that move apart".into()
        }
        Kind::Unknown if analysis.apgcode.is_some() => "linear growth with no single core".into(),
        Kind::Unknown if let Some(growth) = growth_without_period(analysis) => {
            format!("no period: {growth}")
        }
        Kind::Unknown => {
            return unknown_up_to(analysis.searched_to.as_ref().unwrap_or(start), start);
        }
        Kind::StillLife => "still life".into(),
        Kind::Puffer if analysis.is_rake() => "rake".into(),
        other => other.to_string(),
    };
    match (&analysis.searched_to, analysis.starts_at.as_ref().filter(|time| !time.is_zero())) {
        _ if analysis.predicted => format!("{noun}, predicted from its tape"),
        (Some(reached), _) => format!("{noun}, estimated at generation {}", style.grouped(reached)),
        (None, Some(time)) => {
            format!(
                "{noun}, after {} generation{}",
                style.grouped(time),
                if *time == 1 { "" } else { "s" }
            )
        }
        (None, None) => noun,
    }
}

/// How it grows, if that is so unlike a gun or an oscillator that a longer search would not help.
fn growth_without_period(analysis: &Analysis) -> Option<String> {
    Some(match (analysis.growth?, analysis.trend) {
        (_, Some(Trend::Explodes)) => "it explodes".to_owned(),
        (_, Some(Trend::Sawtooth)) => "it grows and keeps falling back".to_owned(),
        (GrowthClass::Other, Some(rate)) => format!("it grows as {rate}"),
        (GrowthClass::Other, None) => "it grows irregularly".to_owned(),
        _ => return None,
    })
}

/// How to prove a predicted period.
fn proof(analysis: &Analysis) -> Option<String> {
    let period = analysis.period.as_ref().filter(|_| analysis.predicted)?;
    Some(format!("run `speed --period {period}` on this pattern"))
}

/// The class of growth, unless the kind implies it.
fn growth(analysis: &Analysis) -> Option<String> {
    let class = analysis.growth.filter(|_| analysis.period.is_none() && !analysis.moves_apart)?;
    let trend = analysis.trend.map_or(String::new(), |trend| format!(", {trend}"));
    Some(match class {
        _ if analysis.proved => class.to_string(),
        GrowthClass::Bounded => "bounded so far".to_owned(),
        _ => format!("{class}{trend} (estimated)"),
    })
}

/// One line for each object, such as `2 glider (1 NE, 1 SW)`.
fn objects(tallies: &[Tally]) -> Option<String> {
    let line = |tally: &Tally| {
        let way = if tally.headings.is_empty() {
            String::new()
        } else {
            format!(" ({})", headings(tally))
        };
        format!("{} {}{way}", tally.count, label(tally.name, &tally.apgcode))
    };
    (!tallies.is_empty()).then(|| tallies.iter().map(line).collect::<Vec<_>>().join("\n"))
}

fn label(name: Option<&str>, apgcode: &str) -> String {
    name.map_or_else(|| short_code(apgcode), String::from)
}

fn parts_table(parts: &[Part], style: Style) -> String {
    let row = |part: &Part| {
        [
            part.count.to_string(),
            part.period.as_ref().map(|period| style.grouped(period)).unwrap_or_default(),
            part.kind.to_string().replace('-', " "),
            part.speed.clone().unwrap_or_default(),
            match (part.name, &part.apgcode) {
                (None, None) => "(no code)".to_owned(),
                (name, apgcode) => label(name, apgcode.as_deref().unwrap_or_default()),
            },
        ]
    };
    let (listed, others) = parts.split_at(parts.len().min(MAX_LISTED_PARTS));
    let mut text = table(["count", "period", "kind", "speed", "object"], 2, listed.iter().map(row));
    if !others.is_empty() {
        let count: u64 = others.iter().map(|part| part.count).sum();
        text += &format!("and {count} more, which --json lists\n");
    }
    text
}

/// For a script, a spaceship gives its speed and nothing else.
pub(super) fn speed_line(analysis: &Analysis, start: &Int, style: Style) -> String {
    let kind = kind(analysis, start, style);
    let (Some(period), Some(moved)) = (&analysis.period, &analysis.displacement) else {
        let is_ash = analysis.proved
            && analysis.parts.iter().all(|part| part.period <= Some(MAX_ASH_PERIOD.into()));
        return match (analysis.parts.is_empty(), is_ash) {
            (true, _) => kind,
            (false, true) => format!("{kind}; `settle` lists them"),
            (false, false) => format!("{kind}; `identify` lists them"),
        };
    };
    let period = style.grouped(period);
    let proof = proof(analysis).map_or(String::new(), |proof| format!("; to prove it, {proof}"));
    let Some(speed) = analysis.speed() else {
        return format!("stationary ({kind}; period {period}){proof}");
    };
    match style {
        Style::Plain if kind == Kind::Spaceship.to_string() => speed,
        _ => format!("{speed} ({kind}; period {period}; moves {moved}){proof}"),
    }
}

pub(super) fn summary(analysis: &Analysis, start: &Int, style: Style) -> String {
    let moved = analysis.displacement.as_ref().filter(|_| analysis.speed().is_some());
    let mut lines = vec![
        ("kind", Some(kind(analysis, start, style))),
        ("name", analysis.name.map(String::from)),
        ("period", analysis.period.as_ref().map(|period| style.number(period))),
        ("speed", analysis.speed()),
        ("displacement", moved.map(ToString::to_string)),
        ("to prove it", proof(analysis)),
        ("mod", analysis.modulus.as_ref().map(|modulus| style.number(modulus))),
    ];
    let made = analysis.makes.iter().map(|made| label(made.name, &made.apgcode));
    let emits = match &analysis.emits {
        None => analysis
            .gain
            .map(|_| "left out, as no objects were found that add up to the gain".into()),
        Some(emits) => objects(emits),
    };
    lines.extend([
        ("growth", growth(analysis)),
        ("gain", analysis.gain.map(|gain| format!("{gain} cells a period"))),
        ("emits", emits),
        ("fires", analysis.fires.as_deref().and_then(objects)),
        ("makes", Some(made.collect::<Vec<_>>().join("\n")).filter(|made| !made.is_empty())),
    ]);
    match &analysis.statistics {
        Some(statistics) => lines.extend(measurements(statistics, moved.is_some(), style)),
        None if analysis.starts_at.is_some() => {
            lines.push((
                "statistics",
                Some("left out, as they need every phase; add --statistics".into()),
            ));
        }
        None => {}
    }
    let apgcode = analysis.apgcode.as_ref().map(|apgcode| match apgcode.len() {
        ..=MAX_CODE => apgcode.clone(),
        length => format!("{} ({length} characters; --json has them all)", short_code(apgcode)),
    });
    lines.push(("apgcode", apgcode));
    let text = labelled_if_present(lines);
    if analysis.parts.is_empty() {
        text
    } else {
        format!("{text}\n{}", parts_table(&analysis.parts, style))
    }
}

fn measurements(
    statistics: &Statistics,
    moves: bool,
    style: Style,
) -> [(&'static str, Option<String>); 6] {
    let Statistics {
        heat, population, bounds, rotor, stator, volatility, strict_volatility, ..
    } = statistics;
    let volatility = volatility.zip(*strict_volatility).zip(rotor.zip(*stator)).map(
        |((all, strict), (rotor, stator))| {
            format!("{all:.2} (strict {strict:.2}; rotor {rotor}, stator {stator})")
        },
    );
    let size = bounds.as_ref().map(|bounds| {
        let phases = if moves {
            " in the first phase"
        } else if rotor.is_some() {
            " over all phases"
        } else {
            ""
        };
        format!("{} x {}{phases}", style.grouped(&bounds.width), style.grouped(&bounds.height))
    });
    let range = |range: &Option<[Rule; 2]>| {
        range.as_ref().map(|[least, greatest]| format!("{least} to {greatest}"))
    };
    [
        ("heat", Some(format!("{heat:.2}"))),
        ("volatility", volatility),
        ("population", Some(population_range(population, style))),
        ("bounding box", size),
        ("rules", range(&statistics.totalistic_rules)),
        ("isotropic rules", range(&statistics.isotropic_rules)),
    ]
}
