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

/// As `stage`, under the name by which a later run finds it. Only a whole copy gets that name.
pub fn stage_step(path: &Path, content: &[u8], step: u64) -> io::Result<TempPath> {
    let named = of_step(path, step);
    stage(path, content)?.persist(&named)?;
    TempPath::try_from_path(named)
}

pub fn of_step(path: &Path, step: u64) -> PathBuf {
    path.with_file_name(format!("{PREFIX}{step:016x}{SUFFIX}"))
}

/// The copies that a killed run left in `dir`.
pub fn leftovers(dir: &Path) -> Vec<PathBuf> {
    let names = file_names(dir).into_iter();
    let copies = names.filter(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX));
    copies.map(|name| dir.join(name)).collect()
}
