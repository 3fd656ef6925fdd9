//! A scratch copy of a scenario, and what a user does in it.

use std::ops::Deref;
use std::{fs, thread};

use serde_json::Value;

use super::account::Account;
use super::process::{Finished, run};
use super::tree::{Tree, project_path};
use super::{Root, Tags, Toolchain};

pub struct Workspace {
    tree: Tree,
    pub account: Account,
}

impl Deref for Workspace {
    type Target = Tree;

    fn deref(&self) -> &Tree {
        &self.tree
    }
}

impl Workspace {
    pub fn empty(toolchain: Toolchain) -> Self {
        Self { tree: Tree::new(), account: Account::new(toolchain) }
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

    pub fn remove(&self, file: &str) {
        fs::remove_file(self.path(file)).expect(file);
    }

    pub fn root(&self, folder: &str) -> Root<'_> {
        Root { account: &self.account, folder: self.path(folder) }
    }

    pub fn tags(&self) -> Tags {
        Tags::read(&self.account)
    }

    /// Each call is a service, an operation and its parameters.
    pub fn live(&self, calls: &[(&str, &str, Value)]) -> Value {
        super::live::read(&self.account, calls)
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
        arguments.retain(|it| *it != "--prove");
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
            self.tree.folder.disable_cleanup(true);
            println!("the workspace is kept in {}", self.folder.path().display());
        }
    }
}
