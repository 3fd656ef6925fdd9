//! What every analysis shares: who calls whom, the inputs given on the command line, and a cache.

use super::source::{Dialect, Source};
use super::var_files;
use crate::terraform::VariableFlag;
use crate::terraform::state::State;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The cache is emptied when it holds this much text, which bounds memory on any tree.
const MAX_CACHED_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct CallGraph {
    /// For each module, the folders whose text names it as a source. Parsing them decides.
    pub callers: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
    /// For each module, the Terragrunt units that run it.
    pub units: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
    /// For each caller, the text of each source and the folder that it leads to.
    pub sources: HashMap<OsString, BTreeMap<String, PathBuf>>,
    /// For each caller, its calls whose source is an expression.
    pub computed: BTreeMap<PathBuf, ComputedCalls>,
}

/// By the call's name, the folder that it leads to on each route. `None` stands for every route.
pub type ComputedCalls = BTreeMap<String, BTreeMap<Option<Route>, PathBuf>>;

/// A root, and the names of the calls from a module up to it.
pub type Route = (PathBuf, Vec<String>);

impl CallGraph {
    /// `dir`, and every folder that may call it, at any depth.
    pub fn with_callers<'g>(&'g self, dir: &'g Path) -> BTreeSet<&'g Path> {
        let (mut above, mut pending) = (BTreeSet::from([dir]), vec![dir]);
        while let Some(callee) = pending.pop() {
            let callers = self.callers.get(callee).into_iter().flatten().map(PathBuf::as_path);
            pending.extend(callers.filter(|caller| above.insert(caller)));
        }
        above
    }
}

#[derive(Default)]
pub struct Inputs {
    pub dialect: Dialect,
    /// `--var` and `--var-file`, in the order given. They apply to every root.
    pub flags: Vec<VariableFlag>,
    /// Var files of single roots, which come before `flags`.
    pub root_var_files: BTreeMap<PathBuf, Vec<PathBuf>>,
    /// What a plan shows that single roots were given with `-var`, which wins over all else.
    pub root_values: BTreeMap<PathBuf, Vec<(String, String)>>,
    /// `TF_VAR_` variables, without the prefix.
    pub environment: BTreeMap<String, String>,
    /// The other `TF_` variables, some of which configure a provider.
    pub provider_environment: BTreeMap<String, String>,
    pub states: BTreeMap<PathBuf, State>,
}

#[derive(Default)]
struct Cache {
    sources: HashMap<PathBuf, Source>,
    bytes: usize,
    var_files: HashMap<PathBuf, Arc<[PathBuf]>>,
}

#[derive(Default)]
pub struct Workspace {
    pub graph: CallGraph,
    pub inputs: Inputs,
    cache: Mutex<Cache>,
}

impl Workspace {
    pub fn new(graph: CallGraph, inputs: Inputs) -> Self {
        Self { graph, inputs, cache: Mutex::default() }
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn var_files_near(&self, root: &Path) -> Arc<[PathBuf]> {
        let known = self.cache().var_files.get(root).cloned();
        known.unwrap_or_else(|| {
            let found: Arc<[PathBuf]> = var_files::near(root).into();
            self.cache().var_files.insert(root.to_owned(), found.clone());
            found
        })
    }

    pub fn source(&self, dir: &Path) -> Source {
        if let Some(source) = self.cache().sources.get(dir) {
            return source.clone();
        }
        let source = Source::read(dir, self.inputs.dialect);
        let mut cache = self.cache();
        if cache.bytes > MAX_CACHED_BYTES {
            *cache = Cache::default();
        }
        cache.bytes += source.size();
        cache.sources.insert(dir.to_owned(), source.clone());
        source
    }
}
