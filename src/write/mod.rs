//! Writes a group of files so that each is wholly old or wholly new, and all change or none do.

mod order;

use crate::report::Change;
pub use order::Order;
use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use tempfile::TempPath;

/// Terraform never loads a file whose name starts with a dot.
const TEMPORARY_PREFIX: &str = ".tfsettle-";
const TEMPORARY_SUFFIX: &str = ".tmp";

pub fn write_all(changes: &[&Change]) -> Result<(), String> {
    let mut seen = BTreeSet::new();
    let changes: Vec<&Change> =
        changes.iter().copied().filter(|change| seen.insert(&change.path)).collect();
    let describe =
        |change: &Change, error: io::Error| format!("cannot write {}: {error}", change.shown);
    changes
        .iter()
        .filter_map(|change| change.path.parent())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .for_each(remove_leftovers);

    // Everything that can run out of space happens before the first file is replaced.
    let mut staged = Vec::new();
    for &change in &changes {
        staged.push(stage(&change.path, &change.after).map_err(|error| describe(change, error))?);
    }
    for &change in &changes {
        check_replaceable(change).map_err(|error| describe(change, error))?;
    }
    for (done, (&change, file)) in changes.iter().zip(staged).enumerate() {
        if let Err(failure) = file.persist(&change.path) {
            let stuck = changes[..done].iter().filter(|change| restore(change).is_err());
            let stuck: String = stuck
                .map(|change| format!(", and {} could not be put back", change.shown))
                .collect();
            return Err(describe(change, failure.error) + &stuck);
        }
    }
    Ok(())
}

fn check_replaceable(change: &Change) -> io::Result<()> {
    let current = match fs::read(&change.path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        other => Some(other?),
    };
    if current != change.before {
        return Err(io::Error::other("it changed after it was read"));
    }
    // A rename needs only the folder's permission, so the file's own is checked here.
    if current.is_some() && is_read_only(&change.path)? {
        return Err(io::Error::other("it is read-only"));
    }
    Ok(())
}

/// The mode alone misses another user's file, and opening alone lets root write anything.
fn is_read_only(path: &Path) -> io::Result<bool> {
    match fs::OpenOptions::new().write(true).open(path) {
        Ok(file) => Ok(file.metadata()?.permissions().readonly()),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(true),
        Err(error) => Err(error),
    }
}

/// A finished copy beside `path`, with its mode and owner.
fn stage(path: &Path, content: &[u8]) -> io::Result<TempPath> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY_PREFIX).suffix(TEMPORARY_SUFFIX);
    let existing = fs::metadata(path).ok();
    #[cfg(unix)]
    if existing.is_none() {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let mut file = builder.tempfile_in(path.parent().unwrap_or(path))?;
    file.write_all(content)?;
    if let Some(metadata) = existing {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, but anyone may keep a group that they are in.
            let _ = fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid()))
                .or_else(|_| fchown(file.as_file(), None, Some(metadata.gid())));
        }
        file.as_file().set_permissions(metadata.permissions())?;
    }
    file.as_file().sync_all()?;
    Ok(file.into_temp_path())
}

fn restore(change: &Change) -> io::Result<()> {
    match &change.before {
        Some(before) => Ok(stage(&change.path, before)?.persist(&change.path)?),
        None => fs::remove_file(&change.path),
    }
}

/// Removes the copies that a killed run left behind.
fn remove_leftovers(dir: &Path) {
    let names = crate::terraform::source::file_names(dir);
    for name in names
        .iter()
        .filter(|name| name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX))
    {
        let _ = fs::remove_file(dir.join(name));
    }
}
