//! Every look that `terraform` takes at the disk.

pub mod source;
pub mod var_files;
mod workspace;

pub use workspace::{CallGraph, ComputedCalls, Inputs, Route, Workspace};

use crate::syntax::File;
use std::path::{Path, PathBuf};

/// The file at `path`, if there is one.
pub fn file(path: &Path) -> Option<File> {
    path.is_file().then(|| File::read(path))
}

/// A file that has to be there. If it is not, every use of it fails with the reason.
pub fn required_file(path: &Path) -> File {
    File::read(path)
}

/// The folder that a local module source leads to, if it exists.
pub fn module_folder(caller: &Path, source: &str) -> Option<PathBuf> {
    caller.join(source).canonicalize().ok()
}

/// The nearest file or folder of this name in the folders above `dir`.
pub fn find_above(dir: &Path, name: &str) -> Option<PathBuf> {
    dir.ancestors().skip(1).map(|dir| dir.join(name)).find(|path| path.exists())
}
