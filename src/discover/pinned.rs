//! Finds the git sources that point back into their own repository. Such a caller runs a pinned
//! copy of a module, and gets a rewrite of it only when its `ref` is raised.

use super::{Scan, git};
use crate::terraform::remote::Remote;
use crate::terraform::terragrunt::UnitSource;
use crate::terraform::{CallGraph, source};
use foldhash::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// What has been looked up so far. Many sources share each answer.
#[derive(Default)]
struct Repositories {
    /// The repository around each folder.
    tops: HashMap<OsString, Option<Rc<Path>>>,
    /// The module at each path that a source spells.
    modules: HashMap<OsString, Option<PathBuf>>,
    /// The names that each repository goes by.
    names: HashMap<OsString, Vec<String>>,
}

pub fn follow(graph: &mut CallGraph, scan: &Scan) {
    let mut repositories = Repositories::default();
    let mut remotes: HashMap<&str, Remote> = HashMap::default();
    for (caller, source) in &scan.git_sources {
        let remote = remotes.entry(source).or_insert_with(|| Remote::of_call(source));
        if let Some(module) = repositories.original(caller, remote) {
            graph.pins.entry(module).or_default().insert((caller.to_path_buf(), source.clone()));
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
    fn top(&mut self, dir: &Path) -> Option<Rc<Path>> {
        if let Some(known) = self.tops.get(dir.as_os_str()) {
            return known.clone();
        }
        let own = source::is_a_repository(dir).then(|| dir.into());
        let top = own.or_else(|| self.top(dir.parent()?));
        self.tops.insert(dir.into(), top.clone());
        top
    }

    /// The folder that `source` names, if it is in the repository around `caller`.
    fn original(&mut self, caller: &Path, source: &Remote) -> Option<PathBuf> {
        let top = &*self.top(caller)?;
        let module =
            self.modules.entry(top.join(&source.folder).into()).or_insert_with_key(|path| {
                let module = Path::new(path).canonicalize().ok();
                module.filter(|it| !source::configuration_files(it).is_empty())
            });
        let module = module.as_ref()?;
        let names = self.names.entry(top.into()).or_insert_with(|| {
            // Where git cannot be run, only the repository's own path is known to name it.
            let remotes = git::run(top, &["remote", "--verbose"]).unwrap_or_default();
            let urls = remotes.lines().filter_map(|line| line.split_whitespace().nth(1));
            urls.chain(top.to_str()).map(|url| Remote::of_call(url).package).collect()
        });
        names.contains(&source.package).then(|| module.clone())
    }
}
