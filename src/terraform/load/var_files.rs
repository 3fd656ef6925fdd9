//! Which var files Terraform loads unasked, and which others may be meant for a root.

use super::{Disk, source};
use crate::terraform::terragrunt;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// How far below a root to look, for files such as `envs/prod/main.tfvars`.
const MAX_DEPTH: usize = 6;
/// Folders beside a root that are searched too.
const FOLDERS_BESIDE: [&str; 8] =
    ["config", "configs", "env", "environments", "envs", "tfvars", "variables", "vars"];

pub fn is_var_file(name: &str) -> bool {
    name.ends_with(".tfvars") || name.ends_with(".tfvars.json")
}

pub fn is_automatic(name: &str) -> bool {
    let name = name.strip_suffix(".json").unwrap_or(name);
    name == "terraform.tfvars" || name.ends_with(".auto.tfvars")
}

/// The var files in, below and beside `root`.
pub fn near(root: &Path, disk: &Disk) -> Vec<PathBuf> {
    let parent = root.parent().filter(|_| !root.join(".git").exists());
    let beside = parent.into_iter().flat_map(|parent| FOLDERS_BESIDE.map(|name| parent.join(name)));
    let belongs = |entry: &DirEntry| {
        let is_hidden = entry.file_name().to_string_lossy().starts_with('.')
            || entry.file_name() == "node_modules";
        entry.path() == root
            || !entry.file_type().is_dir()
            || !(is_hidden || is_run_on_its_own(entry.path(), disk))
    };
    let walk =
        |dir: PathBuf| WalkDir::new(dir).max_depth(MAX_DEPTH).into_iter().filter_entry(belongs);
    let entries =
        beside.filter(|dir| dir != root).chain([root.to_owned()]).flat_map(walk).flatten();
    let mut files: Vec<PathBuf> = entries
        .map(DirEntry::into_path)
        .filter(|path| is_var_file(&path.to_string_lossy()))
        .collect();
    files.sort();
    files
}

/// Whether the var files in `dir` are its own. A folder with just a backend lends its files out.
fn is_run_on_its_own(dir: &Path, disk: &Disk) -> bool {
    let declares = |name: &String| {
        let file = disk.file(&dir.join(name));
        ["resource", "module", "variable"].iter().any(|kind| file.may_declare(kind, ""))
    };
    let names = disk.file_names(dir);
    terragrunt::UNIT_FILES.iter().any(|name| names.contains(*name))
        || names.iter().filter(|name| source::is_configuration(name)).any(declares)
}
