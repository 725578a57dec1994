//! `life`, patterns, errors, and the names that scripts rely on.

use lifeleap::operations::{self, Role};

use super::{assert_refused, assert_values, complaint, printed};
use crate::program::{Folder, output};

#[test]
fn the_promised_lines_run_as_written() {
    let folder = Folder::new();
    folder.write(
        "promised.lua",
        r#"
local glider = life.load("glider")                  -- any PATTERN
local far = glider:advance("2^100")                 -- an integer, a whole float up to 2^53, or text
print(far:population(), far:bounds().x)             -- exact at any size
local pair = glider + glider:transform("rot180"):shift(20, 20)   -- union; `-`, `&`, `~` and `==` work too
print(glider:identify().period, pair:settle().lifespan)          -- the JSON fields, as a table
pair:save("pair.rle")
print(life.command("load acorn; goto 100; pop").population)      -- runs commands; gives the last result
"#,
    );
    let lines = folder.output("run promised.lua");
    let lifespan = folder.json("settle pair.rle")["lifespan"].as_str().unwrap().to_owned();
    assert_eq!(lines, format!("5\t{}\n4\t{lifespan}\n76", 1u128 << 98));
    assert_eq!(folder.output("pop pair.rle"), "10");
}

/// Every name, as the manual writes it.
fn names() -> Vec<String> {
    // A userdata hides its metatable, so the methods are found by trying each word in the source.
    let source = [
        include_str!("../../../src/shell/lua/pattern.rs"),
        include_str!("../../../src/shell/lua/integer.rs"),
    ];
    let is_letter = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let words = source.iter().flat_map(|text| text.split(|c| !is_letter(c)));
    let words: Vec<&str> = words.chain(operations::ALL.iter().map(|it| it.name)).collect();
    let listing = printed(&format!(
        "for name in pairs(life) do print('life.' .. name) end
        for prefix, value in pairs {{ ['p:'] = life.load('glider'), ['n:'] = life.int(1) }} do
          for word in ('{}'):gmatch('%S+') do if value[word] then print(prefix .. word) end end
        end",
        words.join(" ")
    ));
    let mut names: Vec<String> = listing.lines().map(str::to_owned).collect();
    names.sort();
    names.dedup();
    names
}

#[test]
fn the_names_are_frozen() {
    assert_eq!(names(), include_str!("names.txt").lines().collect::<Vec<_>>());
}

#[test]
fn every_operation_is_a_function_or_a_method() {
    let names = names();
    for operation in operations::ALL {
        let owner = if operation.role == Role::Standalone { "life." } else { "p:" };
        assert!(names.contains(&format!("{owner}{}", operation.name)), "{}", operation.name);
    }
}

#[test]
fn a_file_cannot_stand_in_for_a_pattern_that_is_passed() {
    let folder = Folder::new();
    folder.write("@(argument)", "9o!");
    let code = "life.load('block'):paste(life.load('glider'), 9, 9):population()";
    assert_eq!(folder.run(&["lua", code]).output(), "9");
}

#[test]
fn options_are_spelled_as_flags_are_and_queries_take_a_generation_and_a_rule() {
    assert_values(&[
        (
            "g:info { at = 8, rule = 'HighLife', json = true }.rule, g:cells(nil, { at = 8 })[1].x",
            "B36/S23 3",
        ),
        (
            "g:set(5, 5, { color = 'red' }):colour(5, 5), g:growth { csv = true }.class",
            "#ff0000 bounded",
        ),
        (
            "g:text('svg', { ['cell-size'] = 9 }) == g:text('svg', { cell_size = 9, core = false })",
            "true",
        ),
        ("g:text('svg', { grid = false }) == g:text('svg', { no_grid = true })", "true"),
        ("g:text('svg', { no_grid = false }) == g:text('svg')", "true"),
        ("g:text('rle', { grid = false }) == g:text('rle')", "true"),
        (
            "g:text('svg', { no_grid = true }) == g:text('svg'), g:save('-') == g:text()",
            "false true",
        ),
        (
            "g:with_colour() == g, g:with_board() == g, g:shift(0, 0, 'spare') == g",
            "true true true",
        ),
        ("g:plot { to = 1, format = 'csv' } == 'generation,population\\n0,5\\n1,5\\n'", "true"),
    ]);
}

#[test]
fn messages_are_in_the_terms_of_lua_unless_a_command_was_written() {
    let cases = [
        (
            "g:identify { bogus = 1 }",
            "it takes `max`, `period`, `statistics`, `region`, `at`, `rule`",
        ),
        ("g:identify { max = 1, period = 2 }", "`period` cannot be used with `max`"),
        ("g:paste(g, 0, 0, { phase = -1 })", "`phase` cannot be negative"),
        ("g:paste(g, 0, 0, { mode = 'cpy' })", "did you mean `copy`?"),
        ("g:paste(g, 0)", "paste: expected an integer, got nil"),
        ("g:paint()", "the colour is missing\n  hint: give it, or `random`"),
        ("g:text('gif', { frames = 10^9 })", "`frames` is past the limit"),
        ("g:plot { to = 0 }", "a later `to`, or an earlier `from`"),
        ("life.load('qqqqqq')", "`life.patterns` lists"),
    ];
    assert_refused(&cases);
    for (code, _) in cases {
        assert!(!complaint(&format!("g = life.load('glider') {code}")).contains("--"), "{code}");
    }
    assert_refused(&[("life.command('plot --to 0')", "a later --to")]);
    let script = "life.load('block'):find('block', { limit = 0 })
        life.command('load block; find block --limit 0')";
    let warnings = super::run_with(&[], script).stderr;
    assert!(
        warnings.contains("raise `limit`\n") && warnings.ends_with("raise --limit\n"),
        "{warnings}"
    );
}

#[test]
fn searches_that_a_script_saved_merge_to_the_whole() {
    let code = "for name, range in pairs { a = '0..3', b = '3..7' } do
          local file <close> = io.open(name, 'w')
          file:write(life.json(life.search { seed = 's', range = range }))
        end
        print(life.json(life.merge { 'b', 'a' }) == life.json(life.search { seed = 's', range = '0..7' }))";
    assert_eq!(printed(code), "true");
}

#[test]
fn the_manual_describes_every_name() {
    let manual = include_str!("../../../docs/lua.md");
    let rows: String = manual.lines().filter(|line| line.starts_with('|')).collect();
    for name in names() {
        let is_described = ["(", "`"].iter().any(|end| rows.contains(&format!("`{name}{end}")));
        assert!(is_described, "docs/lua.md does not describe {name}");
    }
}

#[test]
fn operators_work_on_cells_and_equality_ignores_the_rest() {
    assert_values(&[
        ("(g + g:shift(1, 0)):population(), (g | g:shift(9, 0)):population()", "8 10"),
        ("(g - g:shift(1, 0)):population(), (g & g:shift(1, 0)):population()", "3 2"),
        ("(g ~ g:shift(1, 0)):population(), (g ~ g):bounds()", "6 nil"),
        ("g:advance(4) == g:shift(1, 1), g:advance(4) == g, g == life.int(1)", "true false false"),
        ("g:with_rule('HighLife') == g, (g:with_rule('HighLife') + g):rule()", "true B36/S23"),
        ("g", "glider: generation 0, population 5"),
    ]);
}

#[test]
fn methods_answer_and_edit_as_the_commands_do() {
    assert_values(&[
        ("g:population { 0, 2, 2, 1 }, g:population '0,0,3,1', g:population(g:bounds())", "2 1 5"),
        ("g:population { state = 1 }, g:population({ 0, 0, 3, 1 }, { state = 0 })", "5 2"),
        ("life.json(g:cells { 0, 0, 3, 2 })", r#"[{"x":1,"y":0},{"x":2,"y":1}]"#),
        ("life.from_cells(g:shift('2^70', 0):cells()) == g:shift('2^70', 0)", "true"),
        ("life.from_cells({ { 0, 0, 'red' } }, { rule = 'Seeds' }):colour(0, 0)", "#ff0000"),
        ("life.from_cells({}, { rule = 'Seeds' }):rule(), life.rule('23/3')", "B2/S B3/S23"),
        ("g:is_alive(1, 0), g:is_alive(0, 0), g:set(-3, 0):unset(1, 0):bounds().y", "true false 0"),
        ("g:advance(9):at(8):offset_to(g)", "-2 -2"),
        ("g:offset_to(g:advance()) == nil, g:advance(400):normalise() == g", "true true"),
        ("g:advance(8):advance(-8) == g, g:with_generation(7):advance():generation()", "true 8"),
        ("g:crop { 0, 2, 9, 9 }:population(), g:erase { 0, 2, 9, 9 }:population()", "3 2"),
        ("g:paste(g, 9, 9, { transform = 'rot90' }):find(g).matches[2].transform", "rot90"),
        ("life.load('r-pentomino'):at('2^40'):find('glider', { count = true }).total", "6"),
        ("g:paint('red'):colour(1, 0), g:with_colour(true):colour(1, 0)", "#ff0000 #ffffff"),
        ("g:paint { random = true }:with_colour(false):colour(1, 0)", "nil"),
        (
            "g:with_board('20x15', 'wrap'):rule(), g:info().author",
            "B3/S23:T20,15 Richard Guy, 1970",
        ),
        ("g:speed().speed, life.load('gosper-gun'):growth().class", "c/4 diagonal linear"),
        ("life.load('acorn'):settle { max = 100 }.lifespan", "nil"),
        ("life.soup { seed = 'lifeleap0' }:settle().lifespan", "487"),
        ("life.load(g:text()) == g, g:text('plaintext'):match('O+\\n$'):len()", "true 4"),
        (
            "g:text('png'):sub(2, 4), #g:show() > 0, g:plot { to = 8 }:match('%a+')",
            "PNG true Population",
        ),
        ("life.patterns('loafer')[1].period == 7, #life.patterns() >= 100", "true true"),
        ("life.search { seed = 'lifeleap', range = '0..2' }.census[1].count", "18"),
    ]);
}

#[test]
fn only_set_current_and_command_change_the_universe() {
    let untouched = "life.load('block'):set(5, 5):paste(life.current(), 9, 9):settle()";
    assert_eq!(output(&format!("load acorn; load glider; lua x = {untouched}; undo; pop")), "7");
    let replaced = "load glider; lua life.set_current(life.current():advance(4)); bbox; undo; bbox";
    assert_eq!(output(replaced), "1 1 3 3\n0 0 3 3");
    assert_eq!(
        output("lua life.command('load acorn; store a; new'); lua life.load('@a'):population()"),
        "7"
    );
    assert_eq!(printed("io.write(life.command('load blinker; save -'):match('3o!'))"), "3o!");
}

#[test]
fn typed_code_keeps_its_globals_and_prints_expressions() {
    assert_eq!(
        output("lua x = 20; lua x + 1, 'a'; lua {x = x}; lua io.write('b')"),
        "21\ta\n{\"x\":20}\nb"
    );
}

#[test]
fn a_script_gets_its_arguments_and_finds_modules_beside_it() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("tools")).unwrap();
    folder.write("tools/helper.lua", "return 'helped'");
    let code = "\u{feff}#!/usr/bin/env lifeleap\nio.write(require('helper'), ' ') print(arg[0], #arg, ...)";
    folder.write("tools/main.lua", code);
    let outcome = folder.run(&["run", "tools/main.lua", "a b", "-1"]);
    assert_eq!(outcome.output(), "helped tools/main.lua\t2\ta b\t-1");
    let outcome = folder.run(&["run", "tools/main.lua", "--region", "1", "2", "3", "4"]);
    assert_eq!(outcome.output(), "helped tools/main.lua\t5\t--region\t1\t2\t3\t4");
}

#[test]
fn json_and_csv_keep_integers_exact_and_quote_text() {
    assert_values(&[
        (
            "life.json { b = { 1, 2.5, true }, a = 'x\"', c = {} }",
            r#"{"a":"x\"","b":[1,2.5,true],"c":[]}"#,
        ),
        (
            "life.json { life.int('2^64'), math.mininteger }",
            r#"["18446744073709551616","-9223372036854775808"]"#,
        ),
        ("life.json { [2] = 'b', [10] = 'a' }", r#"{"2":"b","10":"a"}"#),
    ]);
    let lists = "io.write(life.csv { { 'a,b', life.int('2^64') }, { true, 0.5 } })";
    assert_eq!(printed(lists), "\"a,b\",18446744073709551616\ntrue,0.5");
    let formulas =
        "io.write(life.csv { { '=1+1', ' @x', '-a', '+A1', '-5', -5, life.int('-2^64'), 'a=b' } })";
    assert_eq!(printed(formulas), "'=1+1,' @x,'-a,'+A1,-5,-5,-18446744073709551616,a=b");
    assert_eq!(printed("io.write(life.csv({ { y = 2 } }, { 'x', 'y' }))"), "x,y\n,2");
}

#[test]
fn errors_give_the_file_the_line_and_the_cause() {
    assert_refused(&[
        ("x = = 1", "unexpected symbol"),
        ("error('boom')", "boom"),
        ("error('boom', 0)", "boom"),
        ("coroutine.wrap(function() life.load('glidr') end)()", "did you mean `glider`"),
        ("life.load('glider', { rool = 'B3/S23' })", "`rool` is not an option"),
        ("life.command('goto -1')", "cannot go back"),
        ("g.advance(1)", "with a colon"),
        ("x = g + 1", "expected a pattern, got integer"),
        (
            "g:identify { mx = 1 }",
            "`mx` is not an option of `identify`\n  hint: did you mean `max`?",
        ),
        ("g:identify('acorn')", "expected a table of options"),
        ("g:crop { 0, 0, 0, 1 }", "holds no cell"),
        ("g:with_rule('B9/S')", "B9/S"),
        ("life.load('gosper-gun'):at(2^32):cells()", "does not fit"),
        ("life.files('nowhere')", "nowhere"),
        ("t = {} t.t = t life.json(t)", "holds itself"),
        ("life.json(g)", "cannot be written"),
        ("life.csv { { x = 1 } }", "columns"),
        ("life.command('run script.lua')", "nested"),
    ]);
    let nested = complaint("#!shebang\nlocal function f()\n  life.load('nothing')\nend\nf()");
    assert!(nested.contains("script.lua:3: ") && nested.contains("called from script.lua:5"));
}

#[test]
fn pcall_catches_an_error_of_life_as_text() {
    let code = "local ok, problem = pcall(life.load, 'glidr') print(ok, problem:match('^%S+ %S+'))";
    assert_eq!(printed(code), "false script.lua:1: `glidr`");
    let yielding = "print(coroutine.wrap(function() pcall(coroutine.yield, 7) end)())";
    assert_eq!(printed(yielding), "7");
}

#[test]
fn a_script_for_golly_is_told_where_to_look() {
    for code in ["local g = golly()", "require 'gplus.strict'", "local op = require 'oplus'"] {
        assert!(complaint(code).contains("docs/from-golly.md"), "{code}");
    }
}
