//! Ctrl-C, closed pipes and memory.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use super::{printed, run_with};
use crate::program::PROGRAM;
use crate::terminal::Terminal;

const FOREVER: &str = "function() print('running') while true do end end";

#[test]
fn no_script_survives_ctrl_c() {
    for code in [
        format!("({FOREVER})()"),
        format!("while true do pcall({FOREVER}) print('survived') end"),
        format!("xpcall({FOREVER}, function() while true do end end) print('survived')"),
        format!(
            "while true do coroutine.resume(coroutine.create({FOREVER})) print('survived') end"
        ),
        format!("load({FOREVER}) print('survived')"),
        format!("setmetatable({{}}, {{ __gc = {FOREVER} }}) collectgarbage()"),
        "print('running') io.read()".to_owned(),
        "print('running') pcall(life.command, 'load ping-pong; goto 2^400') print('survived')"
            .into(),
    ] {
        let mut terminal = Terminal::start(&["lua", &code]);
        terminal.wait_for("running");
        terminal.send("\x03");
        assert_eq!(terminal.wait_for_exit(), 130, "{code}");
        assert!(!terminal.text().contains("survived"), "{code}");
    }
}

#[test]
fn the_prompt_and_its_globals_outlive_ctrl_c() {
    let mut terminal = Terminal::start(&[]);
    terminal.wait_for_prompt();
    terminal.enter("lua x = 6");
    terminal.send("lua print(x * 1001) while true do end\r");
    terminal.wait_for("6006");
    terminal.send("\x03");
    terminal.wait_for_prompt();
    assert!(terminal.enter("lua x * 7").contains("42"));
}

#[test]
fn a_script_ends_quietly_when_its_reader_has_gone() {
    for code in ["while true do pcall(print, 1) end", "while true do io.write('1\\n') end"] {
        let mut program = Command::new(PROGRAM);
        program.args(["lua", code]).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = program.spawn().unwrap();
        let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
        assert_eq!(first.unwrap().unwrap(), "1");
        let ended = child.wait_with_output().unwrap();
        assert_eq!((ended.status.code(), &*ended.stderr), (Some(0), &b""[..]), "{code}");
    }
}

#[test]
fn values_past_the_memory_limit_are_an_error() {
    for code in [
        "local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(1000) .. i end",
        "local t, n = {}, life.int('2^16000') for i = 1, 1e9 do t[i] = n + i end",
        "local t = { ('x'):rep(1000) } for _ = 1, 40 do t = { t, t } end life.json(t)",
    ] {
        let message = run_with(&["--memory", "40M"], code).failure();
        assert!(message.contains("script.lua") && message.contains("--memory"), "{message}");
    }
}

#[test]
fn a_million_dropped_patterns_leave_nothing_behind() {
    let code = "local g, most = life.load('glider'), 0
        for i = 1, 1000000 do g:shift(i, 0) most = math.max(most, collectgarbage('count')) end
        print(math.ceil(most))";
    let kilobytes: u32 = printed(code).parse().unwrap();
    assert!(kilobytes < 500, "{kilobytes} kB");
}

#[test]
fn the_cells_of_dropped_patterns_are_reclaimed_even_while_lua_sees_no_need() {
    // Each soup takes about 150 kB, so together they are several times the limit.
    let code = "collectgarbage('stop')
        for seed = 1, 300 do life.soup { size = '1024x1024', seed = seed } end print('done')";
    assert_eq!(run_with(&["--memory", "16M"], code).output(), "done");
}
