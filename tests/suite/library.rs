//! Operations from Rust, and the parts of the released API that `.ci/api/check` cannot see.

use std::sync::{Arc, Mutex};

use lifeleap::operations::{self as ops, Argument, Call, Operation, ToValue};
use lifeleap::{
    Colour, Context, Event, Options, Point, Rect, Symmetry, Term, Universe, WarningKind,
};

use crate::program::{Folder, json};

/// These types are not `non_exhaustive`, so a new field or variant would break a program. This one
/// would no longer compile.
#[test]
fn the_exhaustive_types_of_the_release_have_gained_nothing() {
    use Symmetry::*;
    assert_eq!(Point { x: 1.into(), y: 2.into() }, Point::new(1, 2));
    let square = Rect { x: 1.into(), y: 2.into(), width: 3.into(), height: 3.into() };
    assert_eq!(square, Rect::new(1, 2, 3, 3));
    assert_eq!(Colour { red: 255, green: 255, blue: 255 }, Colour::WHITE);
    let is_turn = |symmetry| match symmetry {
        Identity | Rot90 | Rot180 | Rot270 => true,
        FlipX | FlipY | Transpose | AntiTranspose => false,
    };
    assert_eq!(Symmetry::ALL.map(is_turn), [true, true, true, true, false, false, false, false]);
}

#[test]
fn every_operation_in_the_source_is_in_the_list() {
    fn declared_in(path: &std::path::Path) -> usize {
        match path.read_dir() {
            Ok(entries) => entries.map(|entry| declared_in(&entry.unwrap().path())).sum(),
            Err(_) => std::fs::read_to_string(path).unwrap().matches("\noperation! {").count(),
        }
    }
    let declared = declared_in(concat!(env!("CARGO_MANIFEST_DIR"), "/src/operations").as_ref());
    let names: std::collections::BTreeSet<&str> = ops::ALL.iter().map(|it| it.name).collect();
    assert_eq!((names.len(), ops::ALL.len()), (declared, declared));
}

#[test]
fn every_declaration_has_valid_defaults_and_names_only_its_own_options() {
    for operation in ops::ALL {
        let call = Call::new(operation);
        for parameter in call.parameters() {
            if let Some(text) = parameter.default {
                parameter.check(&Argument::Text(text.to_owned())).unwrap();
            }
            let others = parameter.conflicts.iter().chain(&parameter.requires);
            for other in others.chain(&parameter.required_unless) {
                assert_eq!(call.parameter(other).unwrap().name, *other);
            }
        }
    }
}

#[test]
fn a_result_is_the_json_that_its_command_prints() {
    let gun = Universe::load("gosper-gun").unwrap();
    for (value, command) in [
        (ops::Info::new().run(&gun).unwrap().to_value(), "info"),
        (ops::Identify::new().run(&gun).unwrap().to_value(), "identify"),
        (ops::Find::new("block").run(&gun).unwrap().to_value(), "find block"),
    ] {
        let mut text = Vec::new();
        value.write_json(&mut text).unwrap();
        let written: serde_json::Value = serde_json::from_slice(&text).unwrap();
        assert_eq!(written, json(&format!("load gosper-gun; {command}")));
    }
}

#[test]
fn options_that_no_parser_has_seen_are_checked_all_the_same() {
    let glider = Universe::load("glider").unwrap();
    let save = |change: fn(&mut ops::Save)| {
        let mut save = ops::Save::new(Folder::new().path("a.gif"));
        change(&mut save);
        save.run(&glider).unwrap_err().to_string()
    };
    assert!(save(|it| it.frames = Some(0)).contains("too small"));
    assert!(save(|it| it.step = Some((-1).into())).contains("too small"));
    assert!(save(|it| it.size = Some((0, 5))).contains("not a size"));
    let both = save(|it| (it.size, it.cell_size) = (Some((9, 9)), Some(2)));
    assert!(both.starts_with("`size` cannot be used with `cell_size`"), "{both}");
    let mut show = ops::Show::new();
    show.size = Some((1 << 16, 1));
    assert!(show.run(&glider).unwrap_err().to_string().contains("past the limit"));
    assert!(ops::Merge::new([]).run(&glider).unwrap_err().to_string().contains("nothing to merge"));
}

#[test]
fn a_front_end_words_the_way_out_in_its_own_terms() {
    let far = Universe::load("gosper-gun").unwrap().advanced(1u64 << 40).unwrap();
    let hint = ops::Cells::new().run(&far).unwrap_err().hint().unwrap();
    assert!(hint.to_string().starts_with("list a part with `region`"), "{hint}");
    let python = hint.worded(|term| match term {
        Term::Option(name) => format!("{name}="),
        other => other.to_string(),
    });
    assert!(python.starts_with("list a part with region="), "{python}");
}

#[test]
fn an_observer_hears_of_a_search_and_of_what_a_format_loses() {
    let events: Arc<Mutex<Vec<Event>>> = Arc::default();
    let heard = events.clone();
    let context =
        Context::new(&Options::default()).with_observer(move |it| heard.lock().unwrap().push(it));
    let bomber = Universe::load("bomber").unwrap().in_context(&context).unwrap();
    let folder = Folder::new();
    assert!(ops::Save::new(folder.path("a.cells")).run(&bomber).unwrap().is_none());
    let mut search = ops::Search::new();
    search.range = 0..3;
    let result = search.run(&bomber).unwrap();
    let events = events.lock().unwrap();
    let warning = |kind| {
        events.iter().find_map(|event| match event {
            Event::Warning(warning) if warning.kind == kind => Some(warning.message.to_string()),
            _ => None,
        })
    };
    assert!(warning(WarningKind::Output).unwrap().contains("B36/S23"));
    assert!(warning(WarningKind::NewSeed).unwrap().ends_with(result.seed()));
    assert!(events.iter().any(|event| matches!(event, Event::SoupsRun(1..=3))));
    assert!(
        events.iter().any(|event| matches!(event, Event::Progress(it) if it.fraction.is_some()))
    );
}

#[test]
fn results_merge_to_the_whole_in_any_order_and_never_twice() {
    let search = |range| {
        let mut search = ops::Search::new();
        (search.seed, search.range) = (Some("m".to_owned()), range);
        search.run(&Universe::default()).unwrap()
    };
    let mut total = search(6..8);
    for range in [0..2, 10..12, 4..6] {
        total.merge(search(range)).unwrap();
    }
    assert_eq!(total.ranges().collect::<Vec<_>>(), [0..2, 4..8, 10..12]);
    for (range, both) in [(1..3, "1..2"), (3..5, "4..5"), (5..6, "5..6"), (8..13, "10..12")] {
        assert!(total.merge(search(range)).unwrap_err().to_string().contains(both), "{both}");
    }
    total.merge(search(8..10)).and_then(|()| total.merge(search(2..4))).unwrap();
    let whole = search(0..12);
    assert!(total.ranges().eq(whole.ranges()));
    assert_eq!((total.census(), total.longest()), (whole.census(), whole.longest()));
}
