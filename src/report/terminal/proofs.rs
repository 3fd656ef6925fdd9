//! The gate's failures, and the table of roots.

use super::{BOLD, ERROR, Screen};
use crate::outcome::Report;
use crate::report::{proofs, wording};
use std::io::{self, Write};

pub fn failures(out: &mut impl Write, report: &Report, screen: Screen) -> io::Result<()> {
    for (proof, failure) in proofs::failures(report) {
        let label = format!("{}: ", failure.fault.name());
        writeln!(out, "{}", screen.labelled(ERROR, &label, &proofs::sentence(proof, failure)))?;
        if let Some(location) = &failure.location {
            writeln!(out, "  --> {}", wording::visible(&location.to_string()))?;
        }
    }
    Ok(())
}

pub fn table(out: &mut impl Write, report: &Report, screen: Screen) -> io::Result<()> {
    let rows = proofs::table(report);
    let width = |column: usize| rows.iter().map(|it| it[column].chars().count()).max().unwrap_or(0);
    let widths = [0, 1, 2, 3].map(width);
    for (index, [root, before, after, imports, result]) in rows.iter().enumerate() {
        let [a, b, c, d] = widths;
        let line = wording::visible(&format!(
            "{root:a$}  {before:>b$}  {after:>c$}  {imports:>d$}  {result}"
        ));
        match index {
            0 => writeln!(out, "\n{}", screen.paint(BOLD, &line))?,
            _ => writeln!(out, "{line}")?,
        }
    }
    Ok(())
}
