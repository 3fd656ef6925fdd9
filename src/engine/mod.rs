//! Runs the codemods over every candidate module in parallel, and gathers one report.

mod findings;
mod inputs;
mod passes;
mod progress;
mod shared_files;
mod writing;

use crate::discover::{self, Prefilter, Scan};
use crate::imports::{self, ImportStyle};
use crate::report::{Change, Finding, Import, Message, Report};
use crate::settings::Settings;
use crate::terraform::Workspace;
use crate::terraform::source::Source;
use crate::write::Snapshot;
pub use inputs::{assign_to_roots, workspace};
use passes::Constraints;
use progress::Progress;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Evaluation recurses, within its own depth limit.
const STACK_BYTES: usize = 64 << 20;

/// What every module's analysis reads.
struct Engine<'e> {
    settings: &'e Settings,
    scan: &'e Scan,
    prefilter: &'e Prefilter<'e>,
    workspace: &'e Workspace,
    owed: &'e writing::Owed,
}

/// The result for one module. Its changes are written together or not at all.
#[derive(Default)]
struct Outcome {
    dir: PathBuf,
    findings: Vec<Finding>,
    suggestions: Vec<Finding>,
    suppressed: usize,
    changes: Vec<Change>,
    /// Only if the changes are to be written.
    as_read: Option<Snapshot>,
    /// The names of the new tag resources.
    group_tags: BTreeSet<String>,
    imports: Vec<Import>,
    errors: Vec<Message>,
    warnings: Vec<Message>,
}

/// Runs `work` on threads with room for deep expressions.
pub fn in_pool<T: Send>(work: impl FnOnce() -> Result<T, String> + Send) -> Result<T, String> {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    pool.map_err(|error| format!("cannot start threads: {error}"))?.install(work)
}

pub fn run(settings: &Settings) -> Result<Report, String> {
    in_pool(|| {
        let progress = Progress::start(settings.shows_progress);
        let prefilter =
            Prefilter::new(settings.codemods.iter().filter(|it| settings.is_needed(it)).collect());
        let (mut scan, graph) = discover::scan(settings, &prefilter)?;
        let affected_modules =
            settings.changed.as_ref().map(|changed| changed.narrow(&mut scan, &graph, settings));
        let workspace = workspace(settings, &scan, graph)?;
        let mut report = Report {
            files_scanned: scan.file_count(),
            affected_modules,
            is_written: settings.writes,
            errors: std::mem::take(&mut scan.errors),
            warnings: std::mem::take(&mut scan.warnings),
            ..Report::default()
        };
        let owed = writing::recover(settings, &scan, &mut report)?;
        let engine = Engine {
            settings,
            scan: &scan,
            prefilter: &prefilter,
            workspace: &workspace,
            owed: &owed,
        };

        let mut candidates: Vec<&PathBuf> = scan
            .modules
            .iter()
            .filter(|(_, module)| module.is_candidate)
            .map(|(dir, _)| dir)
            .collect();
        progress.expect(candidates.len());
        let settle = |dir: &&PathBuf| progress.count(engine.settle(dir, &Constraints::default()));
        // Those with the most to read go first, so that no thread is left with one at the end.
        candidates.sort_by_cached_key(|dir| std::cmp::Reverse(engine.files_in_reach(dir)));
        let mut outcomes: Vec<Outcome> = candidates.iter().par_bridge().map(settle).collect();
        outcomes.sort_by(|a, b| a.dir.cmp(&b.dir));
        let batches = engine.reconcile_shared_files(&mut outcomes);
        if settings.writes {
            report.journals = writing::write(settings, &mut outcomes, &batches, &owed);
        }
        outcomes.into_iter().for_each(|outcome| outcome.add_to(&mut report));
        report.put_in_order();
        if settings.import_style == ImportStyle::Blocks {
            imports::blocks::add(&mut report, settings, &scan);
        }
        // Nothing needs to wait while the trees are freed.
        rayon::spawn(move || drop((workspace, scan)));
        Ok(report)
    })
}

impl Engine<'_> {
    /// The files of a module and of its callers, up to the roots.
    fn files_in_reach(&self, dir: &Path) -> usize {
        let above = self.workspace.graph.with_callers(dir).into_iter();
        above.filter_map(|it| self.scan.modules.get(it)).map(|it| it.editable.len()).sum()
    }

    /// A module's trees are kept only if the analysis of a module that it calls may want them.
    fn source(&self, dir: &Path) -> Source {
        let callees = self
            .workspace
            .graph
            .sources
            .get(dir.as_os_str())
            .into_iter()
            .flat_map(|it| it.values());
        match callees.filter_map(|it| self.scan.modules.get(it)).any(|it| it.is_candidate) {
            true => self.workspace.source(dir),
            false => Source::read(dir),
        }
    }
}

impl Outcome {
    fn add_to(self, report: &mut Report) {
        report.findings.extend(self.findings);
        report.suggestions.extend(self.suggestions);
        report.suppressed += self.suppressed;
        report.changes.extend(self.changes);
        report.imports.extend(self.imports);
        report.errors.extend(self.errors);
        report.warnings.extend(self.warnings);
    }
}
