//! `--imports blocks`: one file in each root that holds its steps as blocks.

use crate::outcome::{Action, Change, Paths, Step};
use crate::syntax::{File, SyntaxError, trivia};
use indexmap::IndexSet;

const FILE_NAME: &str = "tfsettle_imports.tf";
const HEADER: &str =
    "# Delete this file after the apply: these imports would fail in a new workspace.\n";

/// Why a root's steps stay commands.
#[derive(Debug, thiserror::Error)]
pub enum Refused {
    #[error("{0}")]
    ByRoot(String),
    #[error("it is outside the given paths")]
    Outside,
    #[error("{FILE_NAME} is there already, and {}", .0.message)]
    Damaged(SyntaxError),
}

/// The change that adds the blocks of `steps`, which belong to one root. `None` if it has them all.
pub fn change(steps: &[&Step], is_covered: bool, paths: &Paths) -> Result<Option<Change>, Refused> {
    if let Some(reason) = steps.iter().find_map(|step| step.no_blocks.clone()) {
        return Err(Refused::ByRoot(reason));
    }
    if !is_covered {
        return Err(Refused::Outside);
    }
    let path = steps[0].root_dir.join(FILE_NAME);
    let existing = path.exists().then(|| File::read(&path));
    existing.as_ref().map(File::check).transpose().map_err(Refused::Damaged)?;
    let old = existing.as_ref().map_or(HEADER, |file| &file.text);
    let block = |step: &&Step| {
        let arguments = step.block.as_ref()?;
        let subject = arguments.lines().next()?.trim();
        let kind = match step.action {
            Action::Move => "moved",
            Action::Forget => "removed",
            Action::Import | Action::Reimport => "import",
        };
        let is_new = !old.lines().any(|line| line.trim() == subject);
        is_new.then(|| format!("\n{kind} {{\n{arguments}\n}}\n"))
    };
    let added: IndexSet<String> = steps.iter().filter_map(block).collect();
    if added.is_empty() {
        return Ok(None);
    }
    let ending = if old.ends_with('\n') { "" } else { "\n" };
    let added = ending.to_owned() + &String::from_iter(added);
    let text = old.to_owned() + &added.replace('\n', trivia::line_end(old, 0));
    let after = match &existing {
        Some(file) => file.with_text(text).bytes().into_owned(),
        None => text.into_bytes(),
    };
    let before = existing.map(|file| file.bytes().into_owned());
    Ok(Some(Change { shown: paths.shown(&path), path, before, after }))
}
