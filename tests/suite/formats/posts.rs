//! Patterns with the text of a post around them.

use super::reading::notes;
use super::{GLIDER, assert_refused, cells, glider_at};

#[test]
fn a_pattern_after_the_first_code_block_gets_a_note() {
    let fenced = |text: &str| format!("```\n{text}\n```\n");
    for text in [
        format!("[code]{GLIDER}[/code]\nOr:\n[code]{GLIDER}[/code]"),
        format!("> [code]{GLIDER}[/code]\nMine is better:\nx = 3, y = 1\n3o!"),
        "[code]bo$2bo$3o![/code] or [code]3o![/code]".into(),
        format!("[code]{GLIDER}[/code]\n{}", fenced("xs4_33")),
        [GLIDER, "make all", "OO\nOO"].map(fenced).join("And then:\n"),
        [".O\n..O\nOOO", "#Life 1.06\n0 0"].map(fenced).concat(),
        format!("[code]{}{GLIDER}[/code]\n[code]3o![/code]", "#C a remark\n".repeat(30_000)),
    ] {
        assert_eq!(cells(&text), glider_at(0, 0), "{text}");
        assert_eq!(notes(&text).matches("only the first was loaded").count(), 1, "{text}");
    }
    for rest in ["", "It costs $5, too!\n...", &fenced("make all"), "Use [code] tags."] {
        assert_eq!(notes(&format!("[code]{GLIDER}[/code]\n{rest}")), "", "{rest}");
    }
}

#[test]
fn words_after_a_format_with_no_end_mark_are_refused_with_a_way_out() {
    for pattern in ["#Life 1.06\n0 0", "[M2]\n.*$..*$***$", "#Life 1.05\n***"] {
        let text = format!("{pattern}\n\nCheers, Dave");
        assert_refused(&text, ":4:1: ");
        assert_refused(&text, "put the pattern between [code] and [/code]");
        assert_eq!(cells(format!("[code]{pattern}[/code]\nCheers, Dave")), cells(pattern));
    }
}
