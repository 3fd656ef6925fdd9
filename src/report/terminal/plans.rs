//! The account of each plan, the largest source of changes first.

use super::{BOLD, ERROR, NOTE, Screen, conclude, findings, summary};
use crate::outcome::{Explained, Location, Reason, Remedy, Report, Verdict, root_name};
use crate::report::plans;
use crate::report::wording::{self, Caveats};
use anstyle::{AnsiColor, Style};
use indexmap::IndexMap;
use std::io::{self, Write};

const PLACE: Style = AnsiColor::Cyan.on_default();
/// Without `--verbose`, for each reason.
const SHOWN_DIFFERENCES: usize = 8;
const CODE_CHARACTERS: usize = 100;

pub fn write(
    out: &mut impl Write,
    report: &Report,
    screen: Screen,
    is_verbose: bool,
) -> io::Result<()> {
    changes(out, report, screen, is_verbose)?;
    let (shown, caveats) = (plans::shown_findings(report), Caveats::new(report));
    let others = report.findings.iter().enumerate().filter(|(index, _)| !shown.contains_key(index));
    findings::write(out, others.map(|(_, finding)| finding), &caveats, screen)?;
    findings::problems(out, report, screen)?;
    let advice = crate::report::proofs::undo_advice(report).map(str::to_owned);
    for note in plans::masked_patches(report).into_iter().chain(advice) {
        writeln!(out, "{}\n", screen.labelled(NOTE, "note: ", &note))?;
    }
    if report.plans.len() > 1 || !report.steps.is_empty() {
        summary::write(out, report, &caveats, screen)?;
    }
    conclude(out, &plans::verdict(report), screen)?;
    super::proofs::table(out, report, screen)
}

fn changes(
    out: &mut impl Write,
    report: &Report,
    screen: Screen,
    is_verbose: bool,
) -> io::Result<()> {
    for plan in report.plans.iter().filter(|plan| !plan.changes.is_empty()) {
        if report.plans.len() > 1 {
            let root = root_name(&plan.root, plan.workspace.as_deref());
            let title = wording::visible(&format!("Root {root} ({})", plan.file));
            writeln!(out, "{}\n", screen.paint(PLACE.bold(), &title))?;
        }
        // Instances that change for the same reasons in the same places are told once.
        let mut alike: IndexMap<_, Vec<_>> = IndexMap::new();
        for (position, (change, followers)) in plan.by_source().into_iter().enumerate() {
            let is_apart = is_verbose || !followers.is_empty();
            alike
                .entry((is_apart.then_some(position), likeness(change)))
                .or_default()
                .push((change, followers));
        }
        for group in alike.values() {
            let (change, followers) = &group[0];
            let style = if change.verdict() == Verdict::Unexplained { ERROR } else { BOLD };
            writeln!(out, "{}", screen.paint(style, &wording::visible(&plans::heading(change))))?;
            change.reasons.iter().try_for_each(|it| reason(out, it, screen, is_verbose))?;
            for follower in followers {
                writeln!(out, "{}", screen.labelled(BOLD, "  so: ", &consequence(follower)))?;
            }
            if let [_, others @ ..] = &group[..]
                && !others.is_empty()
            {
                let addresses: Vec<&str> =
                    others.iter().map(|(it, _)| it.address.as_str()).collect();
                writeln!(out, "{}", screen.labelled(BOLD, "  likewise: ", &addresses.join(", ")))?;
            }
            writeln!(out)?;
        }
    }
    Ok(())
}

fn likeness(change: &Explained) -> impl std::hash::Hash + Eq + '_ {
    let of_reason = |reason: &Reason| {
        let remedy: Vec<String> =
            plans::remedy(reason).into_iter().map(|(label, text)| label + text).collect();
        (reason.location.as_ref().map(Location::to_string), reason.cause.clone(), remedy)
    };
    (change.action.name(), change.reasons.iter().map(of_reason).collect::<Vec<_>>())
}

fn reason(
    out: &mut impl Write,
    reason: &Reason,
    screen: Screen,
    is_verbose: bool,
) -> io::Result<()> {
    let shown = if is_verbose { usize::MAX } else { SHOWN_DIFFERENCES };
    for difference in reason.differences.iter().take(shown) {
        writeln!(out, "  {}", wording::visible(&plans::difference(difference)))?;
    }
    if let Some(hidden @ 1..) = reason.differences.len().checked_sub(shown) {
        writeln!(out, "  and {hidden} more, which --verbose shows")?;
    }
    if let Some(location) = &reason.location {
        let place = wording::visible(&format!("{}:{}", location.path, location.start.line));
        let words = location
            .snippet
            .lines()
            .next()
            .unwrap_or_default()
            .trim_start_matches('\u{feff}')
            .trim();
        let mut code: String = words.chars().take(CODE_CHARACTERS).collect();
        code += if code.len() < words.len() { "..." } else { "" };
        let line = format!("  {}   {}", screen.paint(PLACE, &place), wording::visible(&code));
        writeln!(out, "{}", line.trim_end())?;
    }
    writeln!(out, "{}", screen.labelled(Style::new(), "  ", &plans::cause(reason)))?;
    let style = if matches!(reason.remedy, Some(Remedy::Rewritten { .. })) { NOTE } else { BOLD };
    plans::remedy(reason).into_iter().try_for_each(|(label, text)| {
        writeln!(out, "{}", screen.labelled(style, &format!("  {label}: "), text))
    })
}

fn consequence(follower: &Explained) -> String {
    let differences = follower.reasons.iter().flat_map(|reason| &reason.differences);
    let paths: Vec<&str> =
        differences.map(|it| it.path.as_str()).filter(|it| !it.is_empty()).collect();
    match paths.is_empty() {
        true => plans::heading(follower),
        false => format!("{} ({})", plans::heading(follower), paths.join(", ")),
    }
}
