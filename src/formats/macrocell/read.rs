//! Reads macrocell, with 8x8 leaves or with the 2x2 blocks of states that other rules have.

use std::array::from_fn;

use super::layout::{BITBOARD_LEVEL, Bitboard, QUARTER_LEVEL, StateBlock, bitboard_place, centre};
use crate::control::Reservation;
use crate::error::Result;
use crate::formats::code_block::hint_for;
use crate::formats::reading::Reading;
use crate::formats::tags::{self, is_tag};
use crate::formats::text::{Line, Lines, after};
use crate::geometry::Int;
use crate::hashlife::{Import, LEAF_LEVEL, Layers, Link, MAX_LEVEL};
use crate::kernel::{Leaf, Lookup, Packing};
use crate::phrase::excerpt;
use crate::rule::State;
use crate::universe::{Context, Pattern};

const NODE_HINT: &str = "a node is its level and four children, such as `4 0 1 0 2`";
const DAMAGE_HINT: &str = "the file is damaged; download or save it again";

pub(in crate::formats) fn read(lines: &mut Lines, reading: &mut Reading) -> Result<Pattern> {
    let context = &reading.options.context;
    reading.has_strict_tags = true;
    let (mut highest, mut has_frames) = (0, false);
    let mut last_place = lines.place().clone();
    let mut squares = Squares::new(context)?;
    while let Some(line) = lines.next()? {
        if is_tag(&line) {
            // A timeline's frames are ordinary nodes, so only its last node need be the root.
            has_frames |= after(&line.text, "#FRAMES").is_some();
            if after(&line.text, "#FRAME").is_none() {
                tags::read(&line, reading)?;
                reading.check_tags()?;
            }
            continue;
        }
        if squares.entries.len() == 1 {
            // The rule gives the states their meaning, and may come after them.
            if line.text.starts_with('1') {
                let mut later = lines.ahead()?.0.iter().filter(|line| is_tag(line));
                later.try_for_each(|line| tags::read_rule(line, reading))?;
            }
            squares.blocks = reading.keeps_states().then(|| vec![StateBlock::default()]);
        }
        let entry = match line.first_byte {
            _ if line.is_continuation => {
                return Err(line.place.error("the line is too long for a node", DAMAGE_HINT));
            }
            b'.' | b'*' | b'$' => squares.add_bitboard(BITBOARD_LEVEL, read_bitboard(&line)?)?,
            _ => match read_numbers(&line)? {
                [1, numbers @ ..] => {
                    let [nw, ne, sw, se] =
                        numbers.map(|it| reading.state(it, || line.place.clone()));
                    squares.add_cells(&line, [nw?, ne?, sw?, se?])?
                }
                [level, children @ ..] => {
                    squares.add_node(level, squares.find(&line, level, children)?)?
                }
            },
        };
        push(&mut squares.entries, entry, &mut squares.memory)?;
        (highest, last_place) = (highest.max(entry.level), line.place);
    }
    if squares.root().level < highest && !has_frames {
        let problem = "the file is cut short: its last node is not of the highest level";
        return Err(last_place.error(problem, DAMAGE_HINT));
    }
    squares.finish(context)
}

fn read_bitboard(line: &Line) -> Result<Bitboard> {
    let text = &*line.text;
    let (mut bitboard, mut column, mut row) = (0, 0_usize, 0_usize);
    for (at, byte) in text.bytes().enumerate() {
        if !matches!(byte, b'.' | b'*' | b'$') {
            return Err(line.unexpected(&text[at..], "a leaf", "write only `.`, `*` and `$`"));
        }
        // Arithmetic, as a branch on the byte could not be predicted.
        let (is_alive, ends_row) = (byte == b'*', byte == b'$');
        if (column | row) * usize::from(is_alive) >= 8 {
            return Err(line.error(&text[at..], "a cell outside its 8x8 leaf", DAMAGE_HINT));
        }
        bitboard |= Bitboard::from(is_alive) << ((8 * row + column) % 64);
        column = (column + 1) * usize::from(!ends_row);
        row += usize::from(ends_row);
    }
    Ok(bitboard)
}

/// A level and four children. A number too large for any of them is cut down to `u32::MAX`.
fn read_numbers(line: &Line) -> Result<[u32; 5]> {
    let (text, bytes) = (&*line.text, line.text.as_bytes());
    let (mut numbers, mut at) = ([0_u32; 5], 0);
    for number in &mut numbers {
        let start = at;
        while let Some(digit @ b'0'..=b'9') = bytes.get(at) {
            *number = number.saturating_mul(10).saturating_add((digit - b'0').into());
            at += 1;
        }
        if at == start {
            return Err(line.unexpected(&text[at..], "a node", &hint_for(line, NODE_HINT)));
        }
        while let Some(b' ' | b'\t') = bytes.get(at) {
            at += 1;
        }
    }
    match numbers[0] {
        _ if at < bytes.len() => Err(line.unexpected(&text[at..], "a node", NODE_HINT)),
        0 => Err(line.place.error("a node of level 0", NODE_HINT)),
        1..=MAX_LEVEL => Ok(numbers),
        _ => {
            let problem = format!("the tree is deeper than the limit of {MAX_LEVEL} levels");
            Err(line.place.past_limit(&problem))
        }
    }
}

/// Four bitboards of half the side, as one of this level.
fn join_bitboards(
    [north_west, north_east, south_west, south_east]: [Bitboard; 4],
    level: u32,
) -> Bitboard {
    let half = 1 << (level - 1);
    north_west | north_east << half | (south_west | south_east << half) << (8 * half)
}

/// A numbered line: its level, and its place in the list that holds that level, or its number
/// in the import.
#[derive(Clone, Copy, Default)]
struct NumberedSquare {
    /// 0 for the empty square, which serves at any level.
    level: u32,
    index: u32,
}

/// The squares so far. Those smaller than the engine's leaves have to be kept, since any later line
/// may name them.
struct Squares {
    /// By number, so the first is the empty square.
    entries: Vec<NumberedSquare>,
    /// Levels 1 to 3. The first is empty.
    bitboards: Vec<Bitboard>,
    /// Level 4, as places in `bitboards`. The first is empty.
    quarters: Vec<[u32; 4]>,
    /// With states, levels 1 and 2 instead of those. The first is empty.
    blocks: Option<Vec<StateBlock>>,
    /// Pays for the lists.
    memory: Reservation,
    /// Leaves and all above them go straight into the store.
    import: Import,
}

impl Squares {
    fn new(context: &Context) -> Result<Self> {
        Ok(Self {
            entries: vec![NumberedSquare::default()],
            bitboards: vec![0],
            quarters: vec![[0; 4]],
            blocks: None,
            memory: context.control().reserve(0)?,
            import: Import::new(context.store(), context.control())?,
        })
    }

    fn root(&self) -> NumberedSquare {
        self.entries.last().copied().unwrap_or_default()
    }

    /// The children that the line of a node names.
    fn find(&self, line: &Line, level: u32, numbers: [u32; 4]) -> Result<[NumberedSquare; 4]> {
        let mut children = [NumberedSquare::default(); 4];
        for (place, number) in numbers.into_iter().enumerate() {
            match self.entries.get(number as usize) {
                Some(child) if number == 0 || child.level == level - 1 => children[place] = *child,
                wrong => {
                    let word =
                        line.text.split_ascii_whitespace().nth(place + 1).unwrap_or(&line.text);
                    let fault = wrong.map_or("is not defined yet".into(), |child| {
                        format!("has level {}, where level {} is needed", child.level, level - 1)
                    });
                    let problem = format!("node {} {fault}", excerpt(word));
                    return Err(line.error(word, problem, DAMAGE_HINT));
                }
            }
        }
        Ok(children)
    }

    fn leaf_level(&self) -> u32 {
        if self.blocks.is_some() { Lookup::LEVEL } else { LEAF_LEVEL }
    }

    fn add_cells(&mut self, line: &Line, states: [State; 4]) -> Result<NumberedSquare> {
        match &mut self.blocks {
            Some(blocks) => {
                let block = join_blocks(states.map(|state| [state.number().into(), 0, 0, 0]), 1);
                Ok(NumberedSquare { level: 1, index: push(blocks, block, &mut self.memory)? })
            }
            None if states.iter().any(|state| *state > State::ALIVE) => {
                let problem = "states follow cells that were read in a two-state rule";
                Err(line.place.error(problem, "move the rule's line above the cells"))
            }
            None => {
                self.add_bitboard(1, join_bitboards(states.map(|state| state.number().into()), 1))
            }
        }
    }

    fn add_bitboard(&mut self, level: u32, bitboard: Bitboard) -> Result<NumberedSquare> {
        if self.blocks.is_some() {
            let row =
                |y: usize| u64::from_le_bytes(from_fn(|x| (bitboard >> (8 * y + x) & 1) as u8));
            return Ok(entry(level, self.import.add_leaf(Leaf::of_byte_rows(row))?));
        }
        Ok(NumberedSquare { level, index: push(&mut self.bitboards, bitboard, &mut self.memory)? })
    }

    fn add_node(&mut self, level: u32, children: [NumberedSquare; 4]) -> Result<NumberedSquare> {
        let places = children.map(|child| child.index);
        let bitboards = |places: [u32; 4]| places.map(|place| self.bitboards[place as usize]);
        let added = match level {
            ..=BITBOARD_LEVEL if let Some(blocks) = &mut self.blocks => {
                let quarters = places.map(|place| blocks[place as usize]);
                if level < BITBOARD_LEVEL {
                    let index = push(blocks, join_blocks(quarters, level), &mut self.memory)?;
                    return Ok(NumberedSquare { level, index });
                }
                let half = |y: usize, x: usize| u64::from(quarters[y / 4 * 2 + x][y % 4]);
                self.import.add_leaf(Leaf::of_byte_rows(|y| half(y, 0) | half(y, 1) << 32))?
            }
            _ if level > self.leaf_level() => {
                let links = children.map(|child| self.link(child));
                self.import.add_node(links)?
            }
            ..=BITBOARD_LEVEL => {
                return self.add_bitboard(level, join_bitboards(bitboards(places), level));
            }
            QUARTER_LEVEL => {
                let index = push(&mut self.quarters, places, &mut self.memory)?;
                return Ok(NumberedSquare { level, index });
            }
            _ => {
                let quarters = places.map(|place| bitboards(self.quarters[place as usize]));
                self.import.add_leaf(join_quarters(quarters))?
            }
        };
        Ok(entry(level, added))
    }

    fn link(&self, entry: NumberedSquare) -> Link {
        match entry.level {
            0 => Link::Empty,
            level if level == self.leaf_level() => Link::Leaf(entry.index),
            _ => Link::Node(entry.index),
        }
    }

    fn finish(mut self, context: &Context) -> Result<Pattern> {
        let (mut root, empty) = (self.root(), NumberedSquare::default());
        if root.level == 0 {
            return Ok(Pattern::empty(context));
        }
        let corner = centre().map(|at| at - Int::power_of_two(root.level - 1));
        while root.level < self.leaf_level() {
            root = self.add_node(root.level + 1, [root, empty, empty, empty])?;
        }
        let (link, extra_levels) = (self.link(root), LEAF_LEVEL - self.leaf_level());
        if self.blocks.is_none() {
            return Pattern::from_import(context, self.import, link, root.level, corner);
        }
        let corner = corner.map(|at| at << extra_levels);
        let packed = self.import.finish(link, root.level + extra_levels, &corner)?;
        Ok(Pattern::from_layers(context, Layers::unpacked::<Lookup>(&packed, context.control())?))
    }
}

fn entry(level: u32, link: Link) -> NumberedSquare {
    match link {
        Link::Empty => NumberedSquare::default(),
        Link::Leaf(index) | Link::Node(index) => NumberedSquare { level, index },
    }
}

/// Four blocks of half the side, as one of this level.
fn join_blocks(quarters: [StateBlock; 4], level: u32) -> StateBlock {
    let half = 1 << (level - 1);
    from_fn(|y| match quarters.get(y / half * 2..y / half * 2 + 2) {
        Some([west, east]) => west[y % half] | east[y % half] << (8 * half),
        _ => 0,
    })
}

fn join_quarters(quarters: [[Bitboard; 4]; 4]) -> Leaf {
    let mut leaf = Leaf::default();
    for (outer, quarter) in quarters.into_iter().enumerate() {
        for (inner, bitboard) in quarter.iter().enumerate() {
            let (column, row) = bitboard_place(outer, inner);
            for (cells, byte) in leaf.0[8 * row..].iter_mut().zip(bitboard.to_le_bytes()) {
                *cells |= u32::from(byte) << (8 * column);
            }
        }
    }
    leaf
}

/// Adds an item and returns its place. The limit on a file's size keeps that within 32 bits.
fn push<T>(list: &mut Vec<T>, item: T, memory: &mut Reservation) -> Result<u32> {
    memory.make_room(list, 1)?;
    list.push(item);
    Ok(list.len() as u32 - 1)
}
