//! `--format json`. Within one version, keys are added but never removed or changed.

use super::rollout::{Rollout, RootWork};
use super::{Change, Finding, Import, ImportKind, Location, Message, Remedy, Report, Status};
use super::{edits, patch};
use crate::imports;
use serde_json::{Value, json};
use std::io::{self, Write};

const VERSION: u32 = 1;

pub fn write(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let document = json!({
        "version": VERSION,
        "tool_version": env!("CARGO_PKG_VERSION"),
        "written": report.is_written,
        "summary": {
            "files_scanned": report.files_scanned,
            "files_changed": report.changes.len(),
            "drift": report.count(Status::Drift),
            "latent": report.count(Status::Latent),
            "manual": report.count(Status::Manual),
            "suppressed": report.suppressed,
        },
        "findings": Value::from_iter(report.findings.iter().map(finding)),
        "suggestions": Value::from_iter(report.suggestions.iter().map(finding)),
        "changes": Value::from_iter(report.changes.iter().map(change)),
        "imports": Value::from_iter(report.imports.iter().map(import)),
        "roots": Value::from_iter(Rollout::new(report).roots.iter().map(root)),
        "errors": Value::from_iter(report.errors.iter().map(message)),
        "warnings": Value::from_iter(report.warnings.iter().map(message)),
    });
    serde_json::to_writer_pretty(&mut *out, &document)?;
    writeln!(out)
}

fn finding(finding: &Finding) -> Value {
    let (fix, reason) = match &finding.remedy {
        Remedy::Rewritten { summary, .. } | Remedy::Available { summary } => (Some(summary), None),
        Remedy::Blocked { reason } => (None, Some(reason)),
    };
    let related = finding
        .related
        .iter()
        .map(|related| json!({ "location": location(&related.location), "label": related.label }));
    json!({
        "codemod": finding.codemod,
        "status": finding.status.name(),
        "module": finding.module(),
        "address": finding.address,
        "location": location(&finding.location),
        "cause": finding.cause,
        "related": Value::from_iter(related),
        "rewritten": finding.is_rewritten(),
        "fix": fix,
        "reason": reason,
        "caveats": finding.caveats(),
    })
}

fn location(location: &Location) -> Value {
    json!({
        "path": location.path,
        "line": location.start.line,
        "column": location.start.column,
        "end_line": location.end.line,
        "end_column": location.end.column,
    })
}

fn change(change: &Change) -> Value {
    let edits = edits::of(change).into_iter().map(
        |edit| json!({ "line": edit.lines.start, "delete": edit.lines.len(), "insert": edit.text }),
    );
    json!({
        "path": change.shown,
        "created": change.before.is_none(),
        "edits": Value::from_iter(edits),
        "patch": patch::text(change),
    })
}

fn import(import: &Import) -> Value {
    let is_complete = import.missing.is_none();
    json!({
        "root": import.root,
        "kind": match import.kind {
            ImportKind::Command => "command",
            ImportKind::Block => "block",
            ImportKind::Reimport => "reimport",
        },
        "address": import.address,
        "id": is_complete.then_some(&import.id),
        "command": is_complete.then(|| imports::command(import)),
        "missing": import.missing,
    })
}

fn root((dir, work): (&&str, &RootWork<'_>)) -> Value {
    json!({
        "path": dir,
        "callers_outside_scan": work.is_library,
        "replan": work.needs_plan(),
        "modules": work.modules,
    })
}

fn message(message: &Message) -> Value {
    json!({ "message": message.text, "location": message.location.as_ref().map(location) })
}
