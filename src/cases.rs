//! `tfsettle test`: holds each codemod to its before and after cases.
//!
//! A case is `NAME/cases/CASE/` with `before/`, an `after/` unless nothing may change, and an
//! optional `case.hcl`.

use crate::codemods::Options;
use crate::rules::fields::{self, Fields};
use crate::settings::Settings;
use crate::syntax::{File, Span, trivia};
use crate::{engine, rules};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

type Tree = BTreeMap<PathBuf, Vec<u8>>;

pub struct Results {
    pub codemod: String,
    pub passed: usize,
    /// Each failed case's name, and what went wrong.
    pub failures: Vec<(String, String)>,
}

#[derive(Default)]
struct Case {
    before: Tree,
    after: Tree,
    options: Options,
    /// Other codemods that run too.
    with: Vec<String>,
    /// `STATUS ADDRESS` of each finding, in source order.
    findings: Option<Vec<String>>,
    drops_comments: bool,
}

/// Runs the cases of each codemod folder in `dir`. `settings` is pointed at a scratch copy of each.
pub fn run(dir: &Path, settings: &mut Settings) -> Result<Vec<Results>, String> {
    rules::load(dir, &mut settings.codemods)?;
    let mut all = Vec::new();
    for (codemod, folder) in rules::folders(dir)? {
        let mut results = Results { codemod, passed: 0, failures: Vec::new() };
        for (name, case) in rules::subfolders(&folder.join("cases")).unwrap_or_default() {
            match Case::read(&case).and_then(|it| it.check(&results.codemod, settings)) {
                Ok(()) => results.passed += 1,
                Err(failure) => results.failures.push((name, failure)),
            }
        }
        all.push(results);
    }
    Ok(all)
}

fn read_tree(dir: &Path) -> Result<Tree, String> {
    let mut tree = Tree::new();
    for entry in
        WalkDir::new(dir).into_iter().filter_entry(|entry| entry.file_name() != ".terraform")
    {
        let path = entry.map_err(|error| error.to_string())?.into_path();
        if let Some(relative) = path.strip_prefix(dir).ok().filter(|_| path.is_file()) {
            tree.insert(
                relative.to_owned(),
                fs::read(&path).map_err(|error| format!("{}: {error}", path.display()))?,
            );
        }
    }
    Ok(tree)
}

impl Case {
    fn read(dir: &Path) -> Result<Self, String> {
        if !dir.join("before").is_dir() {
            return Err(format!("{} has no `before` folder", dir.display()));
        }
        let before = read_tree(&dir.join("before"))?;
        let after = if dir.join("after").exists() {
            read_tree(&dir.join("after"))?
        } else {
            before.clone()
        };
        let mut case = Self { before, after, ..Self::default() };
        let path = dir.join("case.hcl");
        let file = if path.exists() { File::read(&path) } else { File::new(&path, String::new()) };
        let fields = Fields::of_file(&file, "a case file")?;
        fields
            .allow_only(&["all", "keep_inline_tags", "with", "findings", "drops_comments"], &[])?;
        let flag = |name: &str| fields.get(name).map_or(Ok(false), fields::flag);
        case.options = Options { all: flag("all")?, keep_inline_tags: flag("keep_inline_tags")? };
        case.drops_comments = flag("drops_comments")?;
        case.with = fields.get("with").map(fields::lines).transpose()?.unwrap_or_default();
        case.findings = fields.get("findings").map(fields::lines).transpose()?;
        Ok(case)
    }

    fn check(&self, codemod: &str, settings: &mut Settings) -> Result<(), String> {
        settings.options = self.options;
        settings.selection.only = self.with.iter().cloned().chain([codemod.to_owned()]).collect();
        settings.check_names()?;
        let (result, findings) = rewrite(&self.before, settings)?;
        compare(&self.after, &result, "the result differs from what is expected")?;
        if let Some(expected) = self.findings.as_ref().filter(|expected| **expected != findings) {
            return Err(format!("the findings are {findings:?}, not {expected:?}"));
        }
        compare(&result, &rewrite(&result, settings)?.0, "a second run changes the result")?;
        let kept = comments(&result);
        if let Some(lost) = comments(&self.before)
            .into_iter()
            .find(|comment| !self.drops_comments && !kept.contains(comment))
        {
            return Err(format!("this comment is lost: {lost}"));
        }
        compare(
            &with_crlf(&result),
            &rewrite(&with_crlf(&self.before), settings)?.0,
            "the result differs with CRLF line ends",
        )
    }
}

/// The tree after a `--write`, and the findings.
fn rewrite(tree: &Tree, settings: &mut Settings) -> Result<(Tree, Vec<String>), String> {
    let copy = || -> std::io::Result<_> {
        let scratch = tempfile::tempdir()?;
        for (path, content) in tree {
            fs::create_dir_all(scratch.path().join(path.parent().unwrap_or(path)))?;
            fs::write(scratch.path().join(path), content)?;
        }
        Ok((scratch.path().canonicalize()?, scratch))
    };
    let (dir, _scratch) = copy().map_err(|error| format!("cannot make a scratch copy: {error}"))?;
    (settings.paths, settings.cwd) = (vec![dir.clone()], dir);
    let report = engine::run(settings)?;
    if let Some(error) = report.errors.first() {
        return Err(error.to_string());
    }
    let mut result = tree.clone();
    result.extend(
        report.changes.into_iter().map(|change| (PathBuf::from(change.shown), change.after)),
    );
    Ok((
        result,
        report.findings.iter().map(|it| format!("{} {}", it.status.name(), it.address)).collect(),
    ))
}

fn compare(expected: &Tree, actual: &Tree, problem: &str) -> Result<(), String> {
    let Some(path) =
        expected.keys().chain(actual.keys()).find(|path| expected.get(*path) != actual.get(*path))
    else {
        return Ok(());
    };
    let text = |tree: &Tree| {
        String::from_utf8_lossy(tree.get(path).map_or(&[], Vec::as_slice)).into_owned()
    };
    let (expected, actual) = (text(expected), text(actual));
    let diff = similar::TextDiff::from_lines(&expected, &actual)
        .unified_diff()
        .header("expected", "actual")
        .to_string();
    Err(format!("{problem}, in {}:\n{diff}", path.display()))
}

fn comments(tree: &Tree) -> Vec<String> {
    let of_file = |text: &str| {
        trivia::comments(text, Span::new(0, text.len()))
            .iter()
            .map(|it| it.of(text).to_owned())
            .collect::<Vec<_>>()
    };
    tree.values()
        .flat_map(|bytes| of_file(String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}')))
        .collect()
}

fn with_crlf(tree: &Tree) -> Tree {
    let convert = |bytes: &Vec<u8>| {
        let lines =
            bytes.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        lines.collect::<Vec<_>>().join(b"\r\n".as_slice())
    };
    tree.iter().map(|(path, bytes)| (path.clone(), convert(bytes))).collect()
}
