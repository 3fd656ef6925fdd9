//! Findings that neither count nor are rewritten, and what hides each.

use super::{Finding, Location};
use std::path::PathBuf;

/// Names a finding without its file or position, so it outlives moves within the module.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct FindingKey {
    /// Absolute.
    pub module: PathBuf,
    pub address: String,
    pub codemod: String,
    /// Which of the codemod's findings on this resource it is. Often empty.
    pub subject: String,
}

pub struct Hidden {
    pub finding: Finding,
    pub by: Hider,
}

pub enum Hider {
    Comment {
        location: Location,
        reason: String,
    },
    /// `drifts` is as found now, which may be milder than the entry says.
    Baseline {
        entry: FindingKey,
        drifts: bool,
    },
    /// The commit of `--new-since` has it too.
    History,
}
