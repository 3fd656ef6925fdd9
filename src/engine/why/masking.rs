//! Takes the plans' secrets out of what the report quotes from the code. The files are written by now.

use crate::outcome::{Location, Message, Remedy, Report};
use crate::syntax::Span;
use crate::terraform::plan::{MASK, Secrets};
use std::borrow::Cow;

pub fn blank(location: &mut Location) {
    (location.snippet, location.span) = (MASK.to_owned(), Span::new(0, MASK.len()));
}

pub fn mask(report: &mut Report, secrets: &Secrets) {
    let place = |location: &mut Location| {
        if secrets.are_in(&location.snippet) {
            blank(location);
        }
    };
    let mask = |text: &str| secrets.mask_quoted(text);
    let remedy = |remedy: &mut Remedy| match remedy {
        Remedy::Rewritten { summary, caveats } => {
            caveats.iter_mut().chain([summary]).for_each(|it| *it = mask(it))
        }
        Remedy::Available { summary: text } | Remedy::Blocked { reason: text } => {
            *text = mask(text)
        }
    };
    let hidden = report.hidden.iter_mut().map(|it| &mut it.finding);
    for finding in report.findings.iter_mut().chain(&mut report.suggestions).chain(hidden) {
        finding.cause = secrets.mask_quoted(&finding.cause);
        remedy(&mut finding.remedy);
        finding.related.iter_mut().for_each(|it| it.label = secrets.mask_quoted(&it.label));
        finding
            .related
            .iter_mut()
            .map(|it| &mut it.location)
            .chain([&mut finding.location])
            .for_each(place);
    }
    for reason in
        report.plans.iter_mut().flat_map(|plan| &mut plan.changes).flat_map(|it| &mut it.reasons)
    {
        reason.remedy.iter_mut().for_each(remedy);
        reason.cause = secrets.mask_quoted(&reason.cause);
        reason.location.iter_mut().for_each(place);
    }
    for Message { location, text, .. } in report.errors.iter_mut().chain(&mut report.warnings) {
        *text = secrets.mask_quoted(text);
        location.iter_mut().for_each(place);
    }
    for step in report.steps.iter_mut().filter(|step| !step.is_block) {
        step.arguments.iter_mut().for_each(|it| *it = secrets.mask(it));
        if secrets.are_in(&step.operand) {
            step.operand = secrets.mask(&step.operand);
            step.missing =
                Some("an ID that holds a sensitive value (use `tfsettle imports`)".to_owned());
        }
    }
    for change in &mut report.changes {
        for bytes in change.before.iter_mut().chain([&mut change.after]) {
            if let Cow::Owned(masked) = secrets.mask_bytes(bytes) {
                (*bytes, change.is_masked) = (masked, true);
            }
        }
    }
}
