//! Filling a tree, and running tfsettle and git in it.

use super::{Run, Tree, project_path};
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};
use walkdir::WalkDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_tfsettle");
/// Keeps results still when a codemod is added.
pub const CORE: &str = "--only=volume-tags,asg-tags,policy-args";

pub const RECORD: &str = ".tfsettle-record.json";

impl Tree {
    /// A git repository with these files, not yet added. Texts for the same path are joined.
    pub fn repo(files: &[(&str, &str)]) -> Self {
        let tree = Self::new();
        tree.git(&["init", "--quiet", "--initial-branch=main"]);
        for (name, text) in files {
            tree.write(name, fs::read_to_string(tree.path(name)).unwrap_or_default() + text);
        }
        tree
    }

    /// A git repository with a copy of one of the project's folders.
    pub fn copy_of(source: &str, destination: &str) -> Self {
        let tree = Self::repo(&[]);
        tree.copy_code(&project_path(source), destination);
        tree
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    /// Every file, hidden ones included, but for the records, which hold the time.
    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let top = self.folder.path();
        let paths = WalkDir::new(top).into_iter().map(|it| it.unwrap().into_path());
        let entry =
            |path: PathBuf| (path.strip_prefix(top).unwrap().to_owned(), fs::read(&path).unwrap());
        paths.filter(|path| path.is_file() && !path.ends_with(RECORD)).map(entry).collect()
    }

    /// A program that inherits only `PATH`, and finds no settings or repository of git's outside.
    pub fn command_in(&self, dir: &str, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path(dir)).env_clear();
        command.env("PATH", env::var_os("PATH").unwrap());
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CEILING_DIRECTORIES", env::temp_dir());
        command
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        self.command_in(".", program)
    }

    pub fn tfsettle(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(BINARY);
        command.args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.run_with(arguments, &[])
    }

    pub fn run_with(&self, arguments: &[&str], environment: &[(&str, &str)]) -> Run {
        Run::of(self.tfsettle(arguments).envs(environment.iter().copied()))
    }

    pub fn run_in(&self, dir: &str, arguments: &[&str]) -> Run {
        Run::of(self.command_in(dir, BINARY).args(arguments))
    }

    /// A folder for `PATH`, with a shell script in the place of `program`.
    #[cfg(unix)]
    pub fn stand_in(program: &str, script: &str) -> Self {
        use std::os::unix::fs::PermissionsExt;
        let bin = Self::new().with(program, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(bin.path(program), PermissionsExt::from_mode(0o755)).unwrap();
        bin
    }

    /// `PATH`, with this folder before all others.
    #[cfg(unix)]
    pub fn first_on_path(&self) -> String {
        format!("{}:{}", self.folder.path().display(), env::var("PATH").unwrap())
    }

    /// Rewrites everything that the `CORE` codemods can.
    pub fn fix(&self) -> Run {
        self.run(&[CORE, "--all", "--write"])
    }

    /// One key of each finding.
    pub fn found(&self, key: &str, arguments: &[&str]) -> Vec<String> {
        let report = self.run(&[&["--format=json"], arguments].concat()).json();
        let findings = report["findings"].as_array().unwrap().iter();
        findings.map(|finding| finding[key].as_str().unwrap().to_owned()).collect()
    }

    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
        Run::of(self.command("git").args(identity).args(arguments)).succeeds().stdout
    }

    pub fn commit(&self) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--message=change"]);
    }

    #[track_caller]
    pub fn git_apply(&self, patch: impl AsRef<[u8]>) {
        let outside = Self::new().with("patch", patch);
        self.git(&["apply", outside.path("patch").to_str().unwrap()]);
    }
}
