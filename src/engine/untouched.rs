//! Keeps a branch from hearing about modules that it has nothing to do with.

use super::Outcome;
use crate::discover::Reach;
use crate::outcome::{Message, Paths, Report, folder};
use std::collections::HashSet;

/// Their findings stay: a change can make a module drift that it neither calls nor is called by.
pub(super) fn silence(reach: &Reach, paths: &Paths, outcomes: &mut [Outcome], report: &mut Report) {
    let untouched: HashSet<String> = reach.untouched.iter().map(|dir| paths.shown(dir)).collect();
    let is_wanted = |Message { location, module, .. }: &Message| {
        !location.as_ref().is_some_and(|it| untouched.contains(folder(&it.path)))
            && module.as_ref().is_none_or(|dir| reach.touches(dir))
    };
    report.warnings.retain(is_wanted);
    for outcome in outcomes {
        let is_touched = reach.touches(&outcome.dir);
        outcome.warnings.retain(|it| (is_touched || it.location.is_some()) && is_wanted(it));
        if !is_touched {
            outcome.errors.clear();
            outcome.suggestions.clear();
        }
    }
}
