//! A scratch git repository to run the binary in.

use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;
use walkdir::WalkDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_tfsettle");
/// Keeps the snapshots still when a codemod is added.
pub const CORE: &str = "--only=volume-tags,asg-tags,policy-args";

/// One `policy-args` finding that drifts.
pub fn policy(name: &str) -> String {
    format!(
        r#"resource "aws_autoscaling_policy" "{name}" {{
  policy_type     = "TargetTrackingScaling"
  adjustment_type = "ChangeInCapacity"

  target_tracking_configuration {{
    target_value = 60
  }}
}}
"#
    )
}

/// One `asg-tags` finding that drifts. Both arguments are HCL.
pub fn group(name: &str, key: &str) -> String {
    format!(
        r#"resource "aws_autoscaling_group" "nodes" {{
  name = {name}

  tag {{
    key                 = "kubernetes.io/cluster/{key}"
    value               = "owned"
    propagate_at_launch = true
  }}
}}
"#
    )
}

/// One latent `volume-tags` finding.
pub fn instance(name: &str) -> String {
    format!(
        "resource \"aws_instance\" \"{name}\" {{\n  volume_tags = {{ Name = \"{name}\" }}\n}}\n"
    )
}

pub fn project_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Repo(TempDir);

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{}", self.stderr))
    }
}

impl Repo {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let repo = Self(TempDir::new().unwrap());
        repo.git(&["init", "--quiet", "--initial-branch=main"]);
        files.iter().for_each(|(path, text)| repo.write(path, text));
        repo
    }

    /// Two roots that share a module, a root that needs a person, and a module without callers.
    pub fn estate() -> Self {
        Self::copy_of("tests/cli/estate", "")
    }

    pub fn copy_of(source: &str, target: &str) -> Self {
        let (repo, source) = (Self::with(&[]), project_file(source));
        for entry in WalkDir::new(&source).into_iter().flatten().filter(|it| it.path().is_file()) {
            let path = Path::new(target).join(entry.path().strip_prefix(&source).unwrap());
            repo.write(path.to_str().unwrap(), &fs::read_to_string(entry.path()).unwrap());
        }
        repo
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// A program that sees none of the developer's settings.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>, dir: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path(dir)).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        command
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
        let run = Run::of(self.command("git", ".").args(identity).args(arguments));
        assert_eq!(run.status, 0, "{}", run.stderr);
        run.stdout
    }

    pub fn commit(&self) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--message=change"]);
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.run_in(".", arguments)
    }

    pub fn run_in(&self, dir: &str, arguments: &[&str]) -> Run {
        Run::of(self.command(BINARY, dir).args(arguments))
    }

    /// One key of each finding.
    pub fn found(&self, key: &str, arguments: &[&str]) -> Vec<String> {
        let report = self.run(&[&["--format=json"], arguments].concat()).json();
        let findings = report["findings"].as_array().unwrap().iter();
        findings.map(|finding| finding[key].as_str().unwrap().to_owned()).collect()
    }
}
