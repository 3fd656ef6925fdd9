//! Finds code that reads an attribute which a rewrite is about to take away.

use super::Context;
use super::Refusal;
use crate::syntax::ast::{self, ExprKind, Step, StepKind};
use crate::syntax::{Block, Expr, Item};
use crate::terraform::{Declaration, Module};
use std::collections::HashSet;

/// Fails with the place of an expression that reads `name` of `resource`, or may do so.
pub fn require_unread<'a>(
    context: &Context<'a>,
    resource: &'a Declaration<'a>,
    name: &str,
) -> Result<(), Refusal> {
    let Some(reader) = reader(context, resource, name) else { return Ok(()) };
    let file = reader.file.path.file_name().unwrap_or_default().display();
    let line = reader.file.position(reader.file.shown_span(reader.span).start).line;
    Err(Refusal::because(format!("{file}:{line} reads `{name}`, and would have to change too")))
}

fn reader<'a>(
    context: &Context<'a>,
    resource: &'a Declaration<'a>,
    name: &str,
) -> Option<Expr<'a>> {
    let reads_name = |steps: &[Step]| steps.iter().any(|step| step.name() == Some(name));
    let mut escapes = false;
    for expr in expressions(context.module, resource.type_name()) {
        let is_inside =
            std::ptr::eq(expr.file, resource.block.file) && resource.block.span.contains(expr.span);
        for (root, steps) in expr.node.references().into_iter().filter_map(ast::Expr::as_reference)
        {
            let rest = match steps.split_first() {
                _ if root == "self" && is_inside => steps,
                Some((first, rest))
                    if root == resource.type_name() && first.name() == Some(resource.name()) =>
                {
                    rest
                }
                _ => continue,
            };
            if reads_name(rest) {
                return Some(expr);
            }
            escapes |= !rest.iter().any(|step| matches!(step.kind, StepKind::Attribute(_)));
        }
    }
    if !escapes {
        return None;
    }
    // The whole object goes into a local, a loop or an output, and could turn up anywhere.
    let mut seen = HashSet::new();
    let relatives = context.scopes().iter().flat_map(|scope| scope.tree()).map(|it| it.module);
    let modules = relatives.chain([context.module]).filter(|module| seen.insert(module.dir()));
    modules.flat_map(|module| expressions(module, name)).find(|it| may_read(it.node, name))
}

/// The values in the files that hold `word`, but not the lists that only order resources.
fn expressions<'a>(module: &'a Module<'a>, word: &str) -> Vec<Expr<'a>> {
    fn collect<'a>(block: Block<'a>, found: &mut Vec<Expr<'a>>) {
        let is_ordering = |name: &str| matches!(name, "depends_on" | "replace_triggered_by");
        found.extend(block.attributes().filter(|it| !is_ordering(it.name())).map(|it| it.value()));
        block.blocks().for_each(|inner| collect(inner, found));
    }
    let mut found = Vec::new();
    let files = module.files().filter(|file| file.may_mention(word));
    let blocks = files.flat_map(|file| file.items().unwrap_or_default()).filter_map(Item::as_block);
    for block in blocks.filter(|it| !matches!(it.kind(), "moved" | "import" | "removed")) {
        collect(block, &mut found);
    }
    found
}

/// Whether `expr` takes `name` from an object that might be any resource.
fn may_read(expr: &ast::Expr, name: &str) -> bool {
    let reads_here = match &expr.kind {
        ExprKind::Traversal(_, steps) => {
            let own_name = match expr.as_reference() {
                Some(("data", _)) => steps.len(),
                Some(("var" | "local" | "each", _)) => 1,
                Some(("module", _)) => 2,
                _ => 0,
            };
            steps.iter().skip(own_name).any(|step| step.name() == Some(name))
        }
        ExprKind::Call(call) if call.name == "lookup" => {
            call.arguments.get(1).and_then(ast::Expr::as_string) == Some(name)
        }
        _ => false,
    };
    reads_here || expr.children().into_iter().any(|child| may_read(child, name))
}
