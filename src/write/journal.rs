//! A note in a module of the write that is under way, so that the next run can finish it.

use super::replacement::{Replacement, check_writable, if_present};
use super::{Failure, Rewrite, Staged, copies};
use crate::kit::{ResourceType, StateStep};
use crate::outcome::digest;
use crate::terraform::Address;
use crate::terraform::source::{RECORD_FILE, configuration_files, is_configuration};
use crate::terraform::{Disk, var_files};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

const FILE_NAME: &str = ".tfsettle-journal";

#[derive(Serialize, Deserialize)]
pub struct Journal {
    /// By the file's path from the module.
    files: BTreeMap<String, Entry>,
    /// Those that nobody has been given commands or blocks for yet.
    #[serde(default)]
    steps: BTreeSet<StateStep>,
    /// Where there is no `steps`, resources to import are listed under their type's `journal_key`.
    #[serde(flatten)]
    names_to_import: BTreeMap<String, BTreeSet<String>>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    /// The name of the new copy, beside the real file.
    copy: String,
    /// `None` for a new file.
    before: Option<u64>,
    after: u64,
}

pub enum Progress {
    /// All files are old, or all are new.
    Whole,
    /// These copies are still to be renamed to these files.
    Half(Vec<(PathBuf, PathBuf)>),
    /// This file is still to be replaced, but it has been edited or its copy is gone.
    Stuck(PathBuf),
}

impl Journal {
    pub fn path(dir: &Path) -> PathBuf {
        dir.join(FILE_NAME)
    }

    /// `staged` has each change with its copy, by the real path of its file.
    pub(super) fn new(rewrite: &Rewrite<'_>, staged: &BTreeMap<&Path, Staged<'_>>) -> Self {
        let entry = |path: &Path| {
            let (change, copy) = staged.get(&*real(path))?;
            let before = change.before.as_deref().map(digest);
            Some((
                key(&rewrite.as_read.dir, path),
                Entry { copy: name(copy), before, after: digest(&change.after) },
            ))
        };
        let own = staged.keys().copied().filter(|path| path.parent() == Some(&rewrite.as_read.dir));
        let files = rewrite.as_read.paths().chain(own).filter_map(entry).collect();
        Self { files, steps: rewrite.steps.clone(), names_to_import: BTreeMap::new() }
    }

    pub fn steps(&self, types: &[&ResourceType]) -> BTreeSet<StateStep> {
        let imports = types.iter().flat_map(|of_type| {
            let names = of_type.journal_key.and_then(|key| self.names_to_import.get(key));
            names
                .into_iter()
                .flatten()
                .map(|name| StateStep::Import(Address::new(of_type.name, name)))
        });
        imports.chain(self.steps.iter().cloned()).collect()
    }

    /// A write that fails puts back the journal of an earlier run, whose steps are still owed.
    pub(super) fn saved_in<'c>(&self, dir: &Path) -> Result<Replacement<'c>, Failure> {
        let path = Self::path(dir);
        let unwritable = |error| Failure::Unwritable(path.clone(), error);
        let before = if_present(fs::read(&path)).map_err(unwritable)?.map(Into::into);
        let after = serde_json::to_vec(self).map_err(|error| unwritable(error.into()))?.into();
        Ok(Replacement { path: path.into(), before, after })
    }

    pub fn read(dir: &Path) -> io::Result<Self> {
        Ok(serde_json::from_slice(&fs::read(Self::path(dir))?)?)
    }

    /// Anyone could have written a journal, so it leads only to the module's files and their copies.
    pub fn progress(&self, dir: &Path) -> Progress {
        let digest_of = |path: &Path| fs::read(path).ok().map(|bytes| digest(&bytes));
        let (mut is_begun, mut renames, mut stuck) = (false, Vec::new(), None);
        let is_new = |name: &str, entry: &Entry| {
            entry.before.is_none()
                && is_configuration(name)
                && !name.contains(std::path::is_separator)
        };
        let new = self.files.iter().filter(|(name, entry)| is_new(name, entry));
        let new = new.map(|(name, _)| name.as_str()).chain([RECORD_FILE]);
        let paths: BTreeSet<PathBuf> =
            new.map(|name| dir.join(name)).chain(configuration_files(dir)).collect();
        for path in paths.into_iter().chain(var_files::near(dir, &Disk::default())) {
            let Some(entry) = self.files.get(&key(dir, &path)) else { continue };
            let file = real(&path);
            let copy = copies::named(&file, &entry.copy)
                .filter(|copy| digest_of(copy) == Some(entry.after));
            let now = digest_of(&file);
            match (now == entry.before, copy) {
                (true, Some(copy)) => renames.push((copy, file)),
                (false, None) => is_begun = true,
                _ if now == Some(entry.after) => is_begun = true,
                _ => stuck = Some(path),
            }
        }
        match stuck {
            Some(path) if is_begun => Progress::Stuck(path),
            None if is_begun && !renames.is_empty() => Progress::Half(renames),
            _ => Progress::Whole,
        }
    }
}

/// Makes the renames that are left in each half-written module, and returns those files.
pub fn finish(journals: &BTreeMap<&Path, Journal>) -> Result<Vec<PathBuf>, Failure> {
    // Finishing one module can replace a file that it shares, and so begin another.
    let next = || {
        journals.iter().find_map(|(dir, journal)| match journal.progress(dir) {
            Progress::Half(renames) => Some(renames),
            _ => None,
        })
    };
    let mut finished = Vec::new();
    while let Some(renames) = next() {
        for (copy, file) in renames {
            match check_writable(&file).and_then(|()| fs::rename(copy, &file)) {
                Ok(()) => finished.push(file),
                Err(error) => return Err(Failure::Unwritable(file, error)),
            }
        }
    }
    Ok(finished)
}

fn key(dir: &Path, path: &Path) -> String {
    pathdiff::diff_paths(path, dir).unwrap_or_default().to_string_lossy().into_owned()
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
