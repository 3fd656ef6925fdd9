//! The functions and names that Terragrunt adds to the language.

use super::config::{Config, Reader};
use super::merged::Merged;
use super::{Input, UNIT_FILES};
use crate::syntax::Expr;
use crate::syntax::ast::Step;
use crate::terraform::collection::{Builder, Kind};
use crate::terraform::source::repository_of;
use crate::terraform::{Hint, Scope, Value, functions, load};
use std::path::{Path, PathBuf};

const NEED_VARIABLES: &[&str] =
    &["apply", "console", "destroy", "import", "plan", "push", "refresh"];
const NEED_LOCKING: &[&str] =
    &["apply", "destroy", "import", "plan", "refresh", "taint", "untaint"];
const NEED_INPUT: &[&str] = &["apply", "import", "init", "plan", "refresh"];
const NEED_PARALLELISM: &[&str] = &["apply", "plan", "destroy"];

/// The value of a reference that starts at `root`, and how many of `steps` that has used up.
/// `None` outside Terragrunt's files, and for their locals.
pub fn reference<'a>(
    scope: &'a Scope<'a>,
    expr: Expr<'a>,
    root: &str,
    steps: &[Step],
) -> Option<(Value<'a>, usize)> {
    let config = Reader::config_of(scope).filter(|_| root != "local")?;
    let name = |index: usize| steps.get(index).and_then(Step::name);
    let found = match root {
        "values" => Some((config.reader.values().to_value(Hint::Terragrunt), 0)),
        "include" => config.includes().iter().find_map(|include| {
            let label = include.block.label(0);
            let used = usize::from(!label.is_empty());
            let included = include.config.as_ref().ok()?;
            (label.is_empty() || name(0) == Some(label)).then(|| match name(used) {
                Some("locals") => (included.locals(), used + 1),
                _ => (whole(included), used),
            })
        }),
        _ => None,
    };
    Some(found.unwrap_or_else(|| (unknown(expr.text()), steps.len())))
}

/// `None` outside Terragrunt's files, for Terraform's functions, and if an argument is not known.
pub fn function<'a>(
    scope: &'a Scope<'a>,
    name: &str,
    arguments: &[Value<'a>],
) -> Option<Value<'a>> {
    let config = Reader::config_of(scope)?;
    let (reader, dir) = (config.reader, &*config.dir);
    let first = match arguments.first() {
        Some(argument) => Some(argument.as_text()?),
        None => None,
    };
    let first = first.as_deref();
    let fallback = || arguments.get(1).cloned().unwrap_or(Value::Failed);
    let words = |words: &[&str]| Some(Value::list(words.iter().map(|word| Value::string(word))));
    let beside = |path: &str| load::cleaned(&config.here.join(path));
    match name {
        "get_terragrunt_dir" => text(dir),
        "get_original_terragrunt_dir" => text(&reader.place.dir),
        "get_parent_terragrunt_dir" => text(&parent_dir(&config, first)?),
        "path_relative_to_include" => between(&parent_dir(&config, first)?, dir),
        "path_relative_from_include" => between(dir, &parent_dir(&config, first)?),
        "get_repo_root" => text(repository_of(dir)?),
        "get_path_to_repo_root" => between(dir, repository_of(dir)?),
        "get_path_from_repo_root" => between(repository_of(dir)?, dir),
        "find_in_parent_folders" => {
            find_above(&config, first.unwrap_or_default()).map_or(Some(fallback()), |it| text(&it))
        }
        "abspath" => text(&load::cleaned(first.map(Path::new).filter(|it| it.is_absolute())?)),
        "mark_as_read" => Some(Value::string(first?)),
        "read_terragrunt_config" => {
            Some(read(reader, &config.path(first?)).unwrap_or_else(fallback))
        }
        "read_tfvars_file" => {
            let file = reader.open(&load::cleaned(&reader.place.dir.join(first?)), None);
            let Some(file) = file else { return Some(Value::Failed) };
            Some(functions::call("jsonencode", &[file.ok()?.settings().to_value(Hint::Terragrunt)]))
        }
        "file" => {
            let file = reader.file(&beside(first?));
            Some(file.map_or(Value::Failed, |file| Value::string(file.shown_text())))
        }
        "fileexists" => Some(Value::Bool(reader.file(&beside(first?)).is_some())),
        "get_env" => Some(unknown(&format!("the environment variable {}", first?))),
        "get_terraform_commands_that_need_vars" => words(NEED_VARIABLES),
        "get_terraform_commands_that_need_locking" => words(NEED_LOCKING),
        "get_terraform_commands_that_need_input" => words(NEED_INPUT),
        "get_terraform_commands_that_need_parallelism" => words(NEED_PARALLELISM),
        _ => None,
    }
}

fn unknown<'a>(cause: &str) -> Value<'a> {
    Input::unknown(cause).to_value(Hint::Terragrunt)
}

fn text<'a>(path: &Path) -> Option<Value<'a>> {
    Some(Value::string(path.to_str().map(|text| if text.is_empty() { "." } else { text })?))
}

fn between<'a>(from: &Path, to: &Path) -> Option<Value<'a>> {
    text(&pathdiff::diff_paths(to, from)?)
}

/// The folder of the included file. Only where there are several does `label` pick one.
fn parent_dir(config: &Config<'_>, label: Option<&str>) -> Option<PathBuf> {
    let includes = config.includes();
    let include = match &*includes {
        [] if config.is_included => return Some(config.here.clone()),
        [] => return Some(config.dir.clone()),
        [only] => only,
        several => several.iter().find(|it| Some(it.block.label(0)) == label)?,
    };
    Some(include.config.as_ref().ok()?.here.clone())
}

fn find_above(config: &Config<'_>, name: &str) -> Option<PathBuf> {
    let names = if name.is_empty() { &UNIT_FILES[..] } else { &[name] };
    let folders = config.dir.ancestors().skip(1);
    let mut paths = folders.flat_map(|dir| names.iter().map(|name| load::cleaned(&dir.join(name))));
    paths.find(|path| config.reader.place.has(path))
}

/// `None` if there is no such file.
fn read<'a>(reader: &'a Reader<'a>, path: &Path) -> Option<Value<'a>> {
    let path = reader.place.unit_file(path).unwrap_or_else(|| path.to_owned());
    if let Some(known) = reader.results.borrow().get(&path) {
        return Some(known.clone());
    }
    let config = match reader.open(&path, None)? {
        Ok(config) => config,
        Err(damage) => return Some(unknown(&format!("a file that cannot be read: {damage}"))),
    };
    Some(whole_once(reader, path, &config))
}

/// An included file, which is not the same thing as that file read on its own.
fn whole<'a>(included: &Config<'a>) -> Value<'a> {
    let key = included.file.path.join(included.dir.strip_prefix("/").unwrap_or(&included.dir));
    let known = included.reader.results.borrow().get(&key).cloned();
    known.unwrap_or_else(|| whole_once(included.reader, key, included))
}

fn whole_once<'a>(reader: &Reader<'a>, key: PathBuf, config: &Config<'a>) -> Value<'a> {
    reader.results.borrow_mut().insert(key.clone(), unknown("a Terragrunt file that reads itself"));
    let mut whole = Builder::default();
    whole.extend(&Merged::of(config).exposed().to_value(Hint::Terragrunt));
    whole.extend(&Value::map([("locals", config.locals())]));
    let whole = whole.finish(Kind::Map);
    reader.results.borrow_mut().insert(key, whole.clone());
    whole
}
