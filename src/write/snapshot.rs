//! What the files of a module hold, as digests.

use crate::terraform::source::Source;
use fnv::FnvHasher;
use std::collections::BTreeMap;
use std::hash::Hasher;
use std::path::{Path, PathBuf};

#[derive(Clone, PartialEq)]
pub struct Snapshot {
    dir: PathBuf,
    /// By real path, as changes are.
    digests: BTreeMap<PathBuf, u64>,
}

impl Snapshot {
    pub fn of(source: &Source) -> Self {
        let digests = source.files.iter().map(|file| (file.real_path(), digest(&file.bytes())));
        Self { dir: source.dir.clone(), digests: digests.collect() }
    }

    pub(super) fn read(dir: &Path) -> Self {
        Self::of(&Source::read(dir))
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.digests.keys().map(PathBuf::as_path)
    }

    /// A file that has been edited, added or removed since.
    pub(super) fn changed_file(&self) -> Option<PathBuf> {
        let now = Self::read(&self.dir);
        let differs = |path: &&Path| self.digests.get(*path) != now.digests.get(*path);
        self.paths().chain(now.paths()).find(differs).map(Path::to_owned)
    }

    /// Does nothing if the module does not load `path`.
    pub(super) fn replace(&mut self, path: &Path, content: &[u8]) {
        self.digests.entry(path.to_owned()).and_modify(|known| *known = digest(content));
    }

    /// Stands for replacing `path` while the module is exactly as it is now.
    pub(super) fn step(&self, path: &Path) -> Option<u64> {
        let position = self.paths().position(|known| known == path)?;
        let parts = self.digests.values().copied().chain([position as u64]);
        Some(digest(&parts.flat_map(u64::to_le_bytes).collect::<Vec<u8>>()))
    }
}

/// FNV, because another build of tfsettle has to arrive at the same number.
fn digest(bytes: &[u8]) -> u64 {
    let mut hasher = FnvHasher::default();
    hasher.write(bytes);
    hasher.finish()
}
