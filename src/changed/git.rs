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
        // `^main` passes, and gives a negated name.
        .and_then(|name| if name.starts_with('^') { Err(String::new()) } else { Ok(name) })
        .map_err(|detail| {
            fail(format!("git knows no commit `{reference}`; fetch it first"), detail)
        })?;
    let base = git(&["merge-base", commit.trim(), "HEAD"]).map_err(|detail| {
        let advice = "in a shallow clone, run `git fetch --unshallow`";
        fail(format!("`{reference}` and HEAD share no history; {advice}"), detail)
    })?;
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
