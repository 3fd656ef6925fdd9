//! `--format sarif`: SARIF 2.1.0, for code scanning.

use super::edits::Edit;
use super::fixes::{Fix, Fixes};
use super::plans::{self, Entry};
use super::wording;
use crate::outcome::CodemodSummary;
use crate::outcome::Paths;
use crate::outcome::{Finding, Location, Message, Report, Status};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use std::hash::Hasher;
use std::io::{self, Write};

const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn write(out: &mut impl Write, report: &Report, paths: &Paths) -> io::Result<()> {
    let fixes = (!report.is_written).then(|| Fixes::new(report));
    let shown = plans::shown_findings(report);
    let results = report.findings.iter().enumerate().map(|(index, finding)| {
        let facts = shown.get(&index).map_or(&[][..], Vec::as_slice);
        result(finding, facts, fixes.as_ref().and_then(|fixes| fixes.of(finding)), report, paths)
    });
    let others = plans::entries(report).filter(|it| it.reason.finding.is_none());
    let results = results.chain(others.map(|entry| planned(entry, paths)));
    let errors = report.errors.iter().map(|it| notification("error", it, paths));
    let warnings = report.warnings.iter().map(|it| notification("warning", it, paths));
    let notes = wording::suggestions(report).into_iter();
    let notes = notes.map(|text| notification("note", &Message::new(text), paths));
    let mut log = json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "tfsettle",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": Value::from_iter(report.codemods.iter().map(rule)),
            } },
            "columnKind": "unicodeCodePoints",
            "invocations": [{
                "executionSuccessful": report.errors.is_empty(),
                "toolExecutionNotifications": Value::from_iter(errors.chain(warnings).chain(notes)),
            }],
        }],
    });
    // `json!` would copy them at each level.
    log["runs"][0]["results"] = results.collect();
    serde_json::to_writer_pretty(&mut *out, &log)?;
    writeln!(out)
}

fn rule(codemod: &CodemodSummary) -> Value {
    json!({
        "id": codemod.name,
        "shortDescription": { "text": codemod.summary },
        "fullDescription": { "text": codemod.summary },
        "help": { "text": codemod.documentation, "markdown": codemod.documentation },
        "defaultConfiguration": { "enabled": !codemod.is_opt_in, "level": "error" },
    })
}

fn result(
    finding: &Finding,
    facts: &[String],
    fix: Option<&Fix<'_>>,
    report: &Report,
    paths: &Paths,
) -> Value {
    let related = finding.related.iter().enumerate().map(|(index, related)| {
        json!({
            "id": index,
            "physicalLocation": physical(&related.location, paths),
            "message": message(std::slice::from_ref(&related.label)),
        })
    });
    let mut result = json!({
        "ruleId": finding.codemod,
        "ruleIndex": report.codemods.iter().position(|it| it.name == finding.codemod),
        "level": if finding.status == Status::Latent { "note" } else { "error" },
        "message": message(&[&wording::explanation(finding), facts].concat()),
        "locations": [{
            "physicalLocation": physical(&finding.location, paths),
            "logicalLocations": [{ "fullyQualifiedName": finding.address, "kind": "resource" }],
        }],
        "relatedLocations": Value::from_iter(related),
        "partialFingerprints": { "tfsettle/v1": fingerprint(finding, paths) },
        "properties": { "status": finding.status.name() },
    });
    if let Some(fix) = fix {
        let changes = fix.iter().map(|(path, edits)| {
            json!({
                "artifactLocation": artifact(path, paths),
                "replacements": Value::from_iter(edits.iter().map(replacement)),
            })
        });
        result["fixes"] = json!([{
            "description": message(&[wording::remedy(finding).1]),
            "artifactChanges": Value::from_iter(changes),
        }]);
    }
    result
}

/// A change in a plan that no finding stands for. Without a line of code, it points at the plan.
fn planned(entry: Entry<'_>, paths: &Paths) -> Value {
    let Entry { plan, change, reason } = entry;
    let in_code = reason.location.as_ref().map(|it| physical(it, paths));
    let differences: Vec<&str> = reason.differences.iter().map(|it| it.path.as_str()).collect();
    json!({
        "ruleId": format!("plan/{}", reason.verdict.name()),
        "level": entry.level("note"),
        "message": message(&entry.explanation()),
        "locations": [{
            "physicalLocation": in_code.unwrap_or_else(|| json!({ "artifactLocation": artifact(&plan.file, paths) })),
            "logicalLocations": [{ "fullyQualifiedName": change.address, "kind": "resource" }],
        }],
        "partialFingerprints": { "tfsettle/v1": digest([&paths.in_repository(&plan.root), &change.address, &differences.join(" ")]) },
        "properties": { "status": reason.verdict.name() },
    })
}

/// It outlives moved lines, a move to another file of the module, and a run from another folder.
fn fingerprint(finding: &Finding, paths: &Paths) -> String {
    let module = paths.in_repository(finding.module());
    digest([&finding.codemod, &module, &finding.address, &finding.detail])
}

fn digest<const N: usize>(parts: [&String; N]) -> String {
    let mut hasher = fnv::FnvHasher::default();
    for part in parts {
        hasher.write(part.as_bytes());
        hasher.write(&[0]);
    }
    format!("{:016x}", hasher.finish())
}

fn replacement(edit: &Edit) -> Value {
    let (start, end) = (edit.lines.start, edit.lines.end);
    let region = if edit.is_unterminated {
        json!({ "startLine": start, "startColumn": 1, "endLine": end - 1 })
    } else {
        json!({ "startLine": start, "startColumn": 1, "endLine": end, "endColumn": 1 })
    };
    json!({ "deletedRegion": region, "insertedContent": { "text": edit.text } })
}

fn notification(level: &str, Message { location, text }: &Message, paths: &Paths) -> Value {
    let locations = location.iter().map(|it| json!({ "physicalLocation": physical(it, paths) }));
    json!({
        "level": level,
        "message": message(std::slice::from_ref(text)),
        "locations": Value::from_iter(locations),
    })
}

/// In SARIF's plain text, `[text](target)` is a link and `{0}` a placeholder.
fn message(lines: &[String]) -> Value {
    let escape = |line: &String| {
        let line = wording::visible(line).replace('{', "{{").replace('}', "}}");
        if line.contains("](") { line.replace('[', "\\[").replace(']', "\\]") } else { line }
    };
    json!({ "text": lines.iter().map(escape).collect::<Vec<_>>().join("\n") })
}

fn physical(location: &Location, paths: &Paths) -> Value {
    json!({
        "artifactLocation": artifact(&location.path, paths),
        "region": {
            "startLine": location.start.line,
            "startColumn": location.start.column,
            "endLine": location.end.line,
            "endColumn": location.end.column,
        },
    })
}

fn artifact(path: &str, paths: &Paths) -> Value {
    let uri = utf8_percent_encode(&paths.in_repository(path), ESCAPED_IN_URI).to_string();
    json!({ "uri": uri, "uriBaseId": "%SRCROOT%" })
}
