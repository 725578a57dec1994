//! The races on the workloads, each printed as a Markdown table. Times are `seconds (megabytes)`.
//!
//! The rival is Golly, or the baseline if there is one. A ratio is its time over ours.

use std::path::Path;
use std::process::Command;

use lifeleap::{Int, Universe};

use crate::process::{Measured, check_agreement, fastest, measure};
use crate::workload::Workload;
use crate::{Race, Result};

const AMPLE_MEGABYTES: u32 = 8000;
const ONE_THREAD: [&str; 2] = ["--threads", "1"];

pub fn print_header(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

fn geometric_mean(ratios: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = ratios.len() as f64;
    (ratios.map(f64::ln).sum::<f64>() / count).exp()
}

/// The fastest runs of the rival and of lifeleap with these arguments. Golly's command is its own.
fn duel(race: &Race, arguments: &[String], golly: Command) -> Result<[Measured; 2]> {
    let rival = race.baseline(arguments).unwrap_or(golly);
    fastest(race.runs, [rival, race.lifeleap(arguments)])
}

pub fn jumps(race: &Race, workloads: &[Workload]) -> Result<()> {
    let times = ["workload", race.rival(), "1 thread", "all threads"];
    print_header(&[&times[..], &["ratio, 1 thread", "ratio, all", "our memory ÷ theirs"]].concat());
    for (group, is_life) in [("Life", true), ("other rules", false)] {
        let mut rows: Vec<[f64; 3]> = Vec::new();
        for workload in workloads.iter().filter(|workload| workload.is_life() == is_life) {
            rows.push(jump(race, workload)?);
        }
        if !rows.is_empty() {
            let mean = |column: usize| geometric_mean(rows.iter().map(|row| row[column]));
            let [one, all, memory] = [0, 1, 2].map(mean);
            println!("| **{group}, geometric mean** | | | | {one:.2} | {all:.2} | {memory:.2} |");
        }
    }
    Ok(())
}

/// Prints one row, and gives its ratios.
fn jump(race: &Race, workload: &Workload) -> Result<[f64; 3]> {
    let Workload { name, generations, population, algorithm, .. } = workload;
    let [alone, together] = [&ONE_THREAD[..], &[]].map(|flags| workload.jump(generations, flags));
    let golly = |algorithm: &str| workload.bgolly(race, algorithm, AMPLE_MEGABYTES);
    let [theirs, one] = duel(race, &alone, golly(algorithm))?;
    let (theirs_on_all, all, mark, megabytes);
    if race.baseline.is_some() {
        [theirs_on_all, all] = duel(race, &together, golly(algorithm))?;
        (mark, megabytes) =
            (format!(", {:.3} on all", theirs_on_all.seconds), theirs_on_all.megabytes);
    } else {
        [all] = fastest(race.runs, [race.lifeleap(&together)])?;
        theirs_on_all = theirs.clone();
        // With two states, memory is always compared with Golly's HashLife.
        (mark, megabytes) = match algorithm.as_str() {
            "QuickLife" => (" QuickLife".to_owned(), measure(&mut golly("HashLife"))?.megabytes),
            _ => (String::new(), theirs.megabytes),
        };
    }
    check_agreement(name, population.as_deref(), &[&theirs, &one, &all])?;
    let (ratios, memory) =
        ([theirs.over(&one), theirs_on_all.over(&all)], all.megabytes / megabytes);
    println!("| {name} | {theirs}{mark} | {one} | {all} | {} | {memory:.2} |", ratios.join(" | "));
    Ok([theirs.seconds / one.seconds, theirs_on_all.seconds / all.seconds, memory])
}

pub fn awkward(race: &Race, workloads: &[Workload]) -> Result<()> {
    print_header(&["workload", "generations", race.rival(), "lifeleap", "ratio"]);
    for workload in workloads.iter().filter(|workload| workload.is_life()) {
        let digits = workload.generations.to_string().len() - 1;
        let generations: Int = format!("10^{digits}").parse()?;
        let workload = Workload { generations, ..workload.clone() };
        let golly = workload.bgolly(race, &workload.algorithm, AMPLE_MEGABYTES);
        let [theirs, ours] = duel(race, &workload.jump(&workload.generations, &[]), golly)?;
        let name = &workload.name;
        check_agreement(name, None, &[&theirs, &ours])?;
        println!("| {name} | 10^{digits} | {theirs} | {ours} | {} |", theirs.over(&ours));
    }
    Ok(())
}

pub fn steps(race: &Race, workloads: &[Workload], scratch: &Path) -> Result<()> {
    print_header(&["workload", "steps", race.rival(), "lifeleap", "ratio"]);
    let [script, saved] =
        ["steps.leap", "steps.mc"].map(|name| scratch.join(name).display().to_string());
    // For each step, how many for a small pattern and for one on which Golly would take minutes.
    for (step, [many, few]) in [(1, [3000, 20]), (1000, [20, 2])] {
        let mut ratios: Vec<f64> = Vec::new();
        for Workload { name, file, rule, .. } in workloads.iter().filter(|row| row.is_life()) {
            let count =
                if Universe::load(file)?.pattern().population() > 100_000 { few } else { many };
            let steps = format!("step {step}\n").repeat(count);
            std::fs::write(&script, format!("load '{file}' --rule {rule}\n{steps}pop\n"))?;
            let (increment, end) = (step.to_string(), (step * count).to_string());
            let golly = |flags: &[&str]| {
                let mut command = race.bgolly(["-a", "HashLife", "-M", "8000", "-r", rule]);
                command.args(["-q", "-q", "-i", &increment, "-m", &end]).args(flags).arg(file);
                command
            };
            let [theirs, ours] = duel(race, &["run".to_owned(), script.clone()], golly(&[]))?;
            if race.baseline.is_some() {
                check_agreement(name, None, &[&ours, &theirs])?;
            } else if theirs.output.is_some()
                && measure(&mut golly(&["-o", &saved]))?.output.is_some()
            {
                // Golly is timed without counting at every step, so its population takes another run.
                check_agreement(
                    name,
                    None,
                    &[&ours, &measure(&mut race.lifeleap(["pop", &saved]))?],
                )?;
            }
            println!("| {name} | {count} × {step} | {theirs} | {ours} | {} |", theirs.over(&ours));
            ratios.push(theirs.seconds / ours.seconds);
        }
        println!(
            "| **geometric mean** | of {step} | | | {:.2} |",
            geometric_mean(ratios.into_iter())
        );
    }
    Ok(())
}

pub fn pressure(race: &Race, workloads: &[Workload]) -> Result<()> {
    print_header(&["workload", "unlimited", "limit, MB", race.rival(), "lifeleap", "ratio"]);
    for workload in workloads.iter().filter(|workload| workload.is_life()) {
        let Workload { name, generations, population, .. } = workload;
        let free = measure(&mut race.lifeleap(workload.jump(generations, &[])))?;
        // bgolly raises any lower limit to 10 MB.
        let limit = (free.megabytes as u32 / 4).max(10);
        let limited = workload.jump(generations, &["--memory", &format!("{limit}M")]);
        let [theirs, ours] = duel(race, &limited, workload.bgolly(race, "HashLife", limit))?;
        check_agreement(name, population.as_deref(), &[&theirs, &ours, &free])?;
        println!("| {name} | {free} | {limit} | {theirs} | {ours} | {} |", theirs.over(&ours));
    }
    Ok(())
}
