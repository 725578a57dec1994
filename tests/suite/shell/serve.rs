//! `serve`, as another program would use it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::program::{Folder, PROGRAM, failure, with_default_signals};

struct Session {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Session {
    fn start() -> Self {
        let mut command = with_default_signals(PROGRAM);
        command.arg("serve").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        Self { answers: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn send(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    fn ask(&mut self, line: &str) -> Value {
        self.send(line);
        self.receive()
    }

    fn end(mut self) {
        assert_eq!(self.ask("quit"), json!({}));
        assert!(self.child.wait().unwrap().success());
        assert_eq!(self.answers.lines().count(), 0);
    }
}

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let mut session = Session::start();
    assert_eq!(session.ask("load glider"), json!({}));
    assert_eq!(session.ask("pop"), json!({"population": "5"}));
    assert_eq!(session.ask(""), json!({}));
    assert_eq!(session.ask("# nothing"), json!({}));
    assert_eq!(session.ask("3o!"), json!({}));
    assert_eq!(session.ask("step 2; pop"), json!({"population": "3"}));
    assert_eq!(
        session.ask("pop; rule"),
        json!({"results": [{"population": "3"}, {"rule": "B3/S23"}]})
    );
    assert!(session.ask("save -")["text"].as_str().unwrap().ends_with("\n3o!\n"));
    assert!(session.ask("save - --format png")["base64"].as_str().unwrap().starts_with("iVBORw0K"));
    assert_eq!(session.ask("lua print(1) print(2)"), json!({"text": "1\n2\n"}));
    session.end();
}

#[test]
fn an_error_is_an_answer_and_changes_nothing() {
    let mut session = Session::start();
    session.ask("load acorn");
    assert_eq!(session.ask("lod glider")["hint"], "did you mean `load`?");
    for line in ["load -", "load 'open", "view", "serve", "x = 3, y = 1, rule = nonsense", "step x"]
    {
        assert!(session.ask(line)["error"].is_string(), "{line}");
    }
    assert_eq!(session.ask("pop; lod")["results"], json!([{"population": "7"}]));
    assert_eq!(session.ask("pop glider nothing lwss")["results"][2]["population"], "9");
    session.end();
}

#[test]
fn a_line_too_long_for_the_memory_gets_one_answer() {
    for end in ["\r\n", "\r"] {
        let input = format!("load glider{end}#{}{end}pop", "x".repeat(3 << 20));
        let answers = Folder::new().pipe(&["serve", "--memory", "4M"], input).objects();
        assert_eq!(answers.len(), 3);
        assert!(answers[1]["error"].as_str().unwrap().contains("memory limit"));
        assert_eq!(answers[2]["population"], "5");
    }
}

#[cfg(unix)]
#[test]
fn a_script_cannot_disturb_the_conversation() {
    let mut session = Session::start();
    session.send(r#"lua io.write("noise\n"):flush() print(io.read())"#);
    assert_eq!(session.ask("pop"), json!({"text": "nil\n"}));
    assert_eq!(session.receive(), json!({"population": "0"}));
    let refused = session.ask(r#"lua life.search{patterns = "-"}"#);
    assert!(refused["error"].as_str().unwrap().contains("`serve` is reading"), "{refused}");
    session.end();
}

#[cfg(unix)]
#[test]
fn an_interrupt_stops_only_the_command_in_hand() {
    let mut session = Session::start();
    session.send(r#"lua io.stderr:write("busy\n") while true do end"#);
    let mut messages = BufReader::new(session.child.stderr.take().unwrap()).lines();
    assert_eq!(messages.next().unwrap().unwrap(), "busy");
    crate::program::interrupt(&session.child);
    assert_eq!(session.receive(), json!({"error": "interrupted", "hint": null}));
    assert_eq!(session.ask("pop"), json!({"population": "0"}));
    session.end();
}

#[test]
fn it_is_not_a_command_among_others() {
    assert!(failure("serve").contains("start `lifeleap serve`"));
}
