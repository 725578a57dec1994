//! The races on the workloads, each printed as a Markdown table. Times are `seconds (megabytes)`.

use std::path::Path;

use lifeleap::{Int, Universe};

use crate::process::{bgolly, check_agreement, fastest, lifeleap, measure};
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

pub fn jumps(race: &Race, workloads: &[Workload]) -> Result<()> {
    let ratios =
        ["1 thread × Golly", "all threads × Golly", "gain from threads", "memory ÷ HashLife's"];
    print_header(&[["workload", "Golly", "1 thread", "all threads"], ratios].concat());
    let cells = |[one, all, gain, memory]: [f64; 4]| {
        format!("{one:.1} | {all:.1} | {gain:.2} | {memory:.2}")
    };
    for (group, is_life) in [("Life", true), ("other rules", false)] {
        let mut rows: Vec<[f64; 4]> = Vec::new();
        for workload in workloads.iter().filter(|workload| workload.is_life() == is_life) {
            let Workload { name, generations, population, algorithm, .. } = workload;
            let [golly, one, all] = fastest(
                race.runs,
                [
                    workload.bgolly(algorithm, AMPLE_MEGABYTES),
                    workload.lifeleap(generations, &ONE_THREAD),
                    workload.lifeleap(generations, &[]),
                ],
            )?;
            check_agreement(name, population.as_deref(), &[&golly, &one, &all])?;
            let (mark, hashlife_megabytes) = match algorithm.as_str() {
                "HashLife" => ("", golly.megabytes),
                _ => (
                    " QuickLife",
                    measure(&mut workload.bgolly("HashLife", AMPLE_MEGABYTES))?.megabytes,
                ),
            };
            let speed = [golly.seconds / one.seconds, golly.seconds / all.seconds];
            let row =
                [speed[0], speed[1], one.seconds / all.seconds, all.megabytes / hashlife_megabytes];
            println!("| {name} | {golly}{mark} | {one} | {all} | {} |", cells(row));
            rows.push(row);
        }
        if !rows.is_empty() {
            let means =
                std::array::from_fn(|column| geometric_mean(rows.iter().map(|row| row[column])));
            println!("| **{group}, geometric mean** | | | | {} |", cells(means));
        }
    }
    Ok(())
}

pub fn awkward(race: &Race, workloads: &[Workload]) -> Result<()> {
    print_header(&["workload", "generations", "power of ten", "power of two", "ratio"]);
    for workload in workloads.iter().filter(|workload| workload.is_life()) {
        let digits = workload.generations.to_string().len() - 1;
        let ten: Int = format!("10^{digits}").parse()?;
        let bits = (0..).find(|bits| Int::ONE << *bits >= ten).unwrap_or_default();
        let commands =
            [ten, Int::ONE << bits].map(|generations| workload.lifeleap(&generations, &[]));
        let [ten, two] = fastest(race.runs, commands)?;
        let ratio = ten.seconds / two.seconds;
        println!("| {} | 10^{digits}, 2^{bits} | {ten} | {two} | {ratio:.2} |", workload.name);
    }
    Ok(())
}

pub fn steps(race: &Race, workloads: &[Workload], scratch: &Path) -> Result<()> {
    print_header(&["workload", "steps", "Golly's HashLife", "lifeleap", "× Golly"]);
    let [script, saved] =
        ["steps.leap", "steps.mc"].map(|name| scratch.join(name).display().to_string());
    for Workload { name, file, rule, .. } in workloads.iter().filter(|workload| workload.is_life())
    {
        // Fewer steps for the patterns on which Golly would take minutes.
        let is_large = Universe::load(file)?.pattern().population() > 100_000;
        for (step, count) in if is_large { [(1, 20), (1000, 2)] } else { [(1, 3000), (1000, 20)] } {
            let steps = format!("step {step}\n").repeat(count);
            std::fs::write(&script, format!("load '{file}' --rule {rule}\n{steps}pop\n"))?;
            let (increment, end) = (step.to_string(), (step * count).to_string());
            let golly = |flags: &[&str]| {
                let mut command = bgolly(["-a", "HashLife", "-M", "8000", "-r", rule, "-q", "-q"]);
                command.args(["-i", &increment, "-m", &end]).args(flags).arg(file);
                command
            };
            let [theirs, ours] = fastest(race.runs, [golly(&[]), lifeleap(["run", &script])])?;
            // Golly is timed without counting at every step, so its population takes another run.
            if theirs.output.is_some() && measure(&mut golly(&["-o", &saved]))?.output.is_some() {
                check_agreement(name, None, &[&ours, &measure(&mut lifeleap(["pop", &saved]))?])?;
            }
            println!("| {name} | {count} × {step} | {theirs} | {ours} | {} |", theirs.over(&ours));
        }
    }
    Ok(())
}

pub fn pressure(race: &Race, workloads: &[Workload]) -> Result<()> {
    print_header(&[
        "workload",
        "unlimited",
        "limit, MB",
        "Golly's HashLife",
        "lifeleap",
        "× Golly",
    ]);
    for workload in workloads.iter().filter(|workload| workload.is_life()) {
        let Workload { name, generations, population, .. } = workload;
        let free = measure(&mut workload.lifeleap(generations, &[]))?;
        // bgolly raises any lower limit to 10 MB.
        let limit = (free.megabytes as u32 / 4).max(10);
        let limited = workload.lifeleap(generations, &["--memory", &format!("{limit}M")]);
        let [golly, ours] = fastest(race.runs, [workload.bgolly("HashLife", limit), limited])?;
        check_agreement(name, population.as_deref(), &[&golly, &ours, &free])?;
        println!("| {name} | {free} | {limit} | {golly} | {ours} | {} |", golly.over(&ours));
    }
    Ok(())
}
