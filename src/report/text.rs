//! Findings and the summary, for people.

use super::{Remedy, Report};
use std::io::{self, Write};

pub fn write(out: &mut impl Write, report: &Report) -> io::Result<()> {
    for finding in &report.findings {
        writeln!(
            out,
            "{}[{}]: {}\n  --> {} ({})",
            finding.status.name(),
            finding.codemod,
            finding.cause,
            finding.location,
            finding.address
        )?;
        match &finding.remedy {
            Remedy::Rewritten { summary, caveats } => {
                writeln!(out, "  = fix: {summary}")?;
                caveats.iter().try_for_each(|caveat| writeln!(out, "  = caveat: {caveat}"))?;
            }
            Remedy::Available { summary } => writeln!(out, "  = help: --all would {summary}")?,
            Remedy::Blocked { reason } => writeln!(out, "  = help: {reason}")?,
        }
    }
    for group in report.suggestions.iter() {
        writeln!(out, "note: --enable {} applies at {}", group.codemod, group.location)?;
    }
    report.warnings.iter().try_for_each(|warning| writeln!(out, "warning: {warning}"))?;
    report.errors.iter().try_for_each(|error| writeln!(out, "error: {error}"))?;
    writeln!(out, "{} files scanned, {} changed", report.files_scanned, report.changes.len())
}
