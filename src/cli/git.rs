//! Asks git which files differ from where a branch began.

use super::config;
use crate::discover::Changed;
use crate::terraform::source;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0} is not in a git repository")]
    NoRepository(PathBuf),
    #[error("git knows no commit `{0}`; fetch it first{detail}", detail = in_brackets(.1))]
    NoCommit(String, Option<Box<Error>>),
    #[error("`{0}` and HEAD share no history; in a shallow clone, run `git fetch --unshallow`{detail}", detail = in_brackets(.1))]
    NoHistory(String, Option<Box<Error>>),
    #[error("cannot run git: {0}")]
    NoGit(#[from] std::io::Error),
    /// The first line of what git said.
    #[error("{0}")]
    Failed(String),
}

impl Error {
    fn into_detail(self) -> Option<Box<Self>> {
        (!matches!(&self, Self::Failed(said) if said.is_empty())).then(|| Box::new(self))
    }
}

fn in_brackets(detail: &Option<Box<Error>>) -> String {
    detail.as_ref().map(|it| format!(" ({it})")).unwrap_or_default()
}

pub fn changed_since(reference: &str, paths: &[PathBuf]) -> Result<Changed, Error> {
    let mut repositories = BTreeSet::new();
    for (path, dir) in paths.iter().filter_map(|path| Some((path, config::folder_of(path)?))) {
        let repository =
            source::repository_of(&dir).ok_or_else(|| Error::NoRepository(path.clone()))?;
        repositories.insert(repository.to_owned());
    }
    let mut files = BTreeSet::new();
    for repository in repositories {
        files.extend(changed_files(&repository, reference)?);
    }
    Ok(Changed { reference: reference.to_owned(), files })
}

/// Committed, staged, unstaged and untracked changes since `reference` and `HEAD` parted.
fn changed_files(repository: &Path, reference: &str) -> Result<Vec<PathBuf>, Error> {
    let git = |arguments: &[&str]| run(repository, arguments);
    let revision = format!("{reference}^{{commit}}");
    let commit = git(&["rev-parse", "--verify", "--quiet", "--end-of-options", &revision])
        .map_err(|error| Error::NoCommit(reference.to_owned(), error.into_detail()))?;
    // `^main` passes, and gives a negated name.
    if commit.starts_with('^') {
        return Err(Error::NoCommit(reference.to_owned(), None));
    }
    let base = git(&["merge-base", commit.trim(), "HEAD"])
        .map_err(|error| Error::NoHistory(reference.to_owned(), error.into_detail()))?;
    let tracked = git(&["diff", "--name-only", "--no-renames", "-z", base.trim(), "--"])?;
    let untracked = git(&["ls-files", "--others", "--exclude-standard", "-z"])?;
    // A report that is being redirected into the tree is untracked too, and must not count.
    let untracked = untracked.split_terminator('\0').filter(|name| is_terraform(name));
    let names = tracked.split_terminator('\0').chain(untracked);
    Ok(names.map(|name| repository.join(name)).collect())
}

fn is_terraform(path: &str) -> bool {
    let path = path.strip_suffix(".json").unwrap_or(path);
    [".tf", ".tofu", ".tfvars", ".hcl"].iter().any(|suffix| path.ends_with(suffix))
}

fn run(repository: &Path, arguments: &[&str]) -> Result<String, Error> {
    let mut command = Command::new("git");
    let output = command.args(arguments).current_dir(repository).stdin(Stdio::null()).output()?;
    if output.status.success() {
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    } else {
        let said = String::from_utf8_lossy(&output.stderr);
        Err(Error::Failed(said.lines().next().unwrap_or_default().to_owned()))
    }
}
