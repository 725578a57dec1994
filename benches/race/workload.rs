//! The patterns to race on: from Golly's collection, from a folder, generated, or given.

use std::path::Path;
use std::process::Command;

use clap::ValueEnum;
use lifeleap::{Int, Universe};

use crate::process::measure;
use crate::{Race, Result};

#[derive(Clone, Copy, ValueEnum)]
pub enum Set {
    /// A pattern of each kind, in Life and in other rules
    Standard,
    /// More of Golly's collection, to check that a gain is general
    Other,
    /// Giants made of streams of gliders
    Streams,
    /// Rules with more states or a longer range
    States,
}

impl Set {
    fn table(self) -> &'static str {
        match self {
            Self::Standard => include_str!("workloads.tsv"),
            Self::Other => include_str!("other.tsv"),
            Self::Streams => include_str!("streams.tsv"),
            Self::States => include_str!("states.tsv"),
        }
    }
}

#[derive(Clone)]
pub struct Workload {
    pub name: String,
    pub file: String,
    pub rule: String,
    pub generations: Int,
    pub population: Option<String>,
    /// The faster of Golly's algorithms for this row.
    pub algorithm: String,
}

impl Workload {
    pub fn is_life(&self) -> bool {
        self.rule == "B3/S23"
    }

    /// lifeleap's arguments for a jump.
    pub fn jump(&self, generations: &Int, flags: &[&str]) -> Vec<String> {
        let generations = generations.to_string();
        let jump = ["pop", &self.file, "--rule", &self.rule, "--at", &generations];
        let keeps_marks = self.rule.ends_with("History").then_some(&"--states");
        jump.iter().chain(keeps_marks).chain(flags).map(|word| (*word).to_owned()).collect()
    }

    pub fn bgolly(&self, race: &Race, algorithm: &str, megabytes: u32) -> Command {
        let (generations, megabytes) = (self.generations.to_string(), megabytes.to_string());
        let mut command = race.bgolly(["-a", algorithm, "-M", &megabytes, "-r", &self.rule]);
        command.arg("-s").arg(race.golly.with_file_name("Rules").join(""));
        command.args(["-i", &generations, "-m", &generations, &self.file]);
        command
    }
}

pub fn gather(race: &Race, scratch: &Path) -> Result<Vec<Workload>> {
    let mut workloads: Vec<Workload> = match race.files.is_empty() {
        true => listed(race, scratch)?,
        false => race.files.iter().map(|text| given(text)).collect::<Result<_>>()?,
    };
    for Workload { name, file, .. } in workloads.iter_mut().filter(|_| race.mirror) {
        let mirrored = scratch.join(format!("{name}-mirrored.mc")).display().to_string();
        let script = format!("load '{file}'; transform flip-x; save '{mirrored}'");
        measure(&mut race.lifeleap(["-c", &script]))?;
        *file = mirrored;
    }
    Ok(workloads)
}

fn listed(race: &Race, scratch: &Path) -> Result<Vec<Workload>> {
    let mut workloads: Vec<Workload> = Vec::new();
    for row in race.set.table().lines().skip(1) {
        let fields: [&str; 6] = row.split('\t').collect::<Vec<&str>>()[..].try_into()?;
        let [name, source, rule, generations, population, algorithm] = fields;
        if !race.includes(name) {
            continue;
        }
        let (place, file) = source.split_once(':').ok_or("a workload's file lacks its place")?;
        let folder = if place == "golly" { Some(&race.golly) } else { race.extra.as_ref() };
        let found = folder.map(|folder| folder.join(file)).filter(|path| path.exists());
        let soup_side = file.strip_prefix("soup").and_then(|rest| rest.split('.').next());
        let (file, population) = match (found, soup_side) {
            (Some(path), _) => (
                path.display().to_string(),
                (!population.is_empty()).then(|| population.to_owned()),
            ),
            (None, Some(side)) => (soup(race, side, scratch)?, None),
            (None, None) => {
                eprintln!("skipping {name}: {file} was not found; see --golly and --extra");
                continue;
            }
        };
        let [name, rule, algorithm] = [name, rule, algorithm].map(str::to_owned);
        workloads.push(Workload {
            name,
            file,
            rule,
            generations: generations.parse()?,
            population,
            algorithm,
        });
    }
    Ok(workloads)
}

fn given(text: &str) -> Result<Workload> {
    let (file, generations) = text.rsplit_once('@').ok_or("write each file as FILE@GENERATIONS")?;
    let name = Path::new(file).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let (rule, algorithm) = (Universe::load(file)?.rule().to_string(), "HashLife".to_owned());
    let file = file.to_owned();
    Ok(Workload {
        name,
        file,
        rule,
        generations: generations.parse()?,
        population: None,
        algorithm,
    })
}

/// Saves a random square, and gives its path.
pub fn soup(race: &Race, side: &str, scratch: &Path) -> Result<String> {
    let file = scratch.join(format!("soup{side}.rle")).display().to_string();
    let script = format!("soup --size {side}x{side} --seed race; save '{file}'");
    measure(&mut race.lifeleap(["-c", &script]))?;
    Ok(file)
}
