//! The names by which a code host follows a finding from one run to the next.

use super::plans::Entry;
use crate::outcome::{Failure, Finding, Paths, Proof};
use std::hash::Hasher;

/// It outlives moved lines, a move to another file of the module, and a run from another folder.
pub fn of(finding: &Finding, paths: &Paths) -> String {
    let module = paths.in_repository(finding.module());
    hash(&[&finding.codemod, &module, &finding.address, &finding.detail])
}

pub fn of_change(Entry { plan, change, reason }: Entry<'_>, paths: &Paths) -> String {
    let attributes: Vec<&str> = reason.differences.iter().map(|it| it.path.as_str()).collect();
    let workspace = plan.workspace.as_deref().unwrap_or_default();
    hash(&[&paths.in_repository(&plan.root), workspace, &change.address, &attributes.join(" ")])
}

pub fn of_failure(proof: &Proof, failure: &Failure, paths: &Paths) -> String {
    let workspace = proof.workspace.as_deref().unwrap_or_default();
    hash(&[&paths.in_repository(&proof.root), workspace, &failure.address, failure.fault.name()])
}

pub fn hash(parts: &[&str]) -> String {
    let mut hasher = fnv::FnvHasher::default();
    for part in parts {
        hasher.write(part.as_bytes());
        hasher.write(&[0]);
    }
    format!("{:016x}", hasher.finish())
}
