//! A scratch copy of a scenario, and what a user does in it.

use std::path::{Path, PathBuf};
use std::{fs, thread};

use tempfile::TempDir;
use walkdir::WalkDir;

use super::account::Account;
use super::process::{Finished, run};
use super::{Root, Tags, Toolchain};

pub struct Workspace {
    folder: TempDir,
    pub account: Account,
}

pub fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

impl Workspace {
    pub fn empty(toolchain: Toolchain) -> Self {
        let folder = TempDir::with_prefix("converge-").unwrap();
        Self { folder, account: Account::new(toolchain) }
    }

    pub fn new(scenario: &str, toolchain: Toolchain) -> Self {
        let workspace = Self::empty(toolchain);
        workspace.overlay(scenario);
        workspace
    }

    /// The code as it now stands, with no state, in an empty account.
    pub fn fresh_copy(&self) -> Self {
        let copy = Self::empty(self.account.toolchain);
        copy.copy_code(self.folder.path(), "");
        copy
    }

    pub fn overlay(&self, scenario: &str) {
        self.copy_code(&project_path("tests/convergence/scenarios").join(scenario), "");
    }

    pub fn copy_code(&self, source: &Path, destination: &str) {
        let entries = WalkDir::new(source).into_iter().filter_entry(|entry| {
            let name = entry.file_name().to_string_lossy();
            !name.starts_with(".terraform") && !name.contains(".tfstate")
        });
        for file in entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
            let target = self.path(destination).join(file.path().strip_prefix(source).unwrap());
            fs::create_dir_all(target.parent().unwrap()).unwrap();
            fs::copy(file.path(), target).unwrap();
        }
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).expect(file)
    }

    pub fn write(&self, file: &str, content: &str) {
        fs::write(self.path(file), content).expect(file);
    }

    pub fn remove(&self, file: &str) {
        fs::remove_file(self.path(file)).expect(file);
    }

    pub fn root(&self, folder: &str) -> Root<'_> {
        Root { account: &self.account, folder: self.path(folder) }
    }

    pub fn tags(&self) -> Tags {
        Tags::read(&self.account)
    }

    pub fn tfsettle(&self, arguments: &[&str]) -> Finished {
        let mut command = self.account.command(env!("CARGO_BIN_EXE_tfsettle"));
        let finished = run(command.args(arguments).current_dir(self.folder.path()));
        // The test runner shows this only if the test fails.
        println!("$ tfsettle {}\n{}{}", arguments.join(" "), finished.stderr, finished.stdout);
        finished
    }

    /// Runs `tfsettle --write`, and checks that it leaves tidy code and nothing more to do.
    #[track_caller]
    pub fn rewrite(&self, options: &[&str]) -> Finished {
        let mut arguments = options.to_vec();
        if self.account.toolchain.program == "tofu" {
            arguments.extend(["--tool", "tofu"]);
        }
        let rewrite = self.tfsettle(&[&["--write"], &arguments[..]].concat()).succeeded();
        self.root("").terraform(&["fmt", "-check", "-diff", "-recursive"]).succeeded();
        let again = self.tfsettle(&[&["--check"], &arguments[..]].concat()).succeeded();
        assert!(!again.stdout.contains("\n@@ "), "a second run has more to change");
        rewrite
    }

    /// Runs printed commands as they are.
    #[track_caller]
    pub fn sh(&self, commands: &str) {
        self.write("commands.sh", commands);
        let mut shell = self.account.command("sh");
        run(shell.args(["-e", "commands.sh"]).current_dir(self.folder.path())).succeeded();
    }

    /// Rewrites and imports. Returns the findings and caveats.
    #[track_caller]
    pub fn migrate(&self, options: &[&str]) -> String {
        let rewrite = self.rewrite(options);
        self.sh(&rewrite.stdout);
        rewrite.stderr
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        if thread::panicking() {
            self.folder.disable_cleanup(true);
            println!("the workspace is kept in {}", self.folder.path().display());
        }
    }
}
