//! The files and folders that a run has read, so that it need not read them again.

use super::listing::Listing;
use crate::syntax::File;
use foldhash::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Files past this much text are not kept, which bounds memory on any tree.
const MAX_KEPT_BYTES: usize = 16 << 20;

#[derive(Default)]
struct Kept {
    files: HashMap<OsString, Arc<File>>,
    bytes: usize,
    listings: HashMap<OsString, Arc<Listing>>,
}

#[derive(Default)]
pub struct Disk(Mutex<Kept>);

impl Disk {
    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `bytes` have just been read from `path`. `None` if there is no room for them.
    pub fn keep(&self, path: &Path, bytes: &[u8]) -> Option<Arc<File>> {
        let has_room = self.kept().bytes < MAX_KEPT_BYTES;
        has_room.then(|| {
            let (key, file) = (path.into(), Arc::new(File::from_bytes(path, bytes.to_vec())));
            let mut kept = self.kept();
            kept.bytes += bytes.len();
            kept.files.insert(key, file.clone());
            file
        })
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
