//! Writes a group of files so that each is wholly old or wholly new, and all change or none do.

mod copies;
pub mod journal;
mod snapshot;

use crate::kit::StateStep;
use crate::outcome::Change;
use crate::outcome::Paths;
pub use copies::remove_leftovers;
use journal::Journal;
pub use snapshot::Snapshot;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// A module that the changes were worked out from.
pub struct Rewrite<'r> {
    pub as_read: &'r Snapshot,
    /// What has to happen to the state afterwards.
    pub steps: &'r BTreeSet<StateStep>,
}

/// A change, and the copy that holds its result.
type Staged<'c> = (&'c Change, TempPath);

pub enum Failure {
    Changed(PathBuf),
    Unwritable(PathBuf, io::Error),
}

impl Failure {
    pub fn describe(&self, paths: &Paths) -> String {
        match self {
            Self::Changed(path) => format!("{} changed after it was read", paths.shown(path)),
            Self::Unwritable(path, error) => {
                format!("cannot write {}: {error}", paths.shown(path))
            }
        }
    }
}

/// Returns the modules' journals, which go when they are dropped.
pub fn write_all(changes: &[&Change], modules: &[Rewrite<'_>]) -> Result<Vec<TempPath>, Failure> {
    let (staged, journals) = prepare(changes, modules)?;
    let mut done: Vec<&Change> = Vec::new();
    for (change, copy) in staged {
        if let Err(failure) = copy.persist(&change.path) {
            let stuck = done.iter().filter(|change| restore(change).is_err());
            let stuck: String = stuck
                .map(|change| format!(", and {} could not be put back", change.shown))
                .collect();
            let error = io::Error::other(format!("{}{stuck}", failure.error));
            return Err(Failure::Unwritable(change.path.clone(), error));
        }
        done.push(change);
    }
    Ok(journals)
}

/// Does all that can fail or run out of space, before the first file is replaced.
fn prepare<'c>(
    changes: &[&'c Change],
    modules: &[Rewrite<'_>],
) -> Result<(Vec<Staged<'c>>, Vec<TempPath>), Failure> {
    // Modules that share a file each bring the same change to it.
    let changes: BTreeMap<&Path, &'c Change> = changes.iter().map(|&it| (&*it.path, it)).collect();
    let mut staged: BTreeMap<&Path, Staged<'c>> = BTreeMap::new();
    for (&path, &change) in &changes {
        let copy = copies::stage(&change.path, &change.after)
            .map_err(|error| Failure::Unwritable(change.path.clone(), error))?;
        staged.insert(path, (change, copy));
    }
    if let Some(path) = modules.iter().find_map(|module| module.as_read.changed_file()) {
        return Err(Failure::Changed(path));
    }
    changes.into_values().try_for_each(check_replaceable)?;

    // One rename with no state step is done or not done, and needs no journal.
    let noted = modules.iter().filter(|it| staged.len() > 1 || !it.steps.is_empty());
    let save = |module: &Rewrite<'_>| {
        let dir = &module.as_read.dir;
        Journal::new(module, &staged)
            .save(dir)
            .map_err(|error| Failure::Unwritable(Journal::path(dir), error))
    };
    let journals = noted.map(save).collect::<Result<_, _>>()?;
    Ok((staged.into_values().collect(), journals))
}

fn check_replaceable(change: &Change) -> Result<(), Failure> {
    let unwritable = |error: io::Error| Failure::Unwritable(change.path.clone(), error);
    let current = match fs::read(&change.path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        other => Some(other.map_err(unwritable)?),
    };
    if current != change.before {
        return Err(Failure::Changed(change.path.clone()));
    }
    check_writable(&change.path).map_err(unwritable)
}

/// A rename needs only the folder's permission, so the file's own is checked here. The mode alone
/// misses another user's file, and opening alone lets root write anything.
fn check_writable(path: &Path) -> io::Result<()> {
    let is_read_only = match fs::OpenOptions::new().write(true).open(path) {
        Ok(file) => file.metadata()?.permissions().readonly(),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => true,
        Err(error) if error.kind() == io::ErrorKind::NotFound => false,
        Err(error) => return Err(error),
    };
    if is_read_only { Err(io::Error::other("it is read-only")) } else { Ok(()) }
}

fn restore(change: &Change) -> io::Result<()> {
    match &change.before {
        Some(before) => Ok(copies::stage(&change.path, before)?.persist(&change.path)?),
        None => fs::remove_file(&change.path),
    }
}

#[cfg(all(test, unix))]
mod tests;
