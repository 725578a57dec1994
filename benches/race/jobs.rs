//! Times the work besides jumping: loading, bounded boards, colour, analysis and pictures.

use std::path::Path;
use std::time::Instant;

use lifeleap::{Point, Universe};

use crate::process::{check_agreement, fastest, measure};
use crate::tables::print_header;
use crate::workload::soup;
use crate::{Race, Result};

const GIANTS: [&str; 6] = [
    "waterbear",
    "centipede",
    "caterpillar",
    "half-baked-knightship",
    "0hd-demonoid-p438852",
    "gemini",
];

pub fn all(race: &Race, scratch: &Path) -> Result<()> {
    print_header(&["job", "lifeleap", race.rival(), "ratio"]);
    let extra = |name: &str| {
        let path = race.extra.as_ref()?.join(format!("{name}.mc.gz"));
        path.exists().then(|| path.display().to_string())
    };
    let against_golly = |name: &str, file: &str, rule: &str, generations: &str, algorithm: &str| {
        let arguments = ["pop", file, "--rule", rule, "--at", generations];
        let mut golly = race.bgolly(["-a", algorithm, "-M", "8000", "-r", rule, "-m", generations]);
        golly.args(["-i", generations.max("1"), file]);
        let [ours, theirs] = fastest(
            race.runs,
            [race.lifeleap(arguments), race.baseline(arguments).unwrap_or(golly)],
        )?;
        check_agreement(name, None, &[&ours, &theirs])?;
        println!("| {name} | {ours} | {theirs} | {} |", theirs.over(&ours));
        Result::Ok(())
    };
    let with_flags = |flags: &[&str], script: &str, name: &str| {
        if race.includes(name) {
            let arguments = [&["-c", script], flags].concat();
            let mut command = race.lifeleap(&arguments);
            command.current_dir(scratch);
            if let Some(mut baseline) = race.baseline(&arguments) {
                baseline.current_dir(scratch);
                let [ours, theirs] = fastest(race.runs, [command, baseline])?;
                println!("| {name} | {ours} | {theirs} | {} |", theirs.over(&ours));
            } else {
                let [ours] = fastest(race.runs, [command])?;
                println!("| {name} | {ours} | | |");
            }
        }
        Result::Ok(())
    };
    let alone = |script: &str, name: &str| with_flags(&[], script, name);

    if race.includes("load") {
        if let Some(file) = extra("caterpillar") {
            against_golly("load the caterpillar", &file, "B3/S23", "0", "HashLife")?;
        }
        for side in ["1620", "5120"] {
            let file = soup(race, side, scratch)?;
            let name =
                format!("load an RLE of {:.0} MB", std::fs::metadata(&file)?.len() as f64 / 1e6);
            against_golly(&name, &file, "B3/S23", "0", "QuickLife")?;
        }
    }
    if race.includes("torus") {
        let (file, rule) = (scratch.join("torus.rle").display().to_string(), "B3/S23:T1024,1024");
        let script = format!("rule {rule}; soup --size 1024x1024 --seed race; save '{file}'");
        measure(&mut race.lifeleap(["-c", &script]))?;
        against_golly("1024×1024 torus, 2,000 generations", &file, rule, "2000", "QuickLife")?;
    }
    alone("load gosper-gun; goto 2^40; pop", "Gosper gun to 2^40")?;
    alone("load glider; goto 2^10000; bbox", "glider to 2^10000")?;
    alone(
        "load r-pentomino; colour on; paint --random; goto 100000",
        "coloured R-pentomino to 100,000",
    )?;
    alone("load lidka; settle", "settle Lidka")?;
    let search = "search --seed race --range 0..10000";
    with_flags(&["--threads", "1"], search, "search 10,000 soups on one thread")?;
    alone(search, "search 10,000 soups")?;
    if race.includes("board") {
        let board = "board 8192x8192 wrap; soup --size 8192x8192 --seed race; step 500";
        with_flags(&["--threads", "1"], board, "8192×8192 board, 500 generations on one thread")?;
        alone(board, "8192×8192 board, 500 generations")?;
    }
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
    let demonoid = race.golly.join("HashLife/demonoid-c512-hashlife-friendly.mc.gz");
    if demonoid.exists() {
        let script = format!("load '{}'; speed --max 2^22", demonoid.display());
        alone(&script, "speed of the c/512 Demonoid")?;
    }
    if let Some(file) = extra("caterpillar").filter(|_| race.includes("frame")) {
        let seconds = slowest_frame(&Universe::load(&file)?)?;
        println!("| slowest 200×50 frame of the caterpillar | {seconds:.4} | | |");
    }
    Ok(())
}

/// Pans over the middle of the pattern at every zoom, from large cells to the whole of it.
fn slowest_frame(universe: &Universe) -> Result<f64> {
    let bounds = universe.pattern().bounds().ok_or("the pattern is empty")?;
    let middle = Point::new(bounds.x + (bounds.width >> 1), bounds.y + (bounds.height >> 1));
    lifeleap::draw_frame(universe, &middle, 13, 200, 50)?;
    let mut slowest: f64 = 0.0;
    for scale in -3..=13 {
        for pan in 0..5 {
            let centre = Point::new(&middle.x + pan * 37, &middle.y + pan * 1009);
            let start = Instant::now();
            lifeleap::draw_frame(universe, &centre, scale, 200, 50)?;
            slowest = slowest.max(start.elapsed().as_secs_f64());
        }
    }
    Ok(slowest)
}
