//! Reads a rule tree: three settings, and then a line for each node, the root last.

use crate::error::Result;
use crate::formats::text::{FilePlace, Line, is_space, span, trim};
use crate::rule::{Automaton, DecisionTree, MAX_STATES};

const SETTINGS: [&str; 3] = ["num_states", "num_neighbors", "num_nodes"];

const NODE_HINT: &str = "a node is its level and then a number for each state; make the tree again";

/// An error points at `heading` if there are no lines.
pub(super) fn read(heading: &FilePlace, lines: &[Line]) -> Result<Automaton> {
    let mut settings: [Option<usize>; 3] = [None; 3];
    let (mut levels, mut branches): (Vec<usize>, Vec<u32>) = Default::default();
    for line in lines {
        let text = trim(span(&line.text, |found| found != '#').0);
        match (text.split_once('='), settings) {
            _ if text.is_empty() => {}
            (Some((key, value)), _) if levels.is_empty() => {
                let (index, value) = read_setting(line, trim(key), trim(value))?;
                settings[index] = Some(value);
            }
            (_, [Some(states), Some(neighbours), Some(_)]) => {
                let level = read_node(line, text, (states, neighbours), &levels, &mut branches)?;
                levels.push(level);
            }
            _ => {
                let hint = format!("give {} before the first node", SETTINGS.join(", "));
                return Err(line.place.error("a setting is missing", hint));
            }
        }
    }
    let end = lines.last().map_or(heading, |line| &line.place);
    let problem = match settings {
        [_, _, Some(nodes)] if nodes != levels.len() => {
            format!("the tree has {} nodes, but num_nodes is {nodes}", levels.len())
        }
        [Some(states), Some(neighbours), _] if levels.last() == Some(&(neighbours + 1)) => {
            return Ok(Automaton::Tree(DecisionTree { states, neighbours, branches }));
        }
        _ => "the tree does not end with its root".into(),
    };
    Err(end.error(problem, "the file may be cut short; download or make it again"))
}

/// Which of the settings it is, and its value.
fn read_setting(line: &Line, key: &str, value: &str) -> Result<(usize, usize)> {
    let index = SETTINGS.iter().position(|known| *known == key).ok_or_else(|| {
        line.error(key, "this is no setting of a tree", format!("use {}", SETTINGS.join(", ")))
    })?;
    match (index, value.parse().unwrap_or(0)) {
        (0, number @ 2..=MAX_STATES) | (1, number @ (4 | 8)) | (2, number @ 1..) => {
            Ok((index, number))
        }
        _ => {
            let allowed = ["from 2 to 256", "4 or 8", "the number of node lines"][index];
            Err(line.error(value, format!("this is not a valid {key}"), format!("it is {allowed}")))
        }
    }
}

/// Adds a node's branches, and gives its level. `levels` are those of the nodes before it.
fn read_node(
    line: &Line,
    text: &str,
    (states, neighbours): (usize, usize),
    levels: &[usize],
    branches: &mut Vec<u32>,
) -> Result<usize> {
    let words: Vec<&str> = text.split(is_space).filter(|word| !word.is_empty()).collect();
    let number = |word: &str| {
        word.parse::<usize>().map_err(|_| line.error(word, "this is not a number", NODE_HINT))
    };
    let level = number(words[0])?;
    if words.len() != states + 1 {
        let problem = format!("the node has {} branches, not {states}", words.len() - 1);
        return Err(line.place.error(problem, NODE_HINT));
    }
    if !(1..=neighbours + 1).contains(&level) {
        let problem = format!("a node's level is from 1 to {}", neighbours + 1);
        return Err(line.place.error(problem, NODE_HINT));
    }
    for word in &words[1..] {
        let branch = number(word)?;
        let problem = match levels.get(branch) {
            _ if level == 1 && branch >= states => format!("there is no state {branch}"),
            None if level > 1 => format!("node {branch} is not defined yet"),
            Some(below) if level > 1 && *below != level - 1 => {
                format!("node {branch} has level {below}, where level {} is needed", level - 1)
            }
            _ => {
                branches.push(branch as u32);
                continue;
            }
        };
        return Err(line.error(word, problem, NODE_HINT));
    }
    Ok(level)
}
