//! `--write`: finishes what a killed run began, and writes each batch of modules.

use super::Outcome;
use crate::discover::Scan;
use crate::report::{Change, Message, Report};
use crate::settings::Settings;
use crate::write::journal::{self, Journal, Progress};
use crate::write::{self, Rewrite};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// For each module with a journal, the tag resources whose imports a killed run still owes.
pub type Owed = BTreeMap<PathBuf, BTreeSet<String>>;

/// Completes the modules that a kill left half written. A preview only warns of them.
pub fn recover(settings: &Settings, scan: &Scan, report: &mut Report) -> Result<Owed, String> {
    let modules = scan.modules.iter().filter(|(_, it)| it.is_candidate || settings.writes);
    let mut dirs: Vec<&Path> = modules.map(|(dir, _)| dir.as_path()).collect();
    let linked = scan
        .shared_files
        .iter()
        .filter(|(_, names)| names.iter().filter_map(|it| it.parent()).any(|dir| scan.covers(dir)));
    dirs.extend(
        linked
            .flat_map(|(target, names)| names.iter().chain([target]))
            .filter_map(|it| it.parent()),
    );
    let interrupted: BTreeSet<&Path> =
        dirs.par_iter().copied().filter(|dir| Journal::path(dir).is_file()).collect();
    if !settings.writes {
        report.warnings.extend(interrupted.iter().map(|dir| {
            let shown = settings.shown(dir);
            Message::new(format!("{shown}: a --write was interrupted here; run it again to finish"))
        }));
        return Ok(Owed::new());
    }

    let mut journals = BTreeMap::new();
    for dir in interrupted {
        let journal = Journal::read(dir).map_err(|error| {
            let shown = settings.shown(&Journal::path(dir));
            format!("cannot read {shown}: {error}; delete it, and check what an interrupted --write left there")
        })?;
        journals.insert(dir, journal);
    }
    let finished = journal::finish(&journals).map_err(|failure| {
        format!("{}; an interrupted --write is still to be finished", failure.describe(settings))
    })?;
    if !finished.is_empty() {
        let shown: Vec<String> = finished.iter().map(|path| settings.shown(path)).collect();
        let text = format!("finished an interrupted --write by replacing {}", shown.join(", "));
        report.warnings.push(Message::new(text));
    }
    for (dir, journal) in &journals {
        if let Progress::Stuck(path) = journal.progress(dir) {
            return Err(format!(
                "an interrupted --write left its module half written, and cannot be finished as {} or its new copy has changed; restore the module's files from version control, or finish by hand and delete {}",
                settings.shown(&path),
                settings.shown(&Journal::path(dir))
            ));
        }
    }
    dirs.into_par_iter().for_each(write::remove_leftovers);
    Ok(journals.into_iter().map(|(dir, it)| (dir.to_owned(), it.group_tags)).collect())
}

/// Writes each batch of outcomes, or else takes it back. The journals that are done with go when
/// the result is dropped.
pub fn write(
    settings: &Settings,
    outcomes: &mut [Outcome],
    batches: &[Vec<usize>],
    owed: &Owed,
) -> Vec<TempPath> {
    let mut journals: Vec<TempPath> =
        batches.iter().flat_map(|batch| write_batch(settings, outcomes, batch)).collect();
    for (dir, tags) in owed {
        if tags.is_empty() || outcomes.iter().any(|it| it.dir == *dir && it.errors.is_empty()) {
            journals.extend(TempPath::try_from_path(Journal::path(dir)));
        }
    }
    journals
}

fn write_batch(settings: &Settings, outcomes: &mut [Outcome], batch: &[usize]) -> Vec<TempPath> {
    let members = || batch.iter().map(|&index| &outcomes[index]);
    let changes: Vec<&Change> = members().flat_map(|outcome| &outcome.changes).collect();
    let modules: Vec<Rewrite<'_>> = members()
        .filter_map(|it| {
            Some(Rewrite { as_read: it.as_read.as_ref()?, group_tags: &it.group_tags })
        })
        .collect();
    write::write_all(&changes, &modules).unwrap_or_else(|failure| {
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
        Vec::new()
    })
}
