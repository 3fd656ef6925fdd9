//! `--imports blocks`: one file in each root that holds its steps as blocks.

use crate::outcome::{Action, Change, Paths, Step};
use crate::syntax::{File, SyntaxError, trivia};
use crate::terraform::state_blocks::{Covered, StateBlocks};
use crate::terraform::{Arenas, Scope, Session, Workspace};
use indexmap::IndexSet;
use std::collections::BTreeMap;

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

/// The kind of block that does this, and the argument that says what it is done to.
fn spelling(action: Action) -> (&'static str, &'static str) {
    match action {
        Action::Move => ("moved", "from"),
        Action::Forget => ("removed", "from"),
        Action::Import | Action::Reimport => ("import", "to"),
    }
}

/// For each of a root's steps, whether one of its files has a block for it. Terraform rejects a second.
pub fn covered(steps: &[&Step], workspace: &Workspace) -> Vec<Covered> {
    let arenas = Arenas::default();
    let module = Session::for_imports(workspace, &arenas).module(&steps[0].root_dir);
    let root = Scope::of_folder(module);
    let mut by_kind = BTreeMap::new();
    let covered = |step: &&Step| {
        let (kind, argument) = spelling(step.action);
        by_kind
            .entry(kind)
            .or_insert_with(|| StateBlocks::read(root, kind, argument))
            .cover(&step.address)
    };
    steps.iter().map(covered).collect()
}

/// The change that adds the blocks of `steps`, which belong to one root.
pub fn change(steps: &[&Step], is_covered: bool, paths: &Paths) -> Result<Change, Refused> {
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
        let (kind, _) = spelling(step.action);
        Some(format!("\n{kind} {{\n{}\n}}\n", step.block.as_ref()?))
    };
    let added: IndexSet<String> = steps.iter().filter_map(block).collect();
    let ending = if old.ends_with('\n') { "" } else { "\n" };
    let added = ending.to_owned() + &String::from_iter(added);
    let text = old.to_owned() + &added.replace('\n', trivia::line_end(old, 0));
    let after = match &existing {
        Some(file) => file.with_text(text).bytes().into_owned(),
        None => text.into_bytes(),
    };
    let before = existing.map(|file| file.bytes().into_owned());
    Ok(Change { shown: paths.shown(&path), path, before, after, is_masked: false })
}
