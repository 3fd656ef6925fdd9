//! Reads what the flags point at, and works out which root each state or plan belongs to.

use crate::discover::Scan;
use crate::settings::{RootFile, Settings};
use crate::syntax::File;
use crate::terraform::state::State;
use crate::terraform::{CallGraph, Inputs, VariableFlag, Workspace};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub fn workspace(settings: &Settings, scan: &Scan, graph: CallGraph) -> Result<Workspace, String> {
    let flagged = settings.variables.iter().filter_map(|flag| match flag {
        VariableFlag::File(path) => Some(path),
        VariableFlag::Value { .. } => None,
    });
    for path in flagged.chain(settings.root_var_files.values().flatten()) {
        let file = File::read(path);
        file.check().map_err(|error| {
            let position = file.position(error.offset);
            format!(
                "{}:{}:{}: {}",
                settings.shown(path),
                position.line,
                position.column,
                error.message
            )
        })?;
    }
    let variables = std::env::vars_os().filter_map(|(name, value)| {
        Some((name.to_str()?.strip_prefix("TF_VAR_")?.to_owned(), value.into_string().ok()?))
    });
    let inputs = Inputs {
        flags: settings.variables.clone(),
        root_var_files: settings.root_var_files.clone(),
        environment: variables.collect(),
        states: assign_to_roots(&settings.states, "--state", settings, scan, &graph, State::parse)?,
    };
    Ok(Workspace::new(graph, inputs))
}

/// Parses each file, and keys it by its root: the one named, the only one, or the one it lies in.
pub fn assign_to_roots<T>(
    files: &[RootFile],
    flag: &str,
    settings: &Settings,
    scan: &Scan,
    graph: &CallGraph,
    parse: impl Fn(&[u8]) -> Result<T, String>,
) -> Result<BTreeMap<PathBuf, T>, String> {
    let is_root =
        |dir: &&PathBuf| !graph.callers.contains_key(*dir) && !graph.units.contains_key(*dir);
    let units = graph.units.values().flatten().filter(|unit| scan.units.contains(*unit));
    let roots: Vec<&PathBuf> = if files.is_empty() {
        Vec::new()
    } else {
        scan.modules.keys().filter(is_root).chain(units).collect()
    };
    let mut assigned = BTreeMap::new();
    for RootFile { root, file } in files {
        let bytes = std::fs::read(file)
            .map_err(|error| format!("cannot read {}: {error}", file.display()))?;
        let parsed = parse(&bytes).map_err(|error| format!("{}: {error}", file.display()))?;
        let real = file.canonicalize().unwrap_or_default();
        let around =
            real.ancestors().find(|dir| roots.iter().any(|root| root == dir)).map(Path::to_owned);
        let root = match (root, roots.as_slice()) {
            (Some(root), _) => {
                let dir = root.canonicalize().ok().filter(|dir| {
                    scan.covers(dir) || crate::terraform::source::is_root_folder(dir)
                });
                dir.ok_or_else(|| format!("{flag}: {} is not a root module", root.display()))?
            }
            (None, [only]) => (*only).clone(),
            (None, _) => around.ok_or_else(|| {
                format!(
                    "{flag}: say which root {0} belongs to, as in {flag} ROOT={0}",
                    file.display()
                )
            })?,
        };
        if assigned.insert(root.clone(), parsed).is_some() {
            return Err(format!("{flag} is given twice for the root {}", settings.shown(&root)));
        }
    }
    Ok(assigned)
}
