//! Random sequences of commands against a naive model of the whole program.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;
use std::time::Duration;

use lifeleap::{Colour, Error, Int, Options, Universe};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use crate::oracle::{self, Cells, cells_of, pattern_of, soup};
use crate::program::Folder;

type Rgb = [u8; 3];
const WHITE: Rgb = [255; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
struct Board {
    width: i64,
    height: i64,
    wraps: bool,
}

impl Board {
    /// The cell of the board that a position stands for.
    fn cell(self, (x, y): (i64, i64)) -> Option<(i64, i64)> {
        let wrap = |at: i64, side: i64| (at + side / 2).rem_euclid(side) - side / 2;
        Some((wrap(x, self.width), wrap(y, self.height)))
            .filter(|cell| self.wraps || *cell == (x, y))
    }
}

#[derive(Clone, Debug, PartialEq)]
struct World {
    cells: BTreeMap<(i64, i64), Rgb>,
    is_coloured: bool,
    masks: (u16, u16),
    board: Option<Board>,
    generation: i64,
}

impl World {
    fn rule(&self) -> String {
        let suffix = |board: Board| {
            format!(":{}{},{}", if board.wraps { 'T' } else { 'P' }, board.width, board.height)
        };
        oracle::totalistic_name(self.masks.0, self.masks.1)
            + &self.board.map(suffix).unwrap_or_default()
    }

    fn clip(&mut self) {
        let board = self.board;
        self.cells.retain(|cell, _| board.is_none_or(|board| board.cell(*cell) == Some(*cell)));
    }

    fn step(&mut self) {
        let mut neighbours: BTreeMap<(i64, i64), Vec<Rgb>> =
            self.cells.keys().map(|cell| (*cell, vec![])).collect();
        for ((x, y), colour) in &self.cells {
            for around in (0..9).filter(|at| *at != 4).map(|at| (x + at % 3 - 1, y + at / 3 - 1)) {
                if let Some(cell) = self.board.map_or(Some(around), |board| board.cell(around)) {
                    neighbours.entry(cell).or_default().push(*colour);
                }
            }
        }
        let next = |(cell, parents): ((i64, i64), Vec<Rgb>)| {
            let mean = |channel: usize| {
                (parents.iter().map(|rgb| usize::from(rgb[channel])).sum::<usize>() / parents.len())
                    as u8
            };
            match self.cells.get(&cell) {
                Some(colour) => (self.masks.1 >> parents.len() & 1 == 1).then_some((cell, *colour)),
                None => {
                    (self.masks.0 >> parents.len() & 1 == 1).then(|| (cell, [0, 1, 2].map(mean)))
                }
            }
        };
        self.cells = neighbours.into_iter().filter_map(next).collect();
        self.generation += 1;
    }

    /// What `rule; cells` prints.
    fn printed(&self) -> String {
        let mut cells: Vec<_> = self.cells.iter().collect();
        cells.sort_by_key(|((x, y), _)| (*y, *x));
        let line = |((x, y), [red, green, blue]): (&(i64, i64), &Rgb)| match self.is_coloured {
            true => format!("{x} {y} #{red:02x}{green:02x}{blue:02x}\n"),
            false => format!("{x} {y}\n"),
        };
        format!("{}\n{}", self.rule(), cells.into_iter().map(line).collect::<String>())
    }
}

#[derive(Clone, Debug)]
enum Action {
    Load(u64),
    Set(i64, i64, Option<Rgb>),
    Erase(i64, i64),
    Shift(i64, i64),
    Rule((u16, u16)),
    Board(Option<Board>),
    Colour(bool),
    Step(i64),
    /// To this many generations after the latest edit.
    Goto(i64),
    Undo,
    Redo,
    SaveAndLoad(&'static str),
}

fn masks() -> impl Strategy<Value = (u16, u16)> {
    prop_oneof![
        Just((8, 12)),
        Just((72, 12)),
        (0u16..64, 0u16..512).prop_map(|(births, survivals)| (births << 3, survivals))
    ]
}

fn board() -> impl Strategy<Value = Option<Board>> {
    proptest::option::of(
        (3i64..70, 3i64..70, any::<bool>()).prop_map(|(width, height, wraps)| Board {
            width,
            height,
            wraps,
        }),
    )
}

fn action() -> impl Strategy<Value = Action> {
    prop_oneof![
        2 => any::<u64>().prop_map(Action::Load),
        2 => (-1i64..2, -1i64..2, any::<Option<Rgb>>()).prop_map(|(x, y, colour)| Action::Set(x, y, colour)),
        1 => (-9i64..9, -9i64..9).prop_map(|(x, y)| Action::Erase(x, y)),
        1 => (-9i64..9, -9i64..9).prop_map(|(dx, dy)| Action::Shift(dx, dy)),
        1 => masks().prop_map(Action::Rule),
        1 => board().prop_map(Action::Board),
        1 => any::<bool>().prop_map(Action::Colour),
        4 => (1i64..50).prop_map(Action::Step),
        2 => (0i64..60).prop_map(Action::Goto),
        2 => Just(Action::Undo),
        1 => Just(Action::Redo),
        2 => proptest::sample::select(&["rle", "mc", "rle.gz"][..]).prop_map(Action::SaveAndLoad),
    ]
}

/// The world now, and as it was at the latest edit.
type State = (World, World);

struct Model {
    state: State,
    past: Vec<State>,
    future: Vec<State>,
}

impl Model {
    /// Carries out the action, and gives the commands that do the same.
    fn apply(&mut self, action: &Action, folder: &Folder) -> String {
        let (mut now, mut earliest) = self.state.clone();
        let command = match *action {
            Action::Undo | Action::Redo => {
                let (from, to, word) = match action {
                    Action::Undo => (&mut self.past, &mut self.future, "undo"),
                    _ => (&mut self.future, &mut self.past, "redo"),
                };
                let Some(state) = from.pop() else { return String::new() };
                to.push(std::mem::replace(&mut self.state, state));
                return word.to_owned();
            }
            Action::Load(seed) => {
                let cells = soup(seed, 20);
                let name = format!("{seed}.lif");
                let lines: String = cells.iter().map(|(x, y)| format!("{x} {y}\n")).collect();
                folder.write(&name, format!("#Life 1.06\n{lines}"));
                let cells = cells.into_iter().map(|cell| (cell, WHITE)).collect();
                now = World { cells, masks: (8, 12), board: None, generation: 0, ..now };
                format!("load {name}")
            }
            Action::Set(x, y, colour) => {
                now.cells.insert((x, y), colour.unwrap_or(WHITE));
                now.is_coloured |= colour.is_some();
                let flag =
                    colour.map(|[red, green, blue]| format!(" --colour {red},{green},{blue}"));
                format!("set {x} {y}{}", flag.unwrap_or_default())
            }
            Action::Erase(left, top) => {
                now.cells.retain(|(x, y), _| {
                    !((left..left + 8).contains(x) && (top..top + 5).contains(y))
                });
                format!("erase --region {left},{top},8,5")
            }
            Action::Shift(dx, dy) => {
                now.cells = now
                    .cells
                    .into_iter()
                    .map(|((x, y), colour)| ((x + dx, y + dy), colour))
                    .collect();
                format!("shift {dx} {dy}")
            }
            Action::Rule(masks) => {
                now.masks = masks;
                format!("rule {}", now.rule())
            }
            Action::Board(board) => {
                now.board = board;
                let words = |board: Board| {
                    format!(
                        "{}x{} {}",
                        board.width,
                        board.height,
                        if board.wraps { "wrap" } else { "edge" }
                    )
                };
                format!("board {}", board.map_or("infinite".to_owned(), words))
            }
            Action::Colour(is_on) if is_on == now.is_coloured => return String::new(),
            Action::Colour(is_on) => {
                now.is_coloured = is_on;
                now.cells.values_mut().for_each(|colour| *colour = WHITE);
                format!("colour {}", if is_on { "on" } else { "off" })
            }
            Action::Step(generations) => {
                (0..generations).for_each(|_| now.step());
                format!("step {generations}")
            }
            Action::Goto(generations) => {
                now = earliest.clone();
                (0..generations).for_each(|_| now.step());
                format!("goto {}", now.generation)
            }
            Action::SaveAndLoad(extension) => {
                if extension == "mc" {
                    now.cells.values_mut().for_each(|colour| *colour = WHITE);
                }
                format!("save saved.{extension}; load saved.{extension}")
            }
        };
        now.clip();
        let is_load = matches!(action, Action::Load(_) | Action::SaveAndLoad(_));
        if is_load || !matches!(action, Action::Step(_) | Action::Goto(_)) && now != self.state.0 {
            earliest = now.clone();
        }
        self.past.push(std::mem::replace(&mut self.state, (now, earliest)));
        self.future.clear();
        command
    }
}

proptest! {
    #![proptest_config(oracle::seeded(24))]

    #[test]
    fn the_program_follows_the_model(seed in any::<u64>(), actions in vec(action(), 1..30)) {
        let folder = Folder::new();
        let empty = World { cells: BTreeMap::new(), is_coloured: false, masks: (8, 12), board: None, generation: 0 };
        let mut model = Model { state: (empty.clone(), empty), past: vec![], future: vec![] };
        let (mut script, mut expected) = (String::new(), String::new());
        for (index, action) in [Action::Load(seed)].iter().chain(&actions).enumerate() {
            script += &model.apply(action, &folder);
            script += &format!("\nexpect info.generation = {}\nrule; cells\n", model.state.0.generation);
            expected += &model.state.0.printed();
            if index % 8 == 7 {
                // Fills the memory several times over, and so forces collections.
                script += "pop rabbits --at 17331 --rule Life\n";
                expected += "1744\n";
            }
        }
        let outcome = folder.pipe(&["--quiet", "--memory", "4M"], script.clone());
        prop_assert_eq!(outcome.stdout, expected, "{}\n{}", outcome.stderr, script);
    }
}

/// Goes to `target` again and again, each time in new memory, until Ctrl-C comes after a pause.
/// Gives the universe that was interrupted, or the start if Ctrl-C came between two runs.
fn interrupted(start: &Universe, target: i64, pause: Duration) -> Universe {
    let options = Options::default();
    let stopped = std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(pause);
            options.interrupt.store(true, Ordering::Relaxed);
        });
        loop {
            let Ok(mut universe) = start.clone().with_options(&options) else { return None };
            match universe.goto(target) {
                Ok(()) if options.interrupt.load(Ordering::Relaxed) => return None,
                Ok(()) => {}
                Err(Error::Interrupted) => return Some(universe),
                Err(error) => panic!("{error}"),
            }
        }
    });
    options.interrupt.store(false, Ordering::Relaxed);
    stopped.unwrap_or_else(|| start.clone())
}

#[test]
fn interrupted_runs_follow_the_model() {
    const TARGET: i64 = 150;
    // Tells whether a run was stopped on its way, which one that dies at once never is.
    let check = |soup: Cells, masks, board, is_coloured: bool, attempts: u64| {
        let speckle = |(x, y): (i64, i64)| [x * 40, y * 70, x * y * 11].map(|it| it as u8);
        let colour = |cell| if is_coloured { speckle(cell) } else { WHITE };
        let mut pattern = pattern_of(&soup);
        let cells: BTreeMap<_, _> = soup.into_iter().map(|it| (it, colour(it))).collect();
        for (cell, [red, green, blue]) in cells.iter().filter(|_| is_coloured) {
            let dot = pattern_of(&[*cell].into()).painted(Colour::new(*red, *green, *blue));
            pattern = pattern.union(&dot)?;
        }
        let mut world = World { cells, is_coloured, masks, board, generation: 0 };
        world.clip();
        let start = Universe::new(pattern, world.rule().parse()?)?;
        let pauses = (0..attempts).map(|n| Duration::from_micros(300 + 97 * (n % 50)));
        let on_the_way = (pauses.map(|pause| interrupted(&start, TARGET, pause)))
            .find(|it| *it.generation() > 0 && *it.generation() < TARGET);
        let was_stopped = on_the_way.is_some();
        let stopped = on_the_way.unwrap_or(start);
        for universe in
            [stopped.clone(), stopped.advanced(Int::from(TARGET) - stopped.generation())?]
        {
            while *universe.generation() > world.generation {
                world.step();
            }
            let colour =
                |cell: (i64, i64)| universe.pattern().colour(cell).unwrap_or(Colour::WHITE);
            let channels = |Colour { red, green, blue }| [red, green, blue];
            let found =
                cells_of(universe.pattern()).into_iter().map(|it| (it, channels(colour(it))));
            prop_assert_eq!(&found.collect::<BTreeMap<_, _>>(), &world.cells);
        }
        Ok(was_stopped)
    };
    let torus = Board { width: 61, height: 50, wraps: true };
    for (side, board, is_coloured) in
        [(90, None, false), (24, None, true), (40, Some(torus), false), (24, Some(torus), true)]
    {
        let was_stopped = check(soup(1, side), (8, 12), board, is_coloured, 2000).unwrap();
        assert!(was_stopped, "{board:?}, in colour: {is_coloured}");
    }
    let cases = (any::<u64>(), masks(), board(), any::<bool>());
    let any_case = |(seed, masks, board, is_coloured)| {
        check(soup(seed, 24), masks, board, is_coloured, 20).map(drop)
    };
    TestRunner::new(oracle::seeded(24)).run(&cases, any_case).unwrap();
}
