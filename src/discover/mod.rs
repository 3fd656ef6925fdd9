//! Finds the modules under the given paths, the ones worth parsing, and who calls them.

mod graph;
mod prefilter;
mod walk;

use crate::report::Message;
use crate::settings::Settings;
use crate::terraform::{CallGraph, source, terragrunt};
use foldhash::{HashMap, HashMapExt, HashSet};
pub use prefilter::Prefilter;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct ScannedModule {
    /// The files that the paths cover, and so may be edited.
    pub editable: HashSet<OsString>,
    /// The files that must parse, whatever they hold.
    pub must_parse: BTreeSet<PathBuf>,
    /// Whether a codemod could fire here.
    pub is_candidate: bool,
}

#[derive(Default)]
pub struct Scan {
    pub modules: BTreeMap<PathBuf, ScannedModule>,
    /// The Terragrunt units under the paths.
    pub units: BTreeSet<PathBuf>,
    /// For each file behind a symbolic link, every path that it is loaded by.
    pub shared_files: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
    pub errors: Vec<Message>,
    pub warnings: Vec<Message>,
}

impl Scan {
    pub fn file_count(&self) -> usize {
        self.modules.values().map(|module| module.editable.len()).sum()
    }

    /// Whether the paths cover any of this root, and its imports are wanted.
    pub fn covers(&self, dir: &Path) -> bool {
        self.modules.contains_key(dir) || self.units.contains(dir)
    }
}

pub fn scan(settings: &Settings, prefilter: &Prefilter<'_>) -> Result<(Scan, CallGraph), String> {
    let paths: Vec<PathBuf> =
        settings.paths.iter().map(|path| resolve(path)).collect::<Result<_, _>>()?;
    let mut scan = Scan::default();
    let (mut files, errors) = walk::walk(&paths, &[], Some(prefilter));
    scan.errors.extend(errors.into_iter().map(Message::new));
    if files.is_empty() && scan.errors.is_empty() {
        let shown: Vec<String> =
            settings.paths.iter().map(|path| path.display().to_string()).collect();
        return Err(format!(
            "there is no Terraform in {}: no .tf or .tofu file that git does not ignore",
            shown.join(", ")
        ));
    }
    // Comparing paths is slow, so files are grouped by the plain text of their folder.
    let named: HashSet<&OsStr> = paths.iter().map(|path| path.as_os_str()).collect();
    let mut modules: HashMap<&OsStr, ScannedModule> = HashMap::new();
    for file in files.iter().filter(|file| !is_excluded(settings, &file.path)) {
        let dir = file.path.parent().unwrap_or(&file.path);
        if file.is_unit() {
            scan.units.insert(dir.to_owned());
            continue;
        }
        let is_named = named.contains(file.path.as_os_str());
        let module = modules.entry(dir.as_os_str()).or_default();
        module.editable.insert(file.path.clone().into_os_string());
        // A named file is analysed with siblings that the walk never searched.
        module.is_candidate |=
            file.has_trigger || file.is_suspect || is_named || !settings.uses_prefilter;
        if file.is_suspect || is_named {
            module.must_parse.insert(file.path.clone());
        }
    }
    scan.modules = modules.into_iter().map(|(dir, module)| (dir.into(), module)).collect();
    scan.modules.par_iter_mut().for_each(|(dir, module)| {
        module.is_candidate = module.is_candidate || prefilter.passes_an_override_in(dir);
    });
    let is_in_folder = |file: &&walk::Found| {
        !named.contains(file.path.as_os_str()) && !is_excluded(settings, &file.path)
    };
    let unchecked = graph::callees_outside(files.iter().filter(is_in_folder), &paths, prefilter);
    if !unchecked.is_empty() {
        let shown: Vec<String> = unchecked.iter().map(|dir| settings.shown(dir)).collect();
        let text = format!(
            "called from here but outside the given paths, so not checked: {}",
            shown.join(", ")
        );
        scan.warnings.push(Message::new(text));
    }
    if scan.modules.values().any(|module| module.is_candidate) {
        let folders: Vec<PathBuf> = paths.iter().filter(|path| path.is_dir()).cloned().collect();
        let mut around: Vec<PathBuf> =
            paths.iter().filter_map(|path| surroundings(path, &settings.cwd)).collect();
        around.retain(|dir| !folders.contains(dir));
        around.sort();
        around.dedup();
        files.extend(walk::walk(&around, &folders, None).0);
    }
    for file in &files {
        if let Some(target) = &file.link_target {
            let names = scan.shared_files.entry(target.clone()).or_default();
            names.insert(file.path.clone());
        }
    }
    for file in files.iter().filter(|file| file.link_target.is_none()) {
        if let Some(names) = scan.shared_files.get_mut(&file.path) {
            names.insert(file.path.clone());
        }
    }
    let graph = graph::build(&files, &mut scan, settings);
    Ok((scan, graph))
}

pub fn is_excluded(settings: &Settings, path: &Path) -> bool {
    !settings.excludes.is_empty() && path.ancestors().any(|part| settings.excludes.is_match(part))
}

/// An absolute path whose folder is free of links. A linked file belongs to the folder it is in.
fn resolve(path: &Path) -> Result<PathBuf, String> {
    let describe = |error: std::io::Error| match error.kind() {
        std::io::ErrorKind::NotFound => format!("{} does not exist", path.display()),
        _ => format!("cannot read {}: {error}", path.display()),
    };
    let real = path.canonicalize().map_err(describe)?;
    if real.is_dir() {
        return Ok(real);
    }
    let name = path.file_name().unwrap_or_default();
    if !real.is_file()
        || !(source::is_configuration(&name.to_string_lossy()) || name == terragrunt::FILE_NAME)
    {
        return Err(format!("{} is not a Terraform file (.tf or .tofu)", path.display()));
    }
    let dir = path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."));
    Ok(dir.canonicalize().map_err(describe)?.join(name))
}

/// Where callers of `path` are looked for: its repository, or else the current directory above it.
fn surroundings(path: &Path, cwd: &Path) -> Option<PathBuf> {
    let is_too_wide =
        cwd.components().count() <= 2 || std::env::home_dir().is_some_and(|home| home == cwd);
    let own_folder = path.parent().filter(|_| path.is_file());
    source::repository_of(path)
        .or((path.starts_with(cwd) && !is_too_wide).then_some(cwd))
        .or(own_folder)
        .map(Path::to_owned)
}
