//! Times the work besides jumping: loading, bounded boards, colour, analysis and pictures.

use std::path::Path;

use crate::process::{bgolly, check_agreement, fastest, lifeleap, measure};
use crate::tables::print_header;
use crate::workload::soup;
use crate::{Race, Result};

const GIANTS: [&str; 4] = ["waterbear", "centipede", "caterpillar", "half-baked-knightship"];

pub fn all(race: &Race, scratch: &Path) -> Result<()> {
    print_header(&["job", "lifeleap", "Golly", "× Golly"]);
    let extra = |name: &str| {
        let path = race.extra.as_ref()?.join(format!("{name}.mc.gz"));
        path.exists().then(|| path.display().to_string())
    };
    let against_golly = |name: &str, file: &str, rule: &str, generations: &str, algorithm: &str| {
        let ours = lifeleap(["pop", file, "--rule", rule, "--at", generations]);
        let mut theirs = bgolly(["-a", algorithm, "-M", "8000", "-r", rule, "-m", generations]);
        theirs.args(["-i", generations.max("1"), file]);
        let [ours, theirs] = fastest(race.runs, [ours, theirs])?;
        check_agreement(name, None, &[&ours, &theirs])?;
        println!("| {name} | {ours} | {theirs} | {:.1} |", theirs.seconds / ours.seconds);
        Result::Ok(())
    };
    let alone = |script: &str, name: &str| {
        if race.includes(name) {
            let mut command = lifeleap(["-c", script]);
            command.current_dir(scratch);
            let [ours] = fastest(race.runs, [command])?;
            println!("| {name} | {ours} | | |");
        }
        Result::Ok(())
    };

    if race.includes("load") {
        if let Some(file) = extra("caterpillar") {
            against_golly("load the caterpillar", &file, "B3/S23", "0", "HashLife")?;
        }
        for side in ["1620", "5120"] {
            let file = soup(side, scratch)?;
            let name =
                format!("load an RLE of {:.0} MB", std::fs::metadata(&file)?.len() as f64 / 1e6);
            against_golly(&name, &file, "B3/S23", "0", "QuickLife")?;
        }
    }
    if race.includes("torus") {
        let (file, rule) = (scratch.join("torus.rle").display().to_string(), "B3/S23:T1024,1024");
        let script = format!("rule {rule}; soup --size 1024x1024 --seed race; save '{file}'");
        measure(&mut lifeleap(["-c", &script]))?;
        against_golly("1024×1024 torus, 2,000 generations", &file, rule, "2000", "QuickLife")?;
    }
    alone("load gosper-gun; goto 2^40; pop", "Gosper gun to 2^40")?;
    alone("load glider; goto 2^10000; bbox", "glider to 2^10000")?;
    alone(
        "load r-pentomino; colour on; paint random; goto 100000",
        "coloured R-pentomino to 100,000",
    )?;
    alone("load lidka; settle", "settle Lidka")?;
    alone("search --seed race --range 0..10000", "search 10,000 soups")?;
    for format in ["png", "svg", "gif"] {
        let script = format!("load gosper-gun; goto 2^40; save gun.{format}");
        alone(&script, &format!("Gosper gun at 2^40 as {}", format.to_uppercase()))?;
    }
    for (name, file) in GIANTS.iter().filter_map(|name| Some((name, extra(name)?))) {
        alone(
            &format!("load '{}'; speed", std::path::absolute(file)?.display()),
            &format!("speed of the {name}"),
        )?;
    }
    Ok(())
}
