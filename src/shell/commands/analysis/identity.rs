//! The text of `speed` and `identify`.

use super::common::{headings, population_range, unknown_up_to};
use crate::analysis::{Analysis, Kind, Statistics};
use crate::geometry::Int;
use crate::rule::Rule;
use crate::shell::style::{Style, labelled};

/// The kind in words, with what makes it less than the whole truth.
fn kind(analysis: &Analysis, start: &Int, style: Style) -> String {
    let noun = match analysis.kind {
        Kind::Unknown if analysis.moves_apart => {
            return "no period: it settles into parts that move apart; `settle` lists them".into();
        }
        Kind::Unknown if analysis.apgcode.is_some() => "linear growth with no single core".into(),
        Kind::Unknown => {
            return unknown_up_to(analysis.searched_to.as_ref().unwrap_or(start), start);
        }
        Kind::StillLife => "still life".into(),
        Kind::Puffer if analysis.is_rake() => "rake".into(),
        other => other.to_string(),
    };
    match (&analysis.searched_to, analysis.starts_at.as_ref().filter(|time| !time.is_zero())) {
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

/// For a script, a spaceship gives its speed and nothing else.
pub(super) fn speed_line(analysis: &Analysis, start: &Int, style: Style) -> String {
    let kind = kind(analysis, start, style);
    let (Some(period), Some(moved)) = (&analysis.period, &analysis.displacement) else {
        return kind;
    };
    let period = style.grouped(period);
    let Some(speed) = analysis.speed() else {
        return format!("stationary ({kind}; period {period})");
    };
    match style {
        Style::Plain if kind == Kind::Spaceship.to_string() => speed,
        _ => format!("{speed} ({kind}; period {period}; moves {moved})"),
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
        ("mod", analysis.modulus.as_ref().map(|modulus| style.number(modulus))),
    ];
    if let (Some(gain), Some(emits)) = (analysis.gain, &analysis.emits) {
        let objects = emits.iter().map(|tally| {
            let way = if tally.headings.is_empty() {
                String::new()
            } else {
                format!(" ({})", headings(tally))
            };
            format!("{} {}{way}", tally.count, tally.name.unwrap_or(&tally.apgcode))
        });
        let objects = objects.collect::<Vec<_>>().join("\n");
        lines.push(("gain", Some(format!("{gain} cells a period"))));
        lines.push(("emits", Some(objects).filter(|objects| !objects.is_empty())));
    }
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
    lines.push(("apgcode", analysis.apgcode.clone()));
    labelled(
        &lines.into_iter().filter_map(|(label, value)| Some((label, value?))).collect::<Vec<_>>(),
    )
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
