//! The file in each rewritten module that `verify`, `rollback` and `cleanup` work from.

use super::reversal::Region;
use crate::outcome::{Change, Effects, Paths};
use crate::terraform::source::RECORD_FILE;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const VERSION: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("is damaged, perhaps by a merge ({0}); restore it from version control")]
    Damaged(#[from] serde_json::Error),
    #[error("has version {0}, and needs a newer tfsettle")]
    Version(u32),
    #[error("is damaged: it has a name that is no resource's")]
    Name,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    version: u32,
    /// The oldest comes first.
    pub runs: Vec<Run>,
    /// By each root's path from the module. They outlast a rollback, whose blocks each has to apply.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub workspaces: BTreeMap<String, BTreeSet<String>>,
    #[serde(skip)]
    path: PathBuf,
    #[serde(skip)]
    as_read: Option<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
pub struct Run {
    /// In UTC. It is the same in every module of one run.
    pub written: String,
    /// It only deleted spent blocks, and is undone with the run before it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_cleanup: bool,
    pub fixes: Vec<RecordedFix>,
    /// By the path from the module. `None` where the old text holds a secret.
    pub files: BTreeMap<String, Option<Vec<Region>>>,
}

#[derive(Serialize, Deserialize)]
pub struct RecordedFix {
    pub codemod: String,
    pub address: String,
    /// The resource's module, from the record's.
    pub module: String,
    #[serde(flatten)]
    pub effects: Effects,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

pub fn now() -> String {
    humantime::format_rfc3339_millis(SystemTime::now()).to_string()
}

impl Record {
    /// A module without the file has no runs.
    pub fn read(dir: &Path) -> Result<Self, Error> {
        let path = dir.join(RECORD_FILE);
        let as_read = path.exists().then(|| std::fs::read(&path)).transpose()?;
        let bytes = as_read.as_deref().unwrap_or_default();
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        if bytes.is_empty() {
            return Ok(Self {
                version: VERSION,
                runs: Vec::new(),
                workspaces: BTreeMap::new(),
                path,
                as_read,
            });
        }
        match serde_json::from_slice(bytes)? {
            Versioned { version: VERSION } => {}
            Versioned { version } => return Err(Error::Version(version)),
        }
        let record: Self = serde_json::from_slice(bytes)?;
        // These names go into code and commands.
        let is_plain = |it: char| it.is_alphanumeric() || "_-.".contains(it);
        let mut names = record.fixes().flat_map(|it| it.effects.resources());
        if !names.all(|it| it.chars().all(is_plain) && it.matches('.').count() == 1) {
            return Err(Error::Name);
        }
        drop(names);
        Ok(Self { path, as_read, ..record })
    }

    pub fn fixes(&self) -> impl Iterator<Item = &RecordedFix> {
        self.runs.iter().flat_map(|run| &run.fixes)
    }

    /// Where the last run that fixed anything is. Only cleanups follow it.
    pub fn last_migration(&self) -> Option<usize> {
        self.runs.iter().rposition(|run| !run.is_cleanup)
    }

    /// With nothing left to tell, this deletes the file.
    pub fn into_change(self, paths: &Paths) -> Change {
        let mut after = Vec::new();
        if !self.runs.is_empty() || !self.workspaces.is_empty() {
            after = serde_json::to_vec_pretty(&self).expect("a record has only text for keys");
            after.push(b'\n');
        }
        let Self { path, as_read: before, .. } = self;
        Change { shown: paths.shown(&path), path, before, after, is_masked: false }
    }
}
