//! Where a unit or stack runs, and where its files are. A stack's members run in a folder that
//! `terragrunt stack generate` fills with copies, and which need not exist yet.

use super::{Input, UNIT_FILES};
use crate::terraform::load;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Place {
    /// Where commands run.
    pub dir: PathBuf,
    /// The folder in which `terragrunt stack generate` makes `dir`.
    pub stack: Option<PathBuf>,
    /// The file that reads `values` although no stack in sight passes any, and so is a template.
    pub lacks_values: Option<PathBuf>,
    /// Each generated folder around `dir`, outermost first, with the one that it is a copy of.
    pub(super) copies: Vec<(PathBuf, PathBuf)>,
    /// What its stack passes as `values`.
    pub(super) values: Option<Input>,
    /// What its stack's `autoinclude` block sets.
    pub(super) autoinclude: Option<Input>,
    /// The files that its stacks read.
    pub(super) read: Vec<PathBuf>,
}

impl Place {
    pub fn of_folder(dir: &Path) -> Self {
        Self {
            dir: dir.to_owned(),
            stack: None,
            lacks_values: None,
            copies: Vec::new(),
            values: None,
            autoinclude: None,
            read: Vec::new(),
        }
    }

    /// The folder that holds its files today.
    pub fn folder(&self) -> PathBuf {
        self.on_disk(&self.dir)
    }

    /// Where the file that Terragrunt would find at `path` is today.
    pub(super) fn on_disk(&self, path: &Path) -> PathBuf {
        let original = |(copy, original): &(PathBuf, PathBuf)| {
            Some(load::cleaned(&original.join(path.strip_prefix(copy).ok()?)))
        };
        self.copies.iter().rev().find_map(original).unwrap_or_else(|| path.to_owned())
    }

    pub(super) fn has(&self, path: &Path) -> bool {
        load::exists(&self.on_disk(path))
    }

    /// The configuration of the unit in `dir`, if there is one.
    pub(super) fn unit_file(&self, dir: &Path) -> Option<PathBuf> {
        UNIT_FILES.iter().map(|name| dir.join(name)).find(|path| self.has(path))
    }
}
