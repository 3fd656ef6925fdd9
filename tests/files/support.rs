//! A scratch tree to run the tool in, and one module that needs a fix.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use tempfile::TempDir;
use walkdir::WalkDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_tfsettle");
pub const CODEMODS: &str = "volume-tags,asg-tags,policy-args";

pub const BEFORE: &str = r#"resource "aws_instance" "web" {
  ami         = "ami-1"
  volume_tags = { Name = "web" }
}
"#;

pub const AFTER: &str = r#"resource "aws_instance" "web" {
  ami = "ami-1"

  root_block_device {
    tags = { Name = "web" }
  }
}
"#;

/// Makes the instance drift.
pub const ATTACHMENT: &str = r#"resource "aws_ebs_volume" "data" {
  tags = { Name = "data" }
}

resource "aws_volume_attachment" "data" {
  instance_id = aws_instance.web.id
  volume_id   = aws_ebs_volume.data.id
}
"#;

pub struct Tree(TempDir);

impl Tree {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Every file, hidden ones included.
    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = WalkDir::new(self.0.path()).into_iter().map(|it| it.unwrap().into_path());
        let entry = |path: PathBuf| {
            (path.strip_prefix(self.0.path()).unwrap().to_owned(), fs::read(&path).unwrap())
        };
        paths.filter(|path| path.is_file()).map(entry).collect()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command
    }

    pub fn tfsettle(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(BINARY);
        command.args(["--only", CODEMODS]).args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.tfsettle(arguments))
    }

    /// Rewrites everything that can be rewritten.
    pub fn fix(&self) -> Run {
        self.run(&["--all", "--write"])
    }

    #[track_caller]
    pub fn git_apply(&self, patch: &[u8]) {
        let outside = Self::new().with("patch", patch);
        let mut git = self.command("git");
        git.env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env("GIT_CEILING_DIRECTORIES", std::env::temp_dir());
        Run::of(git.arg("apply").arg(outside.path("patch"))).succeeds();
    }

    /// What `--all` makes of `main.tf`, which must parse. This runs in the test's own process.
    pub fn preview(&self) -> Result<Vec<u8>, Vec<String>> {
        let mut options = tfsettle::Options::default();
        options.all = true;
        options.only = CODEMODS.split(',').map(str::to_owned).collect();
        let mut preview = tfsettle::preview(&[self.path("main.tf")], &options).unwrap();
        if !preview.errors.is_empty() {
            return Err(preview.errors);
        }
        Ok(preview.rewrites.pop().map_or(fs::read(self.path("main.tf")).unwrap(), |it| it.content))
    }
}

/// What `--all` makes of a module of one file.
#[track_caller]
pub fn fixed(text: &str) -> String {
    match Tree::new().with("main.tf", text).preview() {
        Ok(bytes) => String::from_utf8(bytes).unwrap(),
        Err(errors) => panic!("{errors:?} for:\n{text}"),
    }
}

#[track_caller]
pub fn assert_fix(before: &str, after: &str) {
    let result = fixed(before);
    assert!(result == after, "expected:\n{after}\nbut got:\n{result}\nfor:\n{before}");
    assert_eq!(fixed(after), after, "a second run changes the result");
}

#[derive(Debug, PartialEq)]
pub struct Run {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn fails(self) -> Self {
        assert_eq!(self.status, Some(2), "{}", self.stderr);
        self
    }

    /// Checks for `words` on stderr, wherever its lines are wrapped.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        let flowing = self.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(flowing.contains(words), "no {words:?} in:\n{}", self.stderr);
        self
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}
