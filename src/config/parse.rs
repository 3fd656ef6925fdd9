//! What each key of the configuration file means.

use super::globs;
use super::values::{attribute, blocks, boolean, check_keys, error, list};
use crate::rules;
use crate::settings::{PathRule, Settings};
use crate::syntax::{Block, File, Item, SyntaxError};
use crate::terraform::source;
use globset::Glob;
use std::path::Path;

const VERSION: &str = "1";

/// Paths in the file start at `dir`. Returns the excluded patterns.
pub fn read(file: &File, dir: &Path, settings: &mut Settings) -> Result<Vec<Glob>, SyntaxError> {
    let items = file.items()?;
    // A later version's keys are unknown here, so the version is the better complaint.
    let version = attribute(&items, "version");
    if let Some(version) = version.filter(|it| it.value().text() != VERSION) {
        let found = version.value().text();
        return Err(error(version, format!("this tfsettle reads version {VERSION}, not {found}")));
    }
    check_keys(
        &items,
        &["version", "exclude", "codemods", "enable", "skip"],
        &["codemod", "path", "root"],
    )?;
    if version.is_none() {
        return Err(SyntaxError::new(0, format!("start this file with `version = {VERSION}`")));
    }
    list(&items, "codemods", |path| {
        rules::load(Path::new(&settings.shown(&dir.join(path))), &mut settings.codemods)
    })?;
    let everywhere = rule(&items, settings)?;
    settings.path_rules.push(everywhere);
    for block in blocks(&items, "path") {
        let rule = path_rule(block, dir, settings)?;
        settings.path_rules.push(rule);
    }
    for block in blocks(&items, "root") {
        root(block, dir, settings)?;
    }
    list(&items, "exclude", |pattern| globs::under(dir, pattern))
}

fn path_rule(block: Block<'_>, dir: &Path, settings: &Settings) -> Result<PathRule, SyntaxError> {
    let (pattern, items) = (block.label(0), block.items().collect::<Vec<_>>());
    check_keys(&items, &["enable", "skip"], &["codemod"])?;
    if source::is_configuration(pattern) {
        let advice =
            "`path` matches folders; for one file, use `exclude` or a tfsettle-ignore-file comment";
        return Err(error(block, advice));
    }
    let glob = globs::under(dir, pattern).map_err(|message| error(block, message))?;
    Ok(PathRule { folders: Some(glob.compile_matcher()), ..rule(&items, settings)? })
}

fn rule(items: &[Item<'_>], settings: &Settings) -> Result<PathRule, SyntaxError> {
    let known = |name: &str| settings.codemod(name).map(|codemod| codemod.name.clone());
    let enable = list(items, "enable", known)?;
    let skip = list(items, "skip", |name| match known(name)? {
        name if enable.contains(&name) => Err(format!("`{name}` is in both `enable` and `skip`")),
        name => Ok(name),
    })?;
    let mut keep_inline_tags = None;
    for block in blocks(items, "codemod") {
        let name = known(block.label(0)).map_err(|message| error(block, message))?;
        let options: Vec<Item<'_>> = block.items().collect();
        check_keys(&options, if name == "asg-tags" { &["keep_inline_tags"] } else { &[] }, &[])?;
        keep_inline_tags = boolean(&options, "keep_inline_tags")?.or(keep_inline_tags);
    }
    Ok(PathRule { folders: None, enable, skip, keep_inline_tags })
}

fn root(block: Block<'_>, dir: &Path, settings: &mut Settings) -> Result<(), SyntaxError> {
    let (label, items) = (block.label(0), block.items().collect::<Vec<_>>());
    check_keys(&items, &["var_files"], &[])?;
    let root = dir.join(label).canonicalize().ok().filter(|root| source::is_root_folder(root));
    let root = root.ok_or_else(|| error(block, format!("there is no Terraform in `{label}`")))?;
    let files = list(&items, "var_files", |name| {
        let file = root.join(name).canonicalize().ok().filter(|file| file.is_file());
        file.ok_or_else(|| format!("there is no file `{name}` in the root `{label}`"))
    })?;
    match settings.root_var_files.insert(root, files) {
        Some(_) => Err(error(block, format!("the root `{label}` is listed twice"))),
        None => Ok(()),
    }
}
