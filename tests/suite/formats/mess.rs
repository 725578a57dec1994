//! Every format, under every combination of what mail, forums and editors do to a text.

use lifeleap::{Format, Rule, Universe};
use proptest::prelude::*;
use proptest::sample::select;

use super::{cells, gzip, written};
use crate::oracle::{self, pattern_of};

fn each_line(text: &str, before: &str, after: &str) -> String {
    text.lines().map(|line| format!("{before}{line}{after}\n")).collect()
}

fn in_block(text: &str, kind: usize) -> String {
    let text = text.trim_end();
    match kind {
        0 => format!("Look at this one!\n[code]{text}[/code]\nIt costs $5, too!\n"),
        1 => format!("Found it:\n[CODE]\n{text}\n[/CODE]"),
        2 => format!("## Title\n\nSome prose.\n\n```life\n{text}\n```\n\n```\n3o!\n```"),
        3 => format!("~~~\n{text}\n~~~\nBye!"),
        4 => format!("Code: Select all\n\n{text}"),
        5 => format!("```{text}```"),
        _ => format!("\n\n{text}"),
    }
}

fn encode(text: &str, kind: usize) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    match kind {
        0 => marked.into(),
        1 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        2 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        3 => text.chars().filter_map(|found| u8::try_from(found).ok()).collect(),
        4 => gzip(text),
        _ => text.into(),
    }
}

proptest! {
    #![proptest_config(oracle::seeded(600))]

    #[test]
    fn no_combination_of_mess_changes_the_cells(
        seed: u64,
        form in 0..7_usize,
        block in 0..8_usize,
        indentation in select(&["", "", "    ", "\t", "\u{a0}\u{a0}"][..]),
        quoting in select(&["", "", "> ", ">> ", "> > ", "  > "][..]),
        trailing in select(&["", "  ", "\u{200b}"][..]),
        line_end in select(&["\n", "\r\n", "\r"][..]),
        encoding in 0..7_usize,
    ) {
        let universe = Universe::new(pattern_of(&oracle::soup(seed, 14)), Rule::life())?;
        let rle = written(&universe, Format::Rle);
        let clean = match form {
            0 => written(&universe, Format::Macrocell),
            1 => written(&universe, Format::Plaintext),
            2 => written(&universe, Format::Life106),
            3 => rle.lines().skip(2).collect::<Vec<&str>>().join("\n"),
            4 => rle.to_uppercase(),
            5 => "#Life 1.05\n#D Café\n#P -3 4\n.*\n.\n***".into(),
            _ => rle,
        };
        let indented = each_line(&in_block(&clean, block), indentation, "");
        let messy = each_line(&indented, quoting, trailing).replace('\n', line_end);
        prop_assert_eq!(cells(encode(&messy, encoding)), cells(&clean), "{}", messy);
    }
}
