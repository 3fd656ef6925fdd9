use assert_cmd::cargo::cargo_bin_cmd;
use std::fs;
use std::path::Path;
use tempfile::TempDir;

pub const PROVIDER: &str = "provider \"aws\" {\n  region = \"us-east-1\"\n}\n";

/// A group with these arguments, and one inline tag.
pub fn group(arguments: &str) -> String {
    format!(
        "resource \"aws_autoscaling_group\" \"web\" {{\n{arguments}\n  tag {{\n    key = \"Team\"\n    \
         value = \"shop\"\n    propagate_at_launch = true\n  }}\n}}\n"
    )
}

pub fn call(name: &str, source: &str, arguments: &str) -> String {
    format!("module \"{name}\" {{\n  source = \"{source}\"\n{arguments}\n}}\n")
}

pub struct Tree(TempDir);

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Tree {
    /// A repository with these files. Texts for the same path are joined.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let tree = Self(tempfile::tempdir().unwrap());
        fs::create_dir(tree.path().join(".git")).unwrap();
        for (name, text) in files {
            let path = tree.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, fs::read_to_string(&path).unwrap_or_default() + text).unwrap();
        }
        tree
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.run_with(arguments, &[])
    }

    pub fn run_with(&self, arguments: &[&str], environment: &[(&str, &str)]) -> Run {
        let mut command = cargo_bin_cmd!("tfsettle");
        command.current_dir(self.path()).args(arguments).envs(environment.iter().copied());
        let output = command.output().unwrap();
        Run {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    /// The import commands that are not commented out.
    pub fn commands(&self) -> Vec<&str> {
        let is_command =
            |line: &&str| line.contains(" import ") && !line.starts_with(['#', ' ', '+', '-']);
        self.stdout.lines().filter(is_command).collect()
    }

    /// The last word of each command, unquoted.
    pub fn ids(&self) -> Vec<&str> {
        self.commands().into_iter().map(|line| line.rsplit('\'').nth(1).unwrap()).collect()
    }

    /// Whether stderr holds `text`, however it is wrapped.
    pub fn says(&self, text: &str) -> bool {
        self.stderr.split_whitespace().collect::<Vec<_>>().join(" ").contains(text)
    }
}
