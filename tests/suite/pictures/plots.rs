//! `plot`.

use super::decode::attribute;
use super::{generations, listed};
use crate::program::{Folder, failure, json, output};

fn samples(commands: &str) -> Vec<(u128, u128)> {
    let csv = output(&format!("{commands} --format csv"));
    let rows = csv.strip_prefix("generation,population\n").expect(&csv).lines();
    rows.map(|row| row.split_once(',').unwrap())
        .map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap()))
        .collect()
}

#[test]
fn samples_are_the_true_populations() {
    let start = listed(&output("load r-pentomino; cells"));
    let truth: Vec<u128> = generations(start).take(151).map(|cells| cells.len() as u128).collect();
    for (flags, first, count) in [
        ("", 0, 151..152),
        ("--from 50 --samples 10", 50, 6..12),
        ("--log-x --samples 20", 0, 12..22),
    ] {
        let samples = samples(&format!("load r-pentomino; plot --to 150 {flags}"));
        assert!(count.contains(&samples.len()), "{flags}: {samples:?}");
        assert_eq!((samples[0].0, samples[samples.len() - 1].0), (first, 150));
        assert!(samples.is_sorted_by(|earlier, later| earlier.0 < later.0));
        assert!(
            samples
                .iter()
                .all(|(generation, population)| truth[*generation as usize] == *population)
        );
    }
}

#[test]
fn a_logarithmic_plot_has_samples_in_every_octave() {
    let samples = samples("plot gosper-gun --to 2^40 --log");
    assert_eq!(samples.last(), Some(&(1 << 40, 183251938004)));
    assert!((0..40).all(|octave| samples.iter().any(|(generation, _)| generation >> octave == 1)));
}

#[test]
fn a_plot_leaves_the_universe_alone_and_gives_its_samples_as_json() {
    assert_eq!(json("load acorn; plot; info")["generation"], "0");
    let expected = serde_json::json!([{"generation": "0", "population": "5"}, {"generation": "1", "population": "6"}]);
    assert_eq!(json("plot r-pentomino --to 1")["samples"], expected);
}

#[test]
fn axes_have_exact_labels_at_any_size() {
    for (commands, labels) in [
        ("plot gosper-gun --to 2^40", &["1e11 ┤", "  0 ┤", "1e12"][..]),
        ("plot gosper-gun --to 2^40 --log", &["10^12 ┤", "2^20", "2^40"]),
        ("plot gosper-gun --to 2^2000 --log --samples 9", &["10^600 ┤", "2^1000"]),
        ("plot pulsar --from 2^100 --to 2^100+50", &["80 ┤", "+0", "+50"]),
        ("plot --log", &["┤", "256"]),
    ] {
        let plot = output(commands);
        assert!(labels.iter().all(|label| plot.contains(label)), "{plot}");
        assert!(plot.lines().all(|line| line.chars().count() <= 80), "{plot}");
    }
}

#[test]
fn an_svg_curve_rises_and_falls_with_the_population() {
    let folder = Folder::new();
    folder.output("plot pulsar --to 3 --output a.svg");
    let svg = folder.read("a.svg");
    let curve = svg.lines().rfind(|line| line.starts_with("<polyline")).unwrap();
    let heights: Vec<f64> = attribute(curve, "points")
        .split_whitespace()
        .map(|point| point.split_once(',').unwrap().1.parse().unwrap())
        .collect();
    let populations: Vec<f64> =
        samples("plot pulsar --to 3").iter().map(|(_, population)| *population as f64).collect();
    let slope = |to: usize| (heights[to] - heights[0]) / (populations[to] - populations[0]);
    assert!(heights.len() == 4 && heights[3] == heights[0]);
    assert!(slope(1) < 0.0 && (slope(1) / slope(2) - 1.0).abs() < 0.02, "{heights:?}");
    assert!(svg.starts_with(r#"<svg width="900" height="500""#));
}

#[test]
fn bad_plots_are_refused() {
    assert!(failure("step 10; plot --to 5").contains("later --to"));
    assert!(failure("plot --to 2^40 --samples 10^9").contains("past the limit"));
    assert!(failure("plot --output a.png").contains(".svg or .csv"));
}
