//! `--format github`: workflow commands that annotate a pull request.

use super::wording;
use crate::outcome::Paths;
use crate::outcome::{Finding, Location, Message, Report, Status};
use std::io::{self, Write};

pub fn write(out: &mut impl Write, report: &Report, paths: &Paths) -> io::Result<()> {
    let mut annotate = |level: &str, location: Option<&Location>, title: &str, lines: &[String]| {
        let place = location.map(|it| place(it, paths)).unwrap_or_default();
        let lines: Vec<String> = lines.iter().map(|line| data(line)).collect();
        writeln!(out, "::{level} {place}title={}::{}", property(title), lines.join("%0A"))
    };
    for (level, messages) in [("error", &report.errors), ("warning", &report.warnings)] {
        for Message { location, text } in messages {
            annotate(level, location.as_ref(), "tfsettle", std::slice::from_ref(text))?;
        }
    }
    let (counted, latent): (Vec<&Finding>, Vec<&Finding>) =
        report.findings.iter().partition(|finding| finding.fails_check());
    for finding in counted {
        let level = if finding.status == Status::Latent { "warning" } else { "error" };
        let title = format!("tfsettle {} ({})", finding.codemod, finding.status.name());
        let mut lines = wording::explanation(finding);
        lines.extend(finding.related.iter().map(|related| {
            let path = paths.in_repository(&related.location.path);
            format!("see {path}:{}: {}", related.location.start.line, related.label)
        }));
        annotate(level, Some(&finding.location), &title, &lines)?;
    }
    // GitHub shows ten notices a step, so these are summed up.
    let latent = (!latent.is_empty()).then(|| {
        format!("latent, and left alone without --all: {}", wording::codemod_counts(latent))
    });
    for note in latent.into_iter().chain(wording::suggestions(report)) {
        annotate("notice", None, "tfsettle", &[note])?;
    }
    Ok(())
}

fn place(location: &Location, paths: &Paths) -> String {
    let Location { start, end, .. } = location;
    // GitHub refuses columns on an annotation of several lines.
    let columns = if start.line == end.line {
        format!("col={},endColumn={},", start.column, end.column)
    } else {
        String::new()
    };
    let file = property(&paths.in_repository(&location.path));
    format!("file={file},line={},endLine={},{columns}", start.line, end.line)
}

fn data(text: &str) -> String {
    wording::visible(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
