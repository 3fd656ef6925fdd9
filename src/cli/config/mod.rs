//! `.tfsettle.hcl`: where it is, and what it says.

pub mod globs;
mod parse;
mod roots;

use super::{Error, Settings};
use crate::outcome::{Location, Message};
use crate::syntax::{File, Span};
use std::path::{Path, PathBuf};

pub const FILE_NAME: &str = ".tfsettle.hcl";

/// The one file that governs all of the paths.
pub fn find(paths: &[PathBuf]) -> Result<Option<PathBuf>, Error> {
    let real = paths.iter().filter_map(|path| Some((path, folder_of(path)?)));
    let mut found = real.map(|(path, dir)| (path, above(&dir)));
    let Some((first, file)) = found.next() else { return Ok(None) };
    match found.find(|(_, other)| *other != file) {
        None => Ok(file),
        Some((second, _)) => Err(Error::TwoConfigurations(first.clone(), second.clone())),
    }
}

/// Adds what the file says to `settings`, and returns the patterns that it excludes.
pub fn load(path: &Path, settings: &mut Settings) -> Result<Vec<globset::Glob>, Error> {
    let dir = folder_of(path).filter(|_| path.is_file());
    let dir = dir.ok_or_else(|| Error::NoConfiguration(path.to_owned()))?;
    let file = File::read(&dir.join(path.file_name().unwrap_or_default()));
    parse::read(&file, &dir, settings).map_err(|error| {
        let location = Location::new(&settings.paths, &file, Span::at(error.offset));
        Error::Configuration(Box::new(Message::at(location, error.message)))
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
