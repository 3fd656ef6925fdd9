//! Expressions that read an instance's `volume_tags`, which is empty after the move.

use crate::kit::Refusal;
use crate::kit::{Context, Fix};
use crate::syntax::ast::{self, ExprKind, Step, StepKind};
use crate::syntax::{Block, Expr, Item, Span, trivia};
use crate::terraform::{Declaration, Env, Nested, Scope};
use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

const NAME: &str = "volume_tags";

#[derive(Default)]
struct Found<'a> {
    /// `aws_instance.NAME[...].volume_tags`, by name: the expression, the step, and its replacement.
    direct: HashMap<&'a str, Vec<(Expr<'a>, Span, &'static str)>>,
    /// An expression that reaches the attribute some other way, by instance.
    indirect: HashMap<*const Declaration<'a>, Expr<'a>>,
}

pub struct References<'c, 'a> {
    context: &'c Context<'a>,
    found: OnceCell<Found<'a>>,
}

impl<'c, 'a> References<'c, 'a> {
    pub fn new(context: &'c Context<'a>) -> Self {
        Self { context, found: OnceCell::new() }
    }

    /// Points each reference at the root block's tags, or fails if one cannot be followed.
    pub fn update(&self, instance: &'a Declaration<'a>, fix: &mut Fix<'a>) -> Result<(), Refusal> {
        let found = self.found.get_or_init(|| find(self.context));
        if let Some(expr) = found.indirect.get(&std::ptr::from_ref(instance)) {
            let file = expr.file.path.file_name().unwrap_or_default().display();
            let line = expr.file.position(expr.file.shown_span(expr.span).start).line;
            return Err(Refusal::new(
                format!("{file}:{line} reads its volume_tags indirectly"),
                "make that read `root_block_device[0].tags` first",
            ));
        }
        for &(expr, span, replacement) in found.direct.get(instance.name()).into_iter().flatten() {
            fix.edits.replace_text(expr.file, span, replacement);
        }
        Ok(())
    }
}

fn find<'a>(context: &Context<'a>) -> Found<'a> {
    let mut found = Found::default();
    let own = std::iter::once(&context.detached);
    let mut tops = HashSet::new();
    let relatives = context
        .scopes()
        .iter()
        .filter(|scope| tops.insert(std::ptr::from_ref(scope.top())))
        .flat_map(|scope| scope.tree());
    for &scope in own.chain(relatives) {
        let is_own = std::ptr::eq(scope, context.detached);
        let files = scope.module.files().filter(|file| may_read(&file.text));
        for block in
            files.flat_map(|file| file.items().unwrap_or_default()).filter_map(Item::as_block)
        {
            let mut suspects = Vec::new();
            for expr in block.expressions().into_iter().filter(|expr| may_read(expr.text())) {
                let mut direct = Vec::new();
                if scan(expr.node, block, &mut direct) {
                    suspects.push(expr);
                }
                for (name, span, replacement) in direct.into_iter().filter(|_| is_own) {
                    found.direct.entry(name).or_default().push((expr, span, replacement));
                }
            }
            for expr in suspects {
                let origins =
                    environments(scope, block).into_iter().flat_map(|env| reachable(&env, expr));
                found
                    .indirect
                    .extend(origins.map(|declaration| (std::ptr::from_ref(declaration), expr)));
            }
        }
    }
    found
}

fn may_read(text: &str) -> bool {
    let is_read = |at: usize| {
        text[..at].ends_with(['.', '"'])
            && !text[..at].ends_with("var.")
            && !text[..at].ends_with("local.")
    };
    text.match_indices(NAME).any(|(at, _)| is_read(at))
}

/// Collects the direct references, and says whether there is any other use of the name.
fn scan<'a>(
    expr: &'a ast::Expr,
    block: Block<'a>,
    direct: &mut Vec<(&'a str, Span, &'static str)>,
) -> bool {
    let mut is_suspect = false;
    if let ExprKind::Traversal(root, steps) = &expr.kind
        && let Some(at) = steps.iter().rposition(|step| step.name() == Some(NAME))
    {
        let is_selector = |step: &Step| !matches!(step.kind, StepKind::Attribute(_));
        let name = match (expr.as_reference().map(|(root, _)| root), &steps[..at]) {
            (Some("aws_instance"), [name, selectors @ ..]) if selectors.iter().all(is_selector) => {
                name.name()
            }
            (Some("self"), []) if block.label(0) == "aws_instance" => Some(block.label(1)),
            _ => None,
        };
        let is_legacy_splat = at > 0 && matches!(steps[at - 1].kind, StepKind::AttributeSplat);
        let previous_end = at.checked_sub(1).map_or(root.span.end, |before| steps[before].end);
        let span = Span::new(trivia::next_code(&block.file.text, previous_end), steps[at].end);
        match name {
            Some(name) => direct.push((
                name,
                span,
                if is_legacy_splat {
                    ".root_block_device.0.tags"
                } else {
                    ".root_block_device[0].tags"
                },
            )),
            None => is_suspect = true,
        }
    }
    if let ExprKind::Call(call) = &expr.kind {
        is_suspect |= call.arguments.iter().any(|argument| argument.as_string() == Some(NAME));
    }
    expr.children()
        .into_iter()
        .fold(is_suspect, |is_suspect, child| scan(child, block, direct) || is_suspect)
}

/// Every place where an expression of `block` may be evaluated.
fn environments<'a>(scope: &'a Scope<'a>, block: Block<'a>) -> Vec<Env<'a>> {
    let type_name = if block.labels.len() > 1 { block.label(0) } else { "" };
    let declaration = scope.module.declaration(
        block.kind(),
        type_name,
        block.label(block.labels.len().saturating_sub(1)),
    );
    let Some(declaration) =
        declaration.filter(|_| matches!(block.kind(), "resource" | "data" | "module"))
    else {
        return vec![scope.env()];
    };
    let dynamics: Vec<Nested<'a>> = block
        .blocks()
        .filter(|it| it.kind() == "dynamic")
        .flat_map(|it| Nested::all_in(block, it.label(0)))
        .collect();
    let with_iterators = |env: &Env<'a>| {
        dynamics
            .iter()
            .flat_map(|dynamic| env.expand(dynamic))
            .chain([env.clone()])
            .collect::<Vec<_>>()
    };
    scope
        .instances(declaration)
        .all
        .iter()
        .flat_map(|instance| with_iterators(&instance.env))
        .collect()
}

/// The instances that `expr` holds whole, or whose `volume_tags` it reads through another name.
fn reachable<'a>(env: &Env<'a>, expr: Expr<'a>) -> Vec<&'a Declaration<'a>> {
    let is_direct = |reference: &&ast::Expr| matches!(reference.as_reference(), Some(("aws_instance", [.., last])) if last.name() == Some(NAME));
    let references = expr.node.references().into_iter().filter(|reference| !is_direct(reference));
    let origins = references.flat_map(|reference| env.eval(expr.child(reference)).origins());
    origins
        .filter(|origin| origin.attribute.as_deref().is_none_or(|name| name == NAME))
        .map(|origin| origin.instance.declaration)
        .collect()
}
