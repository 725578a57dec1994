//! Random patterns, written here in every readable format and in every way that its grammar
//! allows, must read back with the same cells, rule and generation.

use std::fmt::Write;

use lifeleap::{Int, Rule, Universe};
use proptest::prelude::*;

use super::gzip;
use crate::golly::at_origin;
use crate::oracle::{self, Cells, cells_of};

/// Spellings of a rule, and its canonical form.
const RULES: [(&[&str], &str); 5] = [
    (&["B36/S23", "b36s23", "23/36", "S23/B36", "HighLife", "B36/S23 (HighLife)"], "B36/S23"),
    (&["B2/S", "/2", "seeds", "B2/S explodes", "B2/S # fast"], "B2/S"),
    (&["B3/S2-i34q", "b3s2-i34q", "tlife", "B3/S2-i34q, with care"], "B3/S2-i34q"),
    (&["Day & Night", "B3678/S34678", "34678/3678; symmetric"], "B3678/S34678"),
    (&["MAPAAD//w", "mapAAD//w=="], "MAPAAD//w"),
];

/// Comments that look like something else.
const COMMENTS: [&str; 10] = [
    "#C A remark!",
    "#c x = 1, y = 1, rule = B1/S1",
    "#D #R B1/S1",
    "#N Name",
    "#O Somebody",
    "#Glider gun",
    "#Random soup, 3o$o!",
    "#Period 30",
    "#C [code]o![/code]",
    "# 12 34",
];

/// Makes a writer's choices from random bytes. Once they run out, each choice is the first.
struct Choices(std::vec::IntoIter<u8>);

impl Choices {
    fn below(&mut self, count: usize) -> usize {
        usize::from(self.0.next().unwrap_or(0)) % count
    }

    fn flip(&mut self) -> bool {
        self.below(2) == 1
    }

    fn among<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    /// Puts each extra line anywhere from the line numbered `from` to just before the last `kept`.
    fn scatter(&mut self, lines: &mut Vec<String>, extra: Vec<String>, from: usize, kept: usize) {
        for line in extra {
            let at = from + self.below(lines.len() + 1 - from - kept);
            lines.insert(at, line);
        }
    }
}

/// A file being written, and what it should read as.
struct Writer {
    choices: Choices,
    cells: Cells,
    rule: Option<(&'static str, &'static str)>,
    generation: i64,
}

impl Writer {
    fn size(&self) -> (i64, i64) {
        self.cells
            .iter()
            .fold((0, 0), |(width, height), (x, y)| (width.max(x + 1), height.max(y + 1)))
    }

    fn position(&mut self) -> (i64, i64) {
        (self.choices.below(200) as i64 - 100, self.choices.below(200) as i64 - 100)
    }

    fn move_by(&mut self, (dx, dy): (i64, i64)) {
        self.cells = self.cells.iter().map(|(x, y)| (x + dx, y + dy)).collect();
    }

    /// The generation's tag, the rule's unless it is given elsewhere, comments and blank lines.
    fn tags(&mut self, has_rule: bool, has_blank_lines: bool) -> Vec<String> {
        let choices = &mut self.choices;
        let mut tags: Vec<String> =
            (0..choices.below(4)).map(|_| choices.among(&COMMENTS).into()).collect();
        if let Some((rule, _)) = self.rule.filter(|_| has_rule) {
            let tag =
                choices.among(&["#R ", "#r ", "#R", "#r", "#R\t", "#Rule ", "#RULE=", "rule = "]);
            tags.push(format!("{tag}{rule}"));
        }
        if self.generation != 0 {
            let tag = choices.among(&["#G ", "#G", "#g ", "#Gen ", "#CXRLE Gen=", "#cxrle gen = "]);
            let mut digits = self.generation.to_string();
            if self.generation.abs() >= 1000 && choices.flip() {
                digits.insert(digits.len() - 3, ',');
            }
            tags.push(format!("{tag}{digits}"));
        }
        if has_blank_lines {
            tags.extend((0..choices.below(4)).map(|_| choices.among(&["", "  ", "\t"]).to_owned()));
        }
        tags
    }

    /// A row as runs of live or dead cells, perhaps without the dead ones at its end.
    fn runs(&mut self, y: i64) -> Vec<(usize, bool)> {
        let mut row: Vec<bool> = (0..self.size().0).map(|x| self.cells.contains(&(x, y))).collect();
        if self.choices.flip() {
            row.truncate(row.iter().rposition(|is_alive| *is_alive).map_or(0, |last| last + 1));
        }
        row.chunk_by(|left, right| left == right).map(|run| (run.len(), run[0])).collect()
    }

    fn row(&mut self, y: i64, [dead, live]: [&str; 2], is_counted: bool) -> String {
        let item = |(length, is_alive): (usize, bool)| {
            let mark = if is_alive { live } else { dead };
            if is_counted && length > 1 { format!("{length}{mark}") } else { mark.repeat(length) }
        };
        self.runs(y).into_iter().map(item).collect()
    }

    /// Every row ends in `$`.
    fn run_lengths(&mut self, marks: [&str; 2]) -> String {
        (0..self.size().1).map(|y| self.row(y, marks, true) + "$").collect()
    }

    fn wrap(&mut self, text: &str) -> Vec<String> {
        let lines = text.as_bytes().chunks(3 + self.choices.below(70));
        lines.map(|line| String::from_utf8_lossy(line).into()).collect()
    }

    fn rle(&mut self) -> Vec<String> {
        let marks = self.choices.among(&[["b", "o"], [".", "A"], [".", "o"]]);
        let body = self.run_lengths(marks);
        let mut lines = self.wrap(&body);
        let is_rule_in_header = self.choices.flip();
        if is_rule_in_header || self.choices.flip() {
            let (width, height) = self.size();
            let [x, y] = [width, height].map(|side| match self.choices.below(4) {
                0 | 1 => side.to_string(),
                2 => (-side).to_string(),
                _ => String::new(),
            });
            let mut header = match self.choices.below(3) {
                0 => format!("x = {x}, y = {y}"),
                1 => format!("X={x},Y={y}"),
                _ => format!("y = {y}, x = {x}"),
            };
            if let Some((rule, _)) = self.rule.filter(|_| is_rule_in_header) {
                write!(header, ", {} = {rule}", self.choices.among(&["rule", "Rule"])).unwrap();
            }
            lines.insert(0, header);
        }
        lines.last_mut().unwrap().push_str(self.choices.among(&["!", "", "! The end."]));
        let mut tags = self.tags(!is_rule_in_header, true);
        if self.choices.flip() {
            let (x, y) = self.position();
            self.move_by((x, y));
            tags.push(match self.choices.below(4) {
                0 => format!("#CXRLE Pos={x},{y}"),
                1 => format!("#P {x} {y}"),
                2 => format!("#R {x} {y}"),
                _ => format!("#P{x} {y}"),
            });
        }
        self.choices.scatter(&mut lines, tags, 0, 1);
        lines
    }

    /// Plaintext, dblife and drawings.
    fn picture(&mut self) -> Vec<String> {
        let live = self.choices.among(&["O", "o", "*", "X", "x", "@", "#"]);
        let is_counted = live != "#" && self.choices.flip();
        let mut lines: Vec<String> =
            (0..self.size().1).map(|y| self.row(y, [".", live], is_counted)).collect();
        let mut tags = self.tags(true, false);
        tags.extend(self.choices.flip().then(|| "!Name: 3o$o".into()));
        self.choices.scatter(&mut lines, tags, 0, 0);
        if is_counted {
            lines.insert(0, "! dblife".into());
        }
        lines
    }

    fn life_105(&mut self) -> Vec<String> {
        let (x, y) = self.position();
        let live = self.choices.among(&["*", "O", "o"]);
        let mut lines = Vec::new();
        for row in 0..self.size().1 {
            if row == 0 || self.choices.below(4) == 0 {
                lines.push(format!("{}{x} {}", self.choices.among(&["#P ", "#P", "#p "]), y + row));
            }
            let cells = self.row(row, [".", live], false);
            lines.push(if cells.is_empty() { ".".into() } else { cells });
        }
        self.move_by((x, y));
        self.with_signature(lines, &["#Life 1.05", "#life 1.05", "#Life1.05", "#Life 1.06", ""])
    }

    fn cell_list(&mut self) -> Vec<String> {
        let position = self.position();
        self.move_by(position);
        let gap = self.choices.among(&[" ", "\t", ",", ", ", ";", "   "]);
        let cells = self.cells.iter().map(|(x, y)| format!("{x}{gap}{y}")).collect();
        let mut lines = Vec::new();
        self.choices.scatter(&mut lines, cells, 0, 0);
        self.with_signature(lines, &["#Life 1.06", "#LIFE 1.06", "#Life 1.05", "", "x,y"])
    }

    /// With tags anywhere, and the first line anywhere before the cells.
    fn with_signature(&mut self, mut lines: Vec<String>, signatures: &[&str]) -> Vec<String> {
        lines.insert(0, self.choices.among(signatures).into());
        let tags = self.tags(true, true);
        self.choices.scatter(&mut lines, tags, 0, 0);
        lines
    }

    fn macrocell(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        let lowest_level = self.choices.among(&[3, 1]);
        self.square(&mut lines, (0, 0), 5, lowest_level);
        self.move_by((-16, -15));
        self.with_signature(lines, &["[M2]", "[M2] (golly 4.2)", "[m2]"])
    }

    /// Writes a square after its children, and gives its number.
    fn square(
        &self,
        lines: &mut Vec<String>,
        (x, y): (i64, i64),
        level: u32,
        lowest: u32,
    ) -> usize {
        let (side, half) = (1 << level, 1 << (level - 1));
        let is_alive = |i: i64, j: i64| self.cells.contains(&(x + i, y + j));
        if !(0..side * side).any(|at| is_alive(at % side, at / side)) {
            return 0;
        }
        let line = if level == 3 && lowest == 3 {
            let mark = |i, j| if is_alive(i, j) { '*' } else { '.' };
            (0..8).flat_map(|j| (0..8).map(move |i| mark(i, j)).chain(['$'])).collect()
        } else {
            let [a, b, c, d] =
                [(0, 0), (half, 0), (0, half), (half, half)].map(|(i, j)| match level {
                    1 => usize::from(is_alive(i, j)),
                    _ => self.square(lines, (x + i, y + j), level - 1, lowest),
                });
            format!("{level} {a} {b} {c} {d}")
        };
        lines.push(line);
        lines.len()
    }

    fn mcell(&mut self) -> Vec<String> {
        self.generation = 0;
        let live = self.choices.among(&["A", "B"]);
        let body = self.run_lengths([".", live]);
        let mut lines: Vec<String> = self.wrap(&body).iter().map(|l| format!("#L {l}")).collect();
        lines.insert(0, "#MCell 4.20".into());
        let mut tags: Vec<String> =
            ["#D a remark", "", "#SPEED 20", "#DIV 8"].map(Into::into).into();
        if let Some((rule, _)) = self.rule {
            let gap = self.choices.among(&[" ", "\t", ""]);
            tags.extend(match self.choices.flip() {
                true => vec![
                    format!("#GOLLY{gap}{rule}"),
                    "#GAME Weighted Life".into(),
                    "#RULE 1".into(),
                ],
                false => vec![format!("#RULE{gap}{rule}"), "#game life".into()],
            });
        }
        self.choices.scatter(&mut lines, tags, 1, 0);
        lines
    }

    fn apgcode(&mut self) -> Vec<String> {
        let (width, height) = self.size();
        let column = |x: i64, top: i64| {
            let bit = |row: i64| u32::from(self.cells.contains(&(x, top + row))) << row;
            char::from_digit((0..5).map(bit).sum(), 32).unwrap()
        };
        let strip = |top: i64| (0..width).map(|x| column(x, top)).collect::<String>();
        let strips: Vec<String> = (0..height).step_by(5).map(strip).collect();
        let cells = strips.join("z").replace("00000", "y1").replace("000", "x").replace("00", "w");
        self.with_signature(vec![format!("xp2_{cells}")], &[""])
    }

    fn ship_list(&mut self) -> Vec<String> {
        let (_, rule) = *self.rule.get_or_insert(("Life", "B3/S23"));
        let gap = self.choices.among(&[", ", ","]);
        let fields = ["5", rule, "-1", "0", "4", &(self.run_lengths(["b", "o"]) + "!")].join(gap);
        let (mut lines, tags) = (vec![fields], self.tags(false, true));
        self.choices.scatter(&mut lines, tags, 0, 1);
        lines
    }

    /// The rule that it gives is on a bounded grid.
    fn board_code(&mut self) -> Vec<String> {
        self.cells.retain(|(x, y)| *x < 20 && *y < 15);
        let digit = |place: i64| {
            let bit = |at: i64| u32::from(self.cells.contains(&(at / 15, at % 15))) << (3 - at % 4);
            char::from_digit((4 * place..4 * place + 4).map(bit).sum(), 16).unwrap()
        };
        let digits: String = (0..75).map(digit).collect();
        self.rule = Some(("", "B36/S23:T20,15"));
        self.move_by((-10, -7));
        let code = format!("{digits}{}", self.choices.among(&["TB36/S23", "t23/36", "THighLife"]));
        let (mut lines, tags) = (vec![code], self.tags(false, true));
        self.choices.scatter(&mut lines, tags, 0, 0);
        lines
    }
}

const FORMATS: [fn(&mut Writer) -> Vec<String>; 10] = [
    Writer::rle,
    Writer::rle,
    Writer::picture,
    Writer::life_105,
    Writer::cell_list,
    Writer::macrocell,
    Writer::mcell,
    Writer::apgcode,
    Writer::ship_list,
    Writer::board_code,
];

proptest! {
    #![proptest_config(super::fuzz::config())]

    #[test]
    fn every_spelling_reads_back_the_same_cells_rule_and_generation(
        format in 0..FORMATS.len(),
        seed: u64,
        side in 1..24_i64,
        rule in prop::option::of(0..RULES.len()),
        generation in prop_oneof![Just(0), -99_999..999_999_i64],
        choices in prop::collection::vec(any::<u8>(), 300),
    ) {
        let mut choices = Choices(choices.into_iter());
        let mut cells = at_origin(&oracle::soup(seed, side));
        cells.insert((choices.below(8) as i64, 0));
        if choices.flip() {
            cells.retain(|(_, y)| y % 4 != 2);
        }
        let rule = rule.map(|index| (choices.among(RULES[index].0), RULES[index].1));
        let mut writer = Writer { choices, cells, rule, generation };
        let lines = FORMATS[format](&mut writer);

        let line_end = writer.choices.among(&["\n", "\r\n", "\r"]);
        let text = lines.join(line_end) + writer.choices.among(&["", line_end]);
        let bytes = match writer.choices.below(5) {
            1 => format!("\u{feff}{text}").into(),
            2 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            3 => gzip(&text),
            _ => text.into_bytes(),
        };
        let shown = lines.join("\n");
        let loaded = Universe::read(bytes).map_err(|e| TestCaseError::fail(format!("{e}\n{shown}")))?;
        let rule = writer.rule.map_or(Rule::life().to_string(), |(_, canonical)| canonical.into());
        prop_assert_eq!(loaded.rule().to_string(), rule, "\n{}", shown);
        prop_assert_eq!(loaded.generation(), &Int::from(writer.generation), "\n{}", shown);
        prop_assert!(cells_of(loaded.pattern()) == writer.cells, "other cells in\n{shown}");
    }
}
