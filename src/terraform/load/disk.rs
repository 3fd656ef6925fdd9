//! The files and folders that a run has read, so that it need not read them again.

use super::source;
use crate::syntax::File;
use foldhash::HashMap;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Files past this much text are not kept, which bounds memory on any tree.
const MAX_KEPT_BYTES: usize = 16 << 20;

#[derive(Default)]
struct Kept {
    files: HashMap<OsString, Arc<File>>,
    bytes: usize,
    listings: HashMap<OsString, Arc<BTreeSet<String>>>,
}

#[derive(Default)]
pub struct Disk(Mutex<Kept>);

impl Disk {
    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `bytes` have just been read from `path`.
    pub fn keep(&self, path: &Path, bytes: &[u8]) {
        if self.kept().bytes < MAX_KEPT_BYTES {
            let (key, file) = (path.into(), Arc::new(File::from_bytes(path, bytes.to_vec())));
            let mut kept = self.kept();
            kept.bytes += bytes.len();
            kept.files.insert(key, file);
        }
    }

    pub fn file(&self, path: &Path) -> Arc<File> {
        let kept = self.kept().files.get(path.as_os_str()).cloned();
        kept.unwrap_or_else(|| Arc::new(File::read(path)))
    }

    /// As `file`, but lets go of it, so that its parse trees can go when the caller is done.
    pub(super) fn take(&self, path: &Path) -> Arc<File> {
        let kept = self.kept().files.remove(path.as_os_str());
        kept.unwrap_or_else(|| Arc::new(File::read(path)))
    }

    pub fn file_names(&self, dir: &Path) -> Arc<BTreeSet<String>> {
        let kept = self.kept().listings.get(dir.as_os_str()).cloned();
        kept.unwrap_or_else(|| {
            let names = Arc::new(source::file_names(dir));
            self.kept().listings.insert(dir.into(), names.clone());
            names
        })
    }

    pub(super) fn forget(&self) {
        *self.kept() = Kept::default();
    }
}
