//! Runs git, and asks it for the tracked files, which `.gitignore` has no say over.

use crate::terraform::source::repository_of;
use std::path::Path;
use std::process::{Command, Stdio};

/// A hook exports these for its own repository. Here the folder says which one is meant.
const REPOSITORY_VARIABLES: [&str; 3] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot run git: {0}")]
    NoGit(#[from] std::io::Error),
    /// The first line of what git said.
    #[error("{0}")]
    Failed(String),
}

pub fn run(repository: &Path, arguments: &[&str]) -> Result<String, Error> {
    output(command(repository).args(arguments))
}

pub fn command(repository: &Path) -> Command {
    let mut command = Command::new("git");
    // A repository's settings can name a program to run as its monitor.
    command.args(["-c", "core.fsmonitor="]).current_dir(repository).stdin(Stdio::null());
    for name in REPOSITORY_VARIABLES {
        command.env_remove(name);
    }
    command
}

pub fn output(command: &mut Command) -> Result<String, Error> {
    let output = command.output()?;
    if output.status.success() {
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    } else {
        let said = String::from_utf8_lossy(&output.stderr);
        Err(Error::Failed(said.lines().next().unwrap_or_default().to_owned()))
    }
}

/// The names in the index, each ended by a NUL. Asking only for the ignored ones is much slower, as
/// git would match each against every pattern.
pub fn tracked_files(repository: &Path) -> Result<String, Error> {
    let data = repository.join(".git");
    if data.is_dir() && !data.join("index").exists() {
        return Ok(String::new());
    }
    run(repository, &["ls-files", "-z", "--recurse-submodules"])
}

/// The repository that `path` is part of for someone in `cwd`: from outside a submodule, the one
/// that holds it.
pub fn repository_for<'p>(path: &'p Path, cwd: &Path) -> Option<&'p Path> {
    let holder = |inner: &&'p Path| {
        let outer = repository_of(inner.parent()?).filter(|_| !cwd.starts_with(inner))?;
        let name = inner.strip_prefix(outer).ok()?.to_str()?;
        let entries = run(outer, &["--literal-pathspecs", "ls-files", "--stage", "--", name]);
        entries.ok()?.starts_with(SUBMODULE_MODE).then_some(outer)
    };
    std::iter::successors(repository_of(path), holder).last()
}

pub const SUBMODULE_MODE: &str = "160000";
