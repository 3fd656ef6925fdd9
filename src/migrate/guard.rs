//! Keeps an import block to the workspaces whose objects it names, so that a new one can plan.

use crate::syntax::ast::ExprKind;
use crate::syntax::{Block, quote};
use std::collections::{BTreeMap, BTreeSet};

/// An import block for one address. `ids` has the code of its ID in each workspace.
pub fn import(address: &str, ids: &BTreeMap<&str, &str>) -> String {
    let names: Vec<String> = ids.keys().map(|it| quote(it)).collect();
    let id = match &Vec::from_iter(ids.values().copied().collect::<BTreeSet<_>>())[..] {
        [only] => (*only).to_owned(),
        _ => {
            let pairs: Vec<String> =
                ids.iter().map(|(name, id)| format!("{} = {id}", quote(name))).collect();
            format!("{{ {} }}[each.key]", pairs.join(", "))
        }
    };
    let for_each = format!("setintersection([terraform.workspace], [{}])", names.join(", "));
    format!("import {{\n  for_each = {for_each}\n\n  to = {address}\n  id = {id}\n}}")
}

/// The workspaces that a block is kept to, if it is.
pub fn workspaces(block: Block<'_>) -> Option<BTreeSet<String>> {
    let for_each = block.value("for_each")?;
    let ExprKind::Call(call) = &for_each.node.kind else { return None };
    match &call.arguments[..] {
        [own, names]
            if call.name == "setintersection"
                && for_each.child(own).text() == "[terraform.workspace]" =>
        {
            let ExprKind::Tuple(names) = &names.kind else { return None };
            names.iter().map(|it| it.as_string().map(str::to_owned)).collect()
        }
        _ => None,
    }
}
