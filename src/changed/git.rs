//! Asks git which files differ from where a branch began.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Committed, staged, unstaged and untracked changes since `reference` and `HEAD` parted.
pub fn changed_files(repository: &Path, reference: &str) -> Result<Vec<PathBuf>, String> {
    let git = |arguments: &[&str]| run(repository, arguments);
    let fail = |what: String, detail: String| {
        if detail.is_empty() { what } else { format!("{what} ({detail})") }
    };
    let revision = format!("{reference}^{{commit}}");
    let commit = git(&["rev-parse", "--verify", "--quiet", "--end-of-options", &revision])
        .map_err(|detail| {
            fail(format!("git knows no commit `{reference}`; fetch it first"), detail)
        })?;
    let base = git(&["merge-base", commit.trim(), "HEAD"]).map_err(|detail| {
        let advice = "in a shallow clone, run `git fetch --unshallow`";
        fail(format!("`{reference}` and HEAD share no history; {advice}"), detail)
    })?;
    let tracked = git(&["diff", "--name-only", "--no-renames", "-z", base.trim(), "--"])?;
    let untracked = git(&["ls-files", "--others", "--exclude-standard", "-z"])?;
    let names = tracked.split_terminator('\0').chain(untracked.split_terminator('\0'));
    Ok(names.map(|name| repository.join(name)).collect())
}

fn run(repository: &Path, arguments: &[&str]) -> Result<String, String> {
    let mut command = Command::new("git");
    let output = command.args(arguments).current_dir(repository).stdin(Stdio::null()).output();
    let output = output.map_err(|error| format!("cannot run git: {error}"))?;
    if output.status.success() {
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    } else {
        Err(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default().to_owned())
    }
}
