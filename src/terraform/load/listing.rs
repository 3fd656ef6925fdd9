//! What one folder holds, whether or not git ignores it.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::Path;

#[derive(Default)]
pub struct Listing {
    /// Links to files are among them.
    pub files: BTreeSet<String>,
    /// Those of `files` that are links.
    pub links: BTreeSet<String>,
    /// Links to folders are not among them.
    pub folders: Vec<OsString>,
}

impl Listing {
    pub fn read(dir: &Path) -> io::Result<Self> {
        let (mut files, mut listing) = (Vec::new(), Self::default());
        for entry in dir.read_dir()? {
            let entry = entry?;
            let Ok(kind) = entry.file_type() else { continue };
            if kind.is_dir() {
                listing.folders.push(entry.file_name());
            } else if (kind.is_file() || (kind.is_symlink() && entry.path().is_file()))
                && let Ok(name) = entry.file_name().into_string()
            {
                listing.links.extend(kind.is_symlink().then(|| name.clone()));
                files.push(name);
            }
        }
        Ok(Self { files: files.into_iter().collect(), ..listing })
    }
}
