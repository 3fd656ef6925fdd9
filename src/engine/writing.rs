//! `--write`: finishes what a killed run began, and writes each batch of modules.

use super::Outcome;
use crate::discover::Scan;
use crate::report::{Change, Message};
use crate::settings::Settings;
use crate::write::{self, Snapshot};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::Path;

/// Completes the modules that a kill left half written. Returns a warning if there were any.
pub fn resume(settings: &Settings, scan: &Scan) -> Result<Option<Message>, String> {
    let has_leftovers = |dir: &Path| !write::leftovers(dir).is_empty();
    let dirs = scan.modules.par_iter().map(|(dir, _)| dir.as_path());
    let mut modules: BTreeSet<&Path> = dirs.filter(|dir| has_leftovers(dir)).collect();
    for (target, names) in &scan.shared_files {
        if target.parent().is_some_and(has_leftovers) {
            modules.extend(names.iter().filter_map(|name| name.parent()));
        }
    }
    let finished = write::resume(&modules).map_err(|failure| {
        format!("{}; an interrupted --write is still to be finished", failure.describe(settings))
    })?;
    let shown: Vec<String> = finished.iter().map(|path| settings.shown(path)).collect();
    Ok((!shown.is_empty()).then(|| {
        Message::new(format!(
            "finished an interrupted --write by replacing {}; `tfsettle imports` prints the import commands that it did not",
            shown.join(", ")
        ))
    }))
}

/// Writes the changes of the outcomes at `batch`, or else takes them all back.
pub fn write_batch(settings: &Settings, outcomes: &mut [Outcome], batch: &[usize]) {
    let members = || batch.iter().map(|&index| &outcomes[index]);
    let changes: Vec<&Change> = members().flat_map(|outcome| &outcome.changes).collect();
    let modules: Vec<&Snapshot> = members().flat_map(|outcome| &outcome.as_read).collect();
    if let Err(failure) = write::write_all(&changes, &modules) {
        let error = format!("{}; the module is left as it was", failure.describe(settings));
        for &index in batch {
            let outcome = &mut outcomes[index];
            outcome.changes.clear();
            outcome.imports.clear();
            outcome
                .findings
                .iter_mut()
                .for_each(|finding| finding.withdraw("the module could not be written"));
            outcome.errors.push(Message::new(error.clone()));
        }
    }
}
