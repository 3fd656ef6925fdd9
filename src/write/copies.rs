//! The new copy that waits beside each file until it is renamed into place.

use crate::terraform::source::file_names;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// Terraform never loads a file whose name starts with a dot.
const PREFIX: &str = ".tfsettle-";
const SUFFIX: &str = ".tmp";

/// A finished copy beside `path`, with its mode and owner.
pub fn stage(path: &Path, content: &[u8]) -> io::Result<TempPath> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(PREFIX).suffix(SUFFIX);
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

/// The copy of this name beside `path`, if that is the name of a copy.
pub fn named(path: &Path, name: &str) -> Option<PathBuf> {
    is_copy(name).then(|| path.with_file_name(name))
}

/// Removes the copies that a killed run left in `dir`.
pub fn remove_leftovers(dir: &Path) {
    for name in file_names(dir).iter().filter(|name| is_copy(name)) {
        let _ = fs::remove_file(dir.join(name));
    }
}

fn is_copy(name: &str) -> bool {
    name.starts_with(PREFIX) && name.ends_with(SUFFIX) && !name.contains(std::path::is_separator)
}
