//! Whether a plan was made from this code.

use super::{Configured, Data, ModuleConfiguration, Plan};
use crate::syntax::ast::ExprKind;
use crate::terraform::{Declaration, Module};
use std::collections::{BTreeSet, HashSet};

pub enum Fit {
    Same,
    /// Each way in which the code is no longer what the plan records. None quotes a value.
    Changed(Vec<String>),
    /// Most of the plan's blocks are not in the code. This is one of them.
    Other(String),
}

/// `TYPE.NAME` or `module.NAME`.
fn declared<'a>(module: &Module<'a>, address: &str) -> Option<&'a Declaration<'a>> {
    match address.split_once('.')? {
        ("module", name) => module.declaration("module", "", name),
        (type_name, name) => module.declaration("resource", type_name, name),
    }
}

impl ModuleConfiguration {
    /// Without data sources, which `check` blocks may hold.
    fn blocks(&self) -> impl Iterator<Item = (String, &Configured)> {
        let resources =
            self.resources.iter().filter(|(address, _)| address.split('.').count() == 2);
        let calls = self.module_calls.iter().map(|(name, call)| (format!("module.{name}"), call));
        resources.map(|(address, it)| (address.clone(), it)).chain(calls)
    }
}

impl Plan {
    pub fn fit<'a>(&self, root: &'a Module<'a>) -> Fit {
        let living =
            self.changes.iter().filter(|it| !it.address.is_data && it.after.value.is_some());
        let top = |it: &super::PlannedChange| {
            it.address
                .calls
                .first()
                .map_or(it.address.resource(), |call| format!("module.{}", call.name))
        };
        let mut planned: BTreeSet<String> = living.map(top).collect();
        planned.extend(
            self.configuration
                .iter()
                .flat_map(|it| it.root_module.blocks())
                .map(|(address, _)| address),
        );
        let is_declared = |address: &&String| match address.split_once('.') {
            Some(("module", name)) => root.has_block("module", "", name),
            other => {
                other.is_some_and(|(type_name, name)| root.has_block("resource", type_name, name))
            }
        };
        let missing: Vec<&String> = planned.iter().filter(|it| !is_declared(it)).collect();
        if 2 * missing.len() > planned.len() {
            return Fit::Other(missing[0].clone());
        }

        let mut found: BTreeSet<String> =
            missing.iter().map(|it| format!("{it} is gone")).collect();
        let changing: HashSet<String> =
            self.changes.iter().map(|it| it.address.resource()).collect();
        let mut pending: Vec<_> =
            self.configuration.iter().map(|it| (String::new(), &it.root_module, root)).collect();
        while let Some((prefix, recorded, module)) = pending.pop() {
            let matters =
                |address: &str| address.starts_with("module.") || changing.contains(address);
            for (address, block) in recorded.blocks().filter(|(address, _)| matters(address)) {
                let Some(declaration) = declared(module, &address) else {
                    found.insert(format!("{prefix}{address} is gone"));
                    continue;
                };
                let changed = block
                    .constants()
                    .into_iter()
                    .filter(|(name, value)| has_changed(declaration, name, value));
                found.extend(
                    changed.map(|(name, _)| {
                        format!("`{name}` of {prefix}{address} has another value")
                    }),
                );
                if let Some(dir) =
                    module.called_dir(declaration).filter(|_| declaration.kind() == "module")
                {
                    pending.push((
                        format!("{prefix}{address}."),
                        &block.module,
                        module.session.module(&dir),
                    ));
                }
            }
        }
        if found.is_empty() { Fit::Same } else { Fit::Changed(found.into_iter().collect()) }
    }
}

fn has_changed(declaration: &Declaration<'_>, name: &str, recorded: &Data) -> bool {
    let (Some(recorded), Some(expr)) = (recorded.scalar(), declaration.value(name)) else {
        return recorded.scalar().is_some();
    };
    match &expr.node.kind {
        ExprKind::String(text) => {
            expr.text().starts_with('"') && text.is_ascii() && *text != recorded
        }
        ExprKind::Bool(value) => value.to_string() != recorded,
        ExprKind::Number(number) => recorded.parse() != Ok(*number),
        _ => false,
    }
}
