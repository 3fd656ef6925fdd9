//! Expressions that reach an attribute of a resource which came to them as a whole.

use crate::kit::Context;
use crate::syntax::ast::{self, ExprKind};
use crate::syntax::{Block, Expr};
use crate::terraform::{Declaration, Env, Nested, Scope};
use std::collections::{HashMap, HashSet};

/// These turn every attribute of an object into text.
const SERIALIZERS: [&str; 4] = ["jsonencode", "templatefile", "templatestring", "yamlencode"];

pub type Readers<'a> = HashMap<*const Declaration<'a>, Expr<'a>>;

/// For each resource, a reader of `name` in its module or in another under the same roots.
pub fn readers<'a>(context: &Context<'a>, name: &str) -> Readers<'a> {
    let mut tops = HashSet::new();
    let roots =
        context.scopes().iter().filter(|scope| tops.insert(std::ptr::from_ref(scope.top())));
    let mut readers = Readers::new();
    for &scope in [&context.detached].into_iter().chain(roots.flat_map(|scope| scope.tree())) {
        let is_own = std::ptr::eq(scope, context.detached);
        let may_read = |text: &str| {
            let is_step = |at: usize| {
                text[..at].trim_end().ends_with(['.', '"', '/'])
                    && !text[at + name.len()..]
                        .starts_with(|c: char| c.is_alphanumeric() || c == '_')
            };
            text.match_indices(name).any(|(at, _)| is_step(at))
                || ((is_own || text.contains("module."))
                    && SERIALIZERS.iter().any(|it| text.contains(it)))
        };
        let files = scope.module.files().filter(|file| may_read(&file.text));
        let headings = files.flat_map(|file| file.headings().into_iter().flatten());
        for block in
            headings.filter(|it| may_read(it.text())).filter_map(|it| it.parse().ok()?.as_block())
        {
            for expr in block.expressions().into_iter().filter(|expr| may_read(expr.text())) {
                let suspects = suspects(expr.node, name, is_own);
                let envs =
                    if suspects.is_empty() { Vec::new() } else { environments(scope, block) };
                let values =
                    envs.iter().flat_map(|env| suspects.iter().map(|it| env.eval(expr.child(*it))));
                let origins = values.flat_map(|value| value.origins());
                let reached =
                    origins.filter(|it| it.attribute.as_deref().is_none_or(|it| it == name));
                readers
                    .extend(reached.map(|it| (std::ptr::from_ref(it.instance.declaration), expr)));
            }
        }
    }
    readers
}

/// The references in `expr` that would make it a reader if they held a resource.
fn suspects<'e>(expr: &'e ast::Expr, name: &str, is_own: bool) -> Vec<&'e ast::Expr> {
    let mut serialized = Vec::new();
    collect_serialized(expr, &mut serialized);
    // A `for` variable may stand for any of the references around it.
    let has_variable = serialized.iter().any(|it| matches!(it.kind, ExprKind::Variable(_)));

    let direct: Vec<&ast::Expr> =
        expr.references().into_iter().filter(|it| is_direct(it, name)).collect();
    if takes(expr, name, &direct) || (has_variable && is_own) {
        serialized = expr.references();
    } else {
        serialized.retain(|it| is_own || matches!(it.as_reference(), Some(("module", _))));
    }
    serialized.retain(|it| !is_direct(it, name));
    serialized
}

fn collect_serialized<'e>(expr: &'e ast::Expr, found: &mut Vec<&'e ast::Expr>) {
    match &expr.kind {
        ExprKind::Call(call) if SERIALIZERS.contains(&call.name.as_str()) => {
            found.extend(expr.references())
        }
        _ => expr.children().into_iter().for_each(|child| collect_serialized(child, found)),
    }
}

/// `TYPE.NAME.name`, which the search for uses finds.
fn is_direct(expr: &ast::Expr, name: &str) -> bool {
    matches!(expr.as_reference(), Some((root, [_, rest @ ..]))
        if root.contains('_') && rest.iter().any(|step| step.name() == Some(name)))
}

/// Whether `expr` takes `name` from an object that might be any resource, other than in `except`.
pub fn takes(expr: &ast::Expr, name: &str, except: &[&ast::Expr]) -> bool {
    let takes_here = match &expr.kind {
        ExprKind::Traversal(_, steps) if !except.iter().any(|it| std::ptr::eq(*it, expr)) => {
            let own_name = match expr.as_reference() {
                Some(("data", _)) => steps.len(),
                Some(("var" | "local" | "each", _)) => 1,
                Some(("module", _)) => 2,
                _ => 0,
            };
            steps.iter().skip(own_name).any(|step| step.name() == Some(name))
        }
        ExprKind::Call(call) => call.arguments.iter().any(|it| it.as_string() == Some(name)),
        _ => false,
    };
    takes_here || expr.children().into_iter().any(|child| takes(child, name, except))
}

/// Every place where an expression of `block` may be evaluated.
fn environments<'a>(scope: &'a Scope<'a>, block: Block<'a>) -> Vec<Env<'a>> {
    let (type_name, name) = match block.kind() {
        "resource" | "data" => (block.label(0), block.label(1)),
        "module" => ("", block.label(0)),
        _ => return vec![scope.env()],
    };
    let Some(declaration) = scope.module.declaration(block.kind(), type_name, name) else {
        return vec![scope.env()];
    };
    let dynamics: Vec<Nested<'a>> =
        block.blocks().filter_map(Nested::new).filter(|it| it.dynamic.is_some()).collect();
    let with_iterators = |env: &Env<'a>| {
        dynamics.iter().flat_map(|it| env.expand(it)).chain([env.clone()]).collect::<Vec<_>>()
    };
    scope.instances(declaration).all.iter().flat_map(|it| with_iterators(&it.env)).collect()
}
