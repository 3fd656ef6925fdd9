//! The result of a run, as plain data. Every position refers to the files as they were read.

use crate::imports::Tool;
use crate::settings::Settings;
use crate::syntax::{File, Position, Span, trivia};
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

/// A snippet is cut to about this many bytes on either side of its start.
const SNIPPET_BYTES: usize = 2_000;

#[derive(Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    /// Where opt-in codemods that are off would apply.
    pub suggestions: Vec<Finding>,
    pub changes: Vec<Change>,
    pub imports: Vec<Import>,
    pub errors: Vec<Message>,
    pub warnings: Vec<Message>,
    pub files_scanned: usize,
    /// How often a `tfsettle-ignore` comment turned a codemod off on a resource.
    pub suppressed: usize,
    /// With `--changed-since`, how many modules the changes reach.
    pub affected_modules: Option<usize>,
    pub is_written: bool,
    /// Removed with the report, so a run that is killed before it has printed leaves them.
    pub journals: Vec<tempfile::TempPath>,
}

impl Report {
    /// Sorts everything and drops repeats, so that the output never depends on timing.
    pub fn put_in_order(&mut self) {
        for findings in [&mut self.findings, &mut self.suggestions] {
            findings.sort_by(|a, b| (&a.location, &a.codemod).cmp(&(&b.location, &b.codemod)));
        }
        self.changes.sort_by(|a, b| a.path.cmp(&b.path));
        self.changes.dedup_by(|a, b| a.path == b.path);
        self.imports.sort_by(|a, b| (&a.root, a.kind).cmp(&(&b.root, b.kind)));
        let mut seen = std::collections::HashSet::new();
        self.imports.retain(|import| {
            seen.insert((import.root.clone(), import.address.clone(), import.id.clone()))
        });
        self.errors.sort();
        self.errors.dedup();
        self.warnings.sort();
        self.warnings.dedup();
        self.warnings.retain(|warning| self.errors.binary_search(warning).is_err());
    }

    pub fn count(&self, status: Status) -> usize {
        self.findings.iter().filter(|finding| finding.status == status).count()
    }

    pub fn has_drift(&self) -> bool {
        self.findings.iter().any(Finding::fails_check)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Status {
    Drift,
    Latent,
    Manual,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Drift => "drift",
            Self::Latent => "latent",
            Self::Manual => "manual",
        }
    }
}

pub enum Remedy {
    /// The fix is in this run's changes.
    Rewritten { summary: String, caveats: Vec<String> },
    /// `--all` or `--enable` would apply it.
    Available { summary: String },
    /// Why no rewrite is safe, and what to do.
    Blocked { reason: String },
}

pub struct Finding {
    pub codemod: String,
    pub status: Status,
    /// The resource, within its module.
    pub address: String,
    /// Tells apart the findings of one codemod on one resource.
    pub detail: String,
    pub location: Location,
    pub related: Vec<Related>,
    pub cause: String,
    pub remedy: Remedy,
    /// The lines in or beside which the fix makes its changes. The first range is the resource.
    pub edited: Vec<LineRange>,
    /// The roots that use the module.
    pub roots: Arc<[Root]>,
}

impl Finding {
    pub fn is_rewritten(&self) -> bool {
        matches!(self.remedy, Remedy::Rewritten { .. })
    }

    /// It drifts, or `--all` rewrites it.
    pub fn fails_check(&self) -> bool {
        self.status != Status::Latent || self.is_rewritten()
    }

    pub fn caveats(&self) -> &[String] {
        match &self.remedy {
            Remedy::Rewritten { caveats, .. } => caveats,
            Remedy::Available { .. } | Remedy::Blocked { .. } => &[],
        }
    }

    /// The folder of the resource, relative to the current directory.
    pub fn module(&self) -> &str {
        folder(self.edited.first().map_or(&self.location.path, |resource| &resource.path))
    }

    pub fn withdraw(&mut self, reason: &str) {
        if self.is_rewritten() {
            self.remedy = Remedy::Blocked { reason: reason.to_owned() };
        }
    }
}

pub fn folder(file: &str) -> &str {
    file.rsplit_once(std::path::is_separator).map_or(".", |(dir, _)| dir)
}

pub struct Related {
    pub location: Location,
    pub label: String,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Root {
    pub dir: String,
    /// False if it only calls the module.
    pub is_own: bool,
    /// It is no root, but a module whose callers are outside the scan.
    pub is_library: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Location {
    /// Relative to the current directory.
    pub path: String,
    pub start: Position,
    pub end: Position,
    /// The lines from `start` to `end`, cut short if they are very long.
    pub snippet: String,
    /// Where in `snippet` the location is.
    pub span: Span,
}

impl Location {
    pub fn new(settings: &Settings, file: &File, span: Span) -> Self {
        let (text, span) = (file.shown_text(), file.shown_span(span));
        let from = trivia::line_start(text, span.start)
            .max(text.floor_char_boundary(span.start.saturating_sub(SNIPPET_BYTES)));
        let to = trivia::next_line(text, span.end)
            .min(text.floor_char_boundary(span.start + SNIPPET_BYTES));
        let snippet = text[from..to].trim_end_matches(['\r', '\n']).to_owned();
        Self {
            path: settings.shown(&file.path),
            start: file.position(span.start),
            end: file.position(span.end),
            span: Span::new(
                (span.start - from).min(snippet.len()),
                (span.end - from).min(snippet.len()),
            ),
            snippet,
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.path, self.start.line, self.start.column)
    }
}

pub struct LineRange {
    pub path: String,
    pub first: usize,
    pub last: usize,
}

impl LineRange {
    pub fn new(settings: &Settings, file: &File, span: Span) -> Self {
        let span = file.shown_span(span);
        Self {
            path: settings.shown(&file.path),
            first: file.position(span.start).line,
            last: file.position(span.end).line,
        }
    }

    /// Whether the two overlap or are next to each other.
    pub fn touches(&self, other: &Self) -> bool {
        self.path == other.path && self.first <= other.last + 1 && other.first <= self.last + 1
    }
}

pub struct Change {
    /// Absolute, with links resolved.
    pub path: PathBuf,
    /// Relative to the current directory.
    pub shown: String,
    /// `None` for a new file.
    pub before: Option<Vec<u8>>,
    pub after: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ImportKind {
    Command,
    /// It is in a file of `import` blocks, among the changes.
    Block,
    /// An optional `state rm` and `import` of an instance.
    Reimport,
}

#[derive(Clone)]
pub struct Import {
    /// Relative to the current directory.
    pub root: String,
    pub root_dir: PathBuf,
    /// False if nothing shows that Terraform is run in `root`.
    pub is_root_certain: bool,
    pub tool: Tool,
    /// `-var` and `-var-file` arguments.
    pub arguments: Vec<String>,
    /// Sensitive variables that were given but are not passed on.
    pub withheld: Vec<String>,
    /// Why the root cannot take `import` blocks.
    pub no_blocks: Option<String>,
    pub kind: ImportKind,
    pub address: String,
    pub id: String,
    /// What is unknown, and the flag that supplies it. If set, `address` or `id` has placeholders.
    pub missing: Option<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Message {
    pub location: Option<Location>,
    pub text: String,
}

impl Message {
    pub fn new(text: String) -> Self {
        Self { location: None, text }
    }

    pub fn at(location: Location, text: String) -> Self {
        Self { location: Some(location), text }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.location {
            Some(location) => write!(formatter, "{location}: {}", self.text),
            None => formatter.write_str(&self.text),
        }
    }
}
