//! `--imports blocks`: one file of `import` blocks in each root.

use crate::discover::Scan;
use crate::report::{Change, Import, ImportKind, Message, Report};
use crate::settings::Settings;
use crate::syntax::{File, quote, trivia};
use crate::write;

const FILE_NAME: &str = "tfsettle_imports.tf";
const HEADER: &str =
    "# Delete this file after the apply: these imports would fail in a new workspace.\n";

/// Turns each root's complete imports into blocks. Where that is refused, they stay commands.
pub fn add(report: &mut Report, settings: &Settings, scan: &Scan) {
    for imports in report.imports.chunk_by_mut(|a, b| a.root == b.root) {
        let mut ready: Vec<&mut Import> = imports
            .iter_mut()
            .filter(|it| it.kind == ImportKind::Command && it.missing.is_none())
            .collect();
        let Some(root) = ready.first().map(|import| import.root.clone()) else { continue };
        let written = change(&ready, settings, scan).and_then(|change| {
            if let Some(change) = change.as_ref().filter(|_| settings.writes) {
                write::write_all(&[change], &[]).map_err(|failure| failure.describe(settings))?;
            }
            Ok(change)
        });
        match written {
            Ok(change) => {
                report.changes.extend(change);
                if !ready[0].arguments.is_empty() {
                    let text = format!("the import blocks for the root {root} hold the IDs that these variables give; do not plan another environment until they are deleted");
                    report.warnings.push(Message::new(text));
                }
                ready.iter_mut().for_each(|import| import.kind = ImportKind::Block);
            }
            Err(reason) => report.errors.push(Message::new(format!("no import blocks for the root {root}: {reason}; its imports are printed as commands"))),
        }
    }
}

fn change(
    imports: &[&mut Import],
    settings: &Settings,
    scan: &Scan,
) -> Result<Option<Change>, String> {
    let dir = &imports[0].root_dir;
    if let Some(reason) = imports.iter().find_map(|import| import.no_blocks.clone()) {
        return Err(reason);
    }
    if !scan.covers(dir)
        || !settings
            .paths
            .iter()
            .any(|path| path.canonicalize().is_ok_and(|path| dir.starts_with(path)))
    {
        return Err("it is outside the given paths".to_owned());
    }
    let path = dir.join(FILE_NAME);
    let existing = path.exists().then(|| File::read(&path));
    if let Some(Err(error)) = existing.as_ref().map(File::check) {
        return Err(format!("{FILE_NAME} is there already, and {}", error.message));
    }
    let old = existing.as_ref().map_or(HEADER, |file| &file.text);
    let blocks = imports.iter().filter(|import| {
        !old.lines().any(|line| line.trim() == format!("to = {}", import.address))
    });
    let added: String = blocks
        .map(|import| {
            format!("\nimport {{\n  to = {}\n  id = {}\n}}\n", import.address, quote(&import.id))
        })
        .collect();
    if added.is_empty() {
        return Ok(None);
    }
    let ending = if old.ends_with('\n') { "" } else { "\n" };
    let text =
        old.to_owned() + &(ending.to_owned() + &added).replace('\n', trivia::line_end(old, 0));
    let after = existing.as_ref().map_or_else(
        || text.clone().into_bytes(),
        |file| file.with_text(text.clone()).bytes().into_owned(),
    );
    let before = existing.map(|file| file.bytes().into_owned());
    Ok(Some(Change { shown: settings.shown(&path), path, before, after }))
}
