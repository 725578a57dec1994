//! Commands for building patterns.

use clap::Arg;

use super::adapter::{Command, fields};
use super::analysis::short_code;
use crate::analysis::{Course, Inventory, Response, Signal};
use crate::geometry::{Int, Rect, cell_count};
use crate::operations::{
    AdvanceUntil, Circuit, Diff, Differences, Envelope, Objects, Operation, Replace, Rewind, Rules,
};
use crate::phrase::printable;
use crate::shell::style::{Style, labelled, labelled_if_present, table};

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::query::<Objects>(|inventory, _, style| list_objects(inventory, style)).examples(
            &["objects", "objects --region 0,0,100,100", "objects r-pentomino --at 1103"],
        ),
        Command::query::<Circuit>(|response, _, style| describe_response(response, style))
            .examples(&[
                "circuit snark",
                "circuit f116",
                "circuit --input pi-heptomino --output herschel",
            ]),
        until().examples(&[
            "until --above 10^8",
            "until --below 1 --max 10^6",
            "until --changes 1000,1000,10,10",
            "until --finds lwss",
        ]),
        Command::edit::<Rewind>()
            .examples(&["rewind 100", "rewind 3 --region 40,40,5,5  # delay one glider"]),
        Command::edit::<Replace>()
            .examples(&["replace boat tub", "replace @old @new --region 0,0,100,100"]),
        Command::query::<Diff>(|found, _, style| describe_differences(found, style))
            .examples(&["diff @before", "diff old.rle new.rle"]),
        envelope().examples(&["envelope 100", "envelope 1103 r-pentomino --store reach"]),
        Command::of(|shell, query: Rules, _| {
            let rules = query.run(shell.universe())?;
            Ok(fields::<Rules>(&rules).stream(move |output, _| {
                rules.iter().try_for_each(|rule| writeln!(output, "{rule}"))
            }))
        })
        .examples(&[
            "rules B3/S23 B3678/S0235678",
            "rules B3/S23 B3678/S0235678 --isotropic --sample 5",
        ]),
    ]
}

fn until() -> Command {
    Command::of(|shell, edit: AdvanceUntil, _| {
        let arrival = edit.run(shell.universe())?;
        let reply = fields::<AdvanceUntil>(&arrival).without("pattern");
        let reached = arrival.universe.map(|universe| {
            let generation = universe.generation().clone();
            shell.set_universe(universe);
            generation
        });
        Ok(reply.text(move |style| match (&reached, &arrival.searched_to, style) {
            (Some(generation), _, Style::Plain) => generation.to_string(),
            (Some(generation), ..) => format!("generation {}", style.number(generation)),
            (None, Some(last), _) => format!("not up to generation {}", style.number(last)),
            (None, None, _) => "never".to_owned(),
        }))
    })
}

fn envelope() -> Command {
    const STORE: &str = "store";
    let store = Arg::new(STORE).long(STORE).value_name("NAME").help("Remember the cells as @NAME");
    Command::of(|shell, query: Envelope, matches| {
        let footprint = query.run(shell.universe())?;
        if let Some(name) = matches.get_one::<String>(STORE) {
            shell.remember(name, footprint.universe.clone())?;
        }
        Ok(fields::<Envelope>(&footprint).without("pattern").text(move |style| {
            let cells = footprint.universe.pattern();
            labelled(&[
                ("population", style.number(&cells.population())),
                ("bounds", cells.bounds().as_ref().map_or("empty".to_owned(), region)),
            ])
        }))
    })
    .with(|syntax| syntax.arg(store))
}

/// As `--region` takes it.
fn region(Rect { x, y, width, height }: &Rect) -> String {
    format!("{x},{y},{width},{height}")
}

fn list_objects(Inventory { objects, rest }: &Inventory, style: Style) -> String {
    let rows = objects.iter().map(|object| {
        let Rect { x, y, width, height } = &object.bounds;
        let course = object.course.as_ref();
        let of_course = |field: fn(&Course) -> String| course.map(field).unwrap_or_default();
        [
            x.to_string(),
            y.to_string(),
            format!("{width}x{height}"),
            object.period.to_string(),
            object.name.map_or_else(|| short_code(&object.apgcode), String::from),
            of_course(|course| course.heading.to_owned()),
            of_course(|course| course.lane.to_string()),
            of_course(|course| course.timing.to_string()),
        ]
    });
    let heading = ["x", "y", "size", "period", "object", "heading", "lane", "timing"];
    let listed =
        if objects.is_empty() { "no objects\n".to_owned() } else { table(heading, 4, rows) };
    match rest {
        _ if rest.is_zero() => listed,
        _ if *rest == 1 => format!("{listed}and 1 active cell"),
        _ => format!("{listed}and {} active cells", style.grouped(rest)),
    }
}

fn describe_response(response: &Response, style: Style) -> String {
    let each =
        |signals: &[Signal]| signals.iter().map(describe_signal).collect::<Vec<_>>().join("\n");
    let numbers = |all: &[Int]| all.iter().map(Int::to_string).collect::<Vec<_>>().join(", ");
    let Response { inputs, outputs, period, repeat_time, overclock, .. } = response;
    let lines = [
        ("input", Some(each(inputs))),
        ("output", Some(if outputs.is_empty() { "nothing".to_owned() } else { each(outputs) })),
        ("delay", outputs.first().map(|output| style.grouped(&output.delay))),
        ("period", (*period > 1).then(|| style.grouped(period))),
        (
            "repeat time",
            Some(repeat_time.as_ref().map_or("none".to_owned(), |gap| style.grouped(gap))),
        ),
        ("overclock", (!overclock.is_empty()).then(|| numbers(overclock))),
    ];
    labelled_if_present(lines)
}

/// `glider at (3, 4) after 20, heading NE in lane 7, timing 40`
fn describe_signal(signal: &Signal) -> String {
    let name = (signal.name.as_deref().map(|name| printable(name).into_owned()))
        .or_else(|| signal.apgcode.as_deref().map(short_code));
    let mut text =
        format!("{} at {}", name.as_deref().unwrap_or("pattern"), signal.bounds.corner());
    text.extend((signal.delay > 0).then(|| format!(" after {}", signal.delay)));
    text.extend(signal.transform.map(|transform| format!(", {transform}")));
    text.extend(signal.course.as_ref().map(|Course { heading, lane, timing }| {
        format!(", heading {heading} in lane {lane}, timing {timing}")
    }));
    text
}

fn describe_differences(found: &Differences, style: Style) -> String {
    let Some(bounds) = &found.bounds else { return "no differences".to_owned() };
    let verb = if found.differences == 1 { "differs" } else { "differ" };
    let [added, removed] = [&found.added, &found.removed].map(|count| style.grouped(count));
    let cells = match style {
        Style::Plain if found.differences > 1 => format!("{} cells", found.differences),
        _ => cell_count(&found.differences),
    };
    let mut text =
        format!("{cells} {verb} in {}: {added} added, {removed} removed", region(bounds));
    let others = &found.differences - &found.added - &found.removed;
    text.extend((others > 0).then(|| format!(", {} in another state", style.grouped(&others))));
    text
}
