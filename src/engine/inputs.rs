//! Reads what the flags point at, and works out which root each state or plan belongs to.

use super::{Error, Request, RootFile};
use crate::discover::{self, Scan};
use crate::outcome::{Location, Message, Paths};
use crate::syntax::{File, Span};
use crate::terraform::state::{self, State};
use crate::terraform::{CallGraph, Inputs, Scope, Session, VariableFlag, Workspace};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const VARIABLE_PREFIX: &str = "TF_VAR_";

pub fn workspace(
    request: Request<'_>,
    scan: &mut Scan,
    graph: CallGraph,
) -> Result<Workspace, Error> {
    let Request { values, paths, .. } = request;
    let flagged = values.variables.iter().filter_map(|flag| match flag {
        VariableFlag::File(path) => Some(path),
        VariableFlag::Value { .. } => None,
    });
    for path in flagged.chain(values.root_var_files.values().flatten()) {
        let file = File::read(path);
        file.check().map_err(|error| {
            let location = Location::new(paths, &file, Span::at(error.offset));
            Error::VarFile(Box::new(Message::at(location, error.message)))
        })?;
    }
    let environment = std::env::vars_os()
        .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    let (variables, others): (Vec<_>, Vec<_>) = environment
        .filter(|(name, _)| name.starts_with("TF_"))
        .partition(|(name, _)| name.starts_with(VARIABLE_PREFIX));
    let variables = variables
        .into_iter()
        .map(|(name, value)| (name[VARIABLE_PREFIX.len()..].to_owned(), value));
    let tracked = request.selection.codemods.tracked();
    let parse = |bytes: &[u8]| State::parse(bytes, &tracked);
    let inputs = Inputs {
        dialect: request.targets.dialect.unwrap_or_default(),
        flags: values.variables.clone(),
        root_var_files: values.root_var_files.clone(),
        root_values: BTreeMap::new(),
        environment: variables.collect(),
        provider_environment: others.into_iter().collect(),
        states: BTreeMap::new(),
    };
    let mut workspace = Workspace::new(graph, inputs);
    discover::follow_computed_sources(&mut workspace, scan, paths);
    workspace.inputs.states =
        assign_to_roots(&values.states, "--state", paths, scan, &workspace.graph, parse)?;
    Ok(workspace)
}

pub fn root_scope<'a>(session: &'a Session<'a>, root: &Path) -> &'a Scope<'a> {
    let unit_module = session
        .workspace
        .graph
        .units
        .iter()
        .find(|(_, units)| units.contains(root))
        .map(|(dir, _)| dir.as_path());
    Scope::of_folder(session.module(unit_module.unwrap_or(root)), unit_module.map(|_| root))
}

/// Parses each file, and keys it by its root: the one named, the only one, or the one it lies in.
pub fn assign_to_roots<T>(
    files: &[RootFile],
    flag: &'static str,
    paths: &Paths,
    scan: &Scan,
    graph: &CallGraph,
    parse: impl Fn(&[u8]) -> Result<T, state::Error>,
) -> Result<BTreeMap<PathBuf, T>, Error> {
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
        let bytes = std::fs::read(file).map_err(|error| Error::Unreadable(file.clone(), error))?;
        let parsed = parse(&bytes).map_err(|error| Error::StateOrPlan(file.clone(), error))?;
        let real = file.canonicalize().unwrap_or_default();
        let around =
            real.ancestors().find(|dir| roots.iter().any(|root| root == dir)).map(Path::to_owned);
        let root = match (root, roots.as_slice()) {
            (Some(root), _) => {
                let dir = root.canonicalize().ok().filter(|dir| {
                    scan.covers(dir) || crate::terraform::source::is_root_folder(dir)
                });
                dir.ok_or_else(|| Error::NotARoot { flag, root: root.clone() })?
            }
            (None, [only]) => (*only).clone(),
            (None, _) => around.ok_or_else(|| Error::WhichRoot { flag, file: file.clone() })?,
        };
        if assigned.insert(root.clone(), parsed).is_some() {
            return Err(Error::GivenTwice { flag, root: paths.shown(&root) });
        }
    }
    Ok(assigned)
}
