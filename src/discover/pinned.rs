//! Finds the git sources that point back into their own repository. Such a caller runs a pinned
//! copy of a module, and gets a rewrite of it only when its `ref` is raised.

use super::{Scan, git};
use crate::terraform::remote::Remote;
use crate::terraform::terragrunt::UnitSource;
use crate::terraform::{CallGraph, source};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// For each repository that has been asked, the names that it goes by.
#[derive(Default)]
struct Repositories(HashMap<PathBuf, Vec<String>>);

pub fn follow(graph: &mut CallGraph, scan: &mut Scan) {
    let mut repositories = Repositories::default();
    for (caller, source) in std::mem::take(&mut scan.git_sources) {
        if let Some(module) = repositories.original(&caller, &Remote::of_call(&source)) {
            graph.pins.entry(module).or_default().insert((caller, source));
        }
    }
    for (dir, unit) in &graph.terragrunt {
        let UnitSource::Remote(source) = &unit.source else { continue };
        if let Some(module) = repositories.original(dir, source) {
            graph.units.entry(module).or_default().insert(dir.clone());
        }
    }
    for download in graph.downloaded.values_mut() {
        download.original = repositories.original(&download.root, &download.source);
    }
}

impl Repositories {
    /// The folder that `source` names, if it is in the repository around `caller`.
    fn original(&mut self, caller: &Path, source: &Remote) -> Option<PathBuf> {
        let top = source::repository_of(caller)?;
        let module = top.join(&source.folder).canonicalize().ok()?;
        if source::configuration_files(&module).is_empty() {
            return None;
        }
        let names = self.0.entry(top.to_owned()).or_insert_with(|| {
            // Where git cannot be run, only the repository's own path is known to name it.
            let remotes = git::run(top, &["remote", "--verbose"]).unwrap_or_default();
            let urls = remotes.lines().filter_map(|line| line.split_whitespace().nth(1));
            urls.chain(top.to_str()).map(|url| Remote::of_call(url).package).collect()
        });
        names.contains(&source.package).then_some(module)
    }
}
