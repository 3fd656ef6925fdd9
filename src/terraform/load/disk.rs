//! The files and folders that a run has read, so that it need not read them again.

use super::listing::Listing;
use crate::syntax::File;
use compact_str::CompactString;
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Files past this much text are not kept, which bounds memory on any tree.
const MAX_KEPT_BYTES: usize = 16 << 20;

/// Files by their names.
type Folder = BTreeMap<CompactString, Arc<File>>;

#[derive(Default)]
struct Kept {
    files: HashMap<OsString, Folder>,
    bytes: usize,
    listings: HashMap<OsString, Arc<Listing>>,
}

#[derive(Default)]
pub struct Disk(Mutex<Kept>);

impl Disk {
    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_room(&self) -> bool {
        self.kept().bytes < MAX_KEPT_BYTES
    }

    /// `file` has just been read, as `name` in `dir`.
    pub fn keep(&self, dir: &Path, name: &str, file: Arc<File>) {
        let mut kept = self.kept();
        kept.bytes += file.shown_text().len();
        match kept.files.get_mut(dir.as_os_str()) {
            Some(folder) => drop(folder.insert(name.into(), file)),
            None => drop(kept.files.insert(dir.into(), Folder::from([(name.into(), file)]))),
        }
    }

    pub fn file(&self, dir: &Path, name: &str) -> Arc<File> {
        let kept = self.kept().files.get(dir.as_os_str()).and_then(|it| it.get(name).cloned());
        kept.unwrap_or_else(|| Arc::new(File::read(&dir.join(name))))
    }

    /// As `file`, but lets go of the folder, so that its parse trees can go when the caller is done.
    pub(super) fn take<'n>(
        &self,
        dir: &Path,
        names: impl Iterator<Item = &'n String>,
    ) -> Vec<Arc<File>> {
        let kept = self.kept().files.remove(dir.as_os_str()).unwrap_or_default();
        let file = |name: &String| {
            kept.get(name.as_str()).cloned().unwrap_or_else(|| self.file(dir, name))
        };
        names.map(file).collect()
    }

    /// A folder that cannot be read holds nothing.
    pub fn listing(&self, dir: &Path) -> Arc<Listing> {
        self.try_listing(dir).unwrap_or_else(|_| self.keep_listing(dir, Listing::default()))
    }

    pub fn try_listing(&self, dir: &Path) -> io::Result<Arc<Listing>> {
        let kept = self.kept().listings.get(dir.as_os_str()).cloned();
        kept.map_or_else(|| Ok(self.keep_listing(dir, Listing::read(dir)?)), Ok)
    }

    fn keep_listing(&self, dir: &Path, listing: Listing) -> Arc<Listing> {
        let listing = Arc::new(listing);
        self.kept().listings.insert(dir.into(), listing.clone());
        listing
    }

    pub(super) fn forget(&self) {
        *self.kept() = Kept::default();
    }
}
