//! The objects that a SARIF log is made of.

use crate::outcome::{
    CodemodSummary, Failure, Finding, Hider, Location, Message, Paths, Proof, Report, Status,
};
use crate::report::edits::Edit;
use crate::report::fixes::Fix;
use crate::report::plans::Entry;
use crate::report::{fingerprint, proofs, wording};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

// GitHub shows no more.
const MAX_LOCATIONS: usize = 100;
const MAX_DESCRIPTION: usize = 1_000;

pub fn rule(codemod: &CodemodSummary) -> Value {
    let summary: String = codemod.summary.chars().take(MAX_DESCRIPTION).collect();
    json!({
        "id": codemod.name,
        "shortDescription": { "text": summary },
        "fullDescription": { "text": summary },
        "help": { "text": codemod.documentation, "markdown": codemod.documentation },
        "defaultConfiguration": { "enabled": !codemod.is_opt_in, "level": "error" },
    })
}

pub fn suppression(hider: &Hider, paths: &Paths) -> Option<Value> {
    match hider {
        Hider::Comment { location, reason } => {
            let location = json!({ "physicalLocation": physical(location, paths) });
            let mut suppression = json!({ "kind": "inSource", "location": location });
            if !reason.is_empty() {
                suppression["justification"] = wording::visible(reason).into();
            }
            Some(suppression)
        }
        Hider::Baseline { .. } => {
            Some(json!({ "kind": "external", "justification": "It is in the baseline." }))
        }
        Hider::History => None,
    }
}

pub fn result(
    finding: &Finding,
    facts: &[String],
    fix: Option<&Fix<'_>>,
    report: &Report,
    paths: &Paths,
) -> Value {
    let related =
        finding.related.iter().take(MAX_LOCATIONS - 1).enumerate().map(|(index, related)| {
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
        "partialFingerprints": fingerprints(&fingerprint::of(finding, paths)),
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
pub fn planned(entry: Entry<'_>, paths: &Paths) -> Value {
    let Entry { plan, change, reason } = entry;
    let in_code = reason.location.as_ref().map(|it| physical(it, paths));
    json!({
        "ruleId": format!("plan/{}", reason.verdict.name()),
        "level": entry.level("note"),
        "message": message(&entry.explanation()),
        "locations": [{
            "physicalLocation": in_code.unwrap_or_else(|| json!({ "artifactLocation": artifact(&plan.file, paths) })),
            "logicalLocations": [{ "fullyQualifiedName": change.address, "kind": "resource" }],
        }],
        "partialFingerprints": fingerprints(&fingerprint::of_change(entry, paths)),
        "properties": { "status": reason.verdict.name() },
    })
}

pub fn failed(proof: &Proof, failure: &Failure, paths: &Paths) -> Value {
    json!({
        "ruleId": proofs::rule(failure),
        "level": "error",
        "message": message(&[proofs::sentence(proof, failure)]),
        "locations": [{
            "physicalLocation": physical(&proofs::place(proof, failure), paths),
            "logicalLocations": [{ "fullyQualifiedName": failure.address, "kind": "resource" }],
        }],
        "partialFingerprints": fingerprints(&fingerprint::of_failure(proof, failure, paths)),
    })
}

fn fingerprints(ours: &str) -> Value {
    // GitHub reads only the second.
    json!({ "tfsettle/v1": ours, "primaryLocationLineHash": format!("{ours}:1") })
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

pub fn notification(level: &str, Message { location, text, .. }: &Message, paths: &Paths) -> Value {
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
