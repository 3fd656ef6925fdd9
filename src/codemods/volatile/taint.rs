//! Which code in a module could hold a volatile value, by its text alone. Only that is evaluated.

use crate::syntax::ast::{self, ExprKind};
use crate::syntax::{Block, Expr};
use crate::terraform::{Declaration, Module};
use std::collections::{HashMap, HashSet};

pub const FUNCTIONS: [&str; 4] = ["timestamp", "plantimestamp", "uuid", "bcrypt"];

/// A `local` or a `var`, and its name.
pub type Name<'a> = (&'a str, &'a str);

pub struct Taint<'a> {
    module: &'a Module<'a>,
    names: HashSet<Name<'a>>,
}

impl<'a> Taint<'a> {
    /// `inputs` are the variables that a caller has tainted.
    pub fn of(module: &'a Module<'a>, inputs: impl IntoIterator<Item = &'a str>) -> Self {
        let mut pending: Vec<Name<'a>> = inputs.into_iter().map(|name| ("var", name)).collect();
        let mut readers: HashMap<Name<'a>, Vec<Name<'a>>> = HashMap::new();
        for local in module.blocks("locals").into_iter().flat_map(Block::attributes) {
            let own = ("local", local.name());
            pending.extend(calls_one(local.value().node).then_some(own));
            names_in(local.value()).for_each(|name| readers.entry(name).or_default().push(own));
        }
        let mut names = HashSet::new();
        while let Some(name) = pending.pop() {
            names.insert(name);
            pending.extend(readers.remove(&name).unwrap_or_default());
        }
        Self { module, names }
    }

    pub fn reaches(&self, expr: Expr<'a>) -> bool {
        calls_one(expr.node) || names_in(expr).any(|name| self.names.contains(&name))
    }

    /// The declarations whose text may be tainted. The others are not parsed.
    pub fn declarations(&self, kind: &str, type_name: &str) -> Vec<&'a Declaration<'a>> {
        let words: Vec<&str> = self.names.iter().map(|it| it.1).chain(FUNCTIONS).collect();
        self.module.declarations_holding(kind, type_name, &words)
    }
}

fn calls_one(expr: &ast::Expr) -> bool {
    matches!(&expr.kind, ExprKind::Call(call) if FUNCTIONS.contains(&call.name.as_str()))
        || expr.children().into_iter().any(calls_one)
}

fn names_in(expr: Expr<'_>) -> impl Iterator<Item = Name<'_>> {
    let references = expr.node.references().into_iter().filter_map(ast::Expr::as_reference);
    references.filter_map(|(root, steps)| Some((root, steps.first()?.name()?)))
}
