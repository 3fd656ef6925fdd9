//! Runs a command to its end and keeps what it printed.

use std::process::{Command, Stdio};

pub struct Finished {
    command: String,
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    #[track_caller]
    pub fn succeeded(self) -> Self {
        let Self { command, code, stdout, stderr } = &self;
        assert_eq!(*code, Some(0), "{command}\n{stdout}\n{stderr}");
        self
    }
}

pub fn run(command: &mut Command) -> Finished {
    let words: Vec<_> = command.get_args().map(|word| word.to_string_lossy()).collect();
    let description = format!("{} {}", command.get_program().display(), words.join(" "));
    let output = command.stdin(Stdio::null()).output().expect(&description);
    Finished {
        command: description,
        code: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}
