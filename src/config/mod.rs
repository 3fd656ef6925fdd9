//! `.tfsettle.hcl`: where it is, and what it says.

pub mod globs;
mod parse;
mod values;

use crate::settings::Settings;
use crate::syntax::File;
use std::path::{Path, PathBuf};

pub const FILE_NAME: &str = ".tfsettle.hcl";

/// The one file that governs all of the paths.
pub fn find(settings: &Settings) -> Result<Option<PathBuf>, String> {
    let real = settings.paths.iter().filter_map(|path| Some((path, folder_of(path)?)));
    let mut found = real.map(|(path, dir)| (path, above(&dir)));
    let Some((first, file)) = found.next() else { return Ok(None) };
    match found.find(|(_, other)| *other != file) {
        None => Ok(file),
        Some((second, _)) => Err(format!(
            "{} and {} are not under the same {FILE_NAME}; run on one at a time, or use --config",
            first.display(),
            second.display()
        )),
    }
}

/// Adds what the file says to `settings`, and returns the patterns that it excludes.
pub fn load(path: &Path, settings: &mut Settings) -> Result<Vec<globset::Glob>, String> {
    let dir = folder_of(path).filter(|_| path.is_file());
    let dir = dir.ok_or_else(|| format!("there is no configuration file {}", path.display()))?;
    let file = File::read(&dir.join(path.file_name().unwrap_or_default()));
    parse::read(&file, &dir, settings).map_err(|error| {
        let at = file.position(error.offset);
        format!("{}:{}:{}: {}", settings.shown(&file.path), at.line, at.column, error.message)
    })
}

/// The folder that `path` is or is in, with links resolved.
pub fn folder_of(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    if path.is_dir() { &path } else { path.parent()? }.canonicalize().ok()
}

/// The search ends with the repository, so a checkout behaves the same wherever it lies.
fn above(dir: &Path) -> Option<PathBuf> {
    let ends_search = |dir: &&Path| dir.join(FILE_NAME).is_file() || dir.join(".git").exists();
    dir.ancestors().find(ends_search).map(|dir| dir.join(FILE_NAME)).filter(|file| file.is_file())
}
