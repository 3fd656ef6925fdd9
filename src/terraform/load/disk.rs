//! The files and folders that a run has read, so that it need not read them again.

use super::listing::Listing;
use super::source::{Dialect, Loaded, Source};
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

#[derive(Default)]
struct Folder {
    files: BTreeMap<CompactString, Arc<File>>,
    module: Option<Arc<Loaded>>,
}

#[derive(Default)]
struct Kept {
    folders: HashMap<OsString, Folder>,
    bytes: usize,
    listings: HashMap<OsString, Arc<Listing>>,
}

#[derive(Default)]
pub struct Disk {
    dialect: Dialect,
    kept: Mutex<Kept>,
}

impl Disk {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, kept: Mutex::default() }
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_room(&self) -> bool {
        self.kept().bytes < MAX_KEPT_BYTES
    }

    /// `file` has just been read, as `name` in `dir`.
    pub fn keep(&self, dir: &Path, name: &str, file: Arc<File>) {
        let mut kept = self.kept();
        kept.bytes += file.shown_text().len();
        let folder = match kept.folders.get_mut(dir.as_os_str()) {
            Some(folder) => folder,
            None => kept.folders.entry(dir.into()).or_default(),
        };
        folder.files.insert(name.into(), file);
    }

    pub fn file(&self, dir: &Path, name: &str) -> Arc<File> {
        let folder = dir.as_os_str();
        let kept = self.kept().folders.get(folder).and_then(|it| it.files.get(name).cloned());
        kept.unwrap_or_else(|| Arc::new(File::read(&dir.join(name))))
    }

    /// Indexes the module in `dir`, which is much quicker while its text is in the processor's cache.
    pub fn index(&self, dir: &Path) {
        if self.has_room() {
            let mut folder = self.take_folder(dir);
            let module = self.module_of(&folder, dir);
            module.local_sources();
            folder.module = Some(module);
            self.kept().folders.insert(dir.into(), folder);
        }
    }

    /// Lets go of the folder, so that its parse trees can go when the caller is done.
    pub(super) fn take_module(&self, dir: &Path) -> Arc<Loaded> {
        let mut folder = self.take_folder(dir);
        folder.module.take().unwrap_or_else(|| self.module_of(&folder, dir))
    }

    fn take_folder(&self, dir: &Path) -> Folder {
        self.kept().folders.remove(dir.as_os_str()).unwrap_or_default()
    }

    fn module_of(&self, folder: &Folder, dir: &Path) -> Arc<Loaded> {
        let file = |name: &String| {
            folder.files.get(name.as_str()).cloned().unwrap_or_else(|| self.file(dir, name))
        };
        Loaded::new(Source::among(&self.listing(dir).files, dir, self.dialect, file))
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
