//! `--ask-terragrunt`: has the user's own Terragrunt evaluate a unit.

use std::path::Path;
use std::process::{Command, Stdio};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("terragrunt cannot be asked here before `terragrunt stack generate` has been run")]
    NotGenerated,
    #[error("cannot run terragrunt: {0}")]
    NoTerragrunt(#[from] std::io::Error),
    #[error("`terragrunt render --json` failed: {0}")]
    Failed(String),
    /// It never quotes the output, which may hold secrets.
    #[error("`terragrunt render --json` printed no configuration: {0}")]
    NotJson(#[from] serde_json::Error),
}

pub fn configuration(unit: &Path) -> Result<serde_json::Value, Error> {
    if !unit.is_dir() {
        return Err(Error::NotGenerated);
    }
    let output = Command::new("terragrunt")
        .args(["render", "--json", "--non-interactive", "--no-color", "--log-format=bare"])
        .arg("--log-level=error")
        .current_dir(unit)
        // Go takes its working directory from here, and would keep a path through a link.
        .env("PWD", unit)
        .stdin(Stdio::null())
        .output()?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        let first = said.lines().map(str::trim).find(|line| !line.is_empty());
        return Err(Error::Failed(first.map_or(output.status.to_string(), str::to_owned)));
    }
    let configuration: serde_json::Map<_, _> = serde_json::from_slice(&output.stdout)?;
    Ok(configuration.into())
}
