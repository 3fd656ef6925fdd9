//! Writes a group of files so that each is wholly old or wholly new, and all change or none do.
//!
//! Renames are atomic one at a time, so a kill can leave a module half written. The copies still
//! to be renamed are named after that very state of the module, and `resume` goes on from there.

mod copies;
mod order;
mod snapshot;

use crate::report::Change;
use crate::settings::Settings;
pub use copies::leftovers;
pub use order::Order;
pub use snapshot::Snapshot;
use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use tempfile::TempPath;

pub enum Failure {
    Changed(PathBuf),
    Unwritable(PathBuf, io::Error),
}

impl Failure {
    pub fn describe(&self, settings: &Settings) -> String {
        match self {
            Self::Changed(path) => format!("{} changed after it was read", settings.shown(path)),
            Self::Unwritable(path, error) => {
                format!("cannot write {}: {error}", settings.shown(path))
            }
        }
    }
}

/// `modules` are those that the changes were worked out from, as they were read.
pub fn write_all(changes: &[&Change], modules: &[&Snapshot]) -> Result<(), Failure> {
    let mut seen = BTreeSet::new();
    let changes: Vec<&Change> =
        changes.iter().copied().filter(|change| seen.insert(&change.path)).collect();
    let folders: BTreeSet<&Path> = changes.iter().filter_map(|it| it.path.parent()).collect();
    for leftover in folders.into_iter().flat_map(leftovers) {
        let _ = fs::remove_file(leftover);
    }

    // Everything that can run out of space happens before the first file is replaced.
    let staged = stage_all(&changes, modules)?;
    if let Some(path) = modules.iter().find_map(|module| module.changed_file()) {
        return Err(Failure::Changed(path));
    }
    changes.iter().copied().try_for_each(check_replaceable)?;
    for (done, (change, copy)) in changes.iter().zip(staged).enumerate() {
        if let Err(failure) = copy.persist(&change.path) {
            let stuck = changes[..done].iter().filter(|change| restore(change).is_err());
            let stuck: String = stuck
                .map(|change| format!(", and {} could not be put back", change.shown))
                .collect();
            let error = io::Error::other(format!("{}{stuck}", failure.error));
            return Err(Failure::Unwritable(change.path.clone(), error));
        }
    }
    Ok(())
}

fn stage_all(changes: &[&Change], modules: &[&Snapshot]) -> Result<Vec<TempPath>, Failure> {
    let mut states: Vec<Snapshot> = modules.iter().copied().cloned().collect();
    let stage = |change: &&Change| {
        // A module that is still wholly old needs no resuming: the next run starts it afresh.
        let mut half_written = states.iter().zip(modules).filter(|(now, old)| now != *old);
        let copy = match half_written.find_map(|(now, _)| now.step(&change.path)) {
            Some(step) => copies::stage_step(&change.path, &change.after, step),
            None => copies::stage(&change.path, &change.after),
        };
        states.iter_mut().for_each(|state| state.replace(&change.path, &change.after));
        copy.map_err(|error| Failure::Unwritable(change.path.clone(), error))
    };
    changes.iter().map(stage).collect()
}

/// Makes the renames that a killed run had left to do in `modules`, and returns those files.
pub fn resume(modules: &BTreeSet<&Path>) -> Result<Vec<PathBuf>, Failure> {
    let next_in = |dir: &&Path| {
        let now = Snapshot::read(dir);
        now.paths().find_map(|path| {
            let copy = copies::of_step(path, now.step(path)?);
            copy.symlink_metadata().ok()?.is_file().then(|| (copy, path.to_owned()))
        })
    };
    let mut finished = Vec::new();
    while let Some((copy, path)) = modules.iter().find_map(next_in) {
        match check_writable(&path).and_then(|()| fs::rename(copy, &path)) {
            Ok(()) => finished.push(path),
            Err(error) => return Err(Failure::Unwritable(path, error)),
        }
    }
    Ok(finished)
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
    current.map_or(Ok(()), |_| check_writable(&change.path).map_err(unwritable))
}

/// A rename needs only the folder's permission, so the file's own is checked here. The mode alone
/// misses another user's file, and opening alone lets root write anything.
fn check_writable(path: &Path) -> io::Result<()> {
    let is_read_only = match fs::OpenOptions::new().write(true).open(path) {
        Ok(file) => file.metadata()?.permissions().readonly(),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => true,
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
