//! Where along a route the ARN is written: at the source if all that reads it can take an ARN, or
//! else in a copy of the locals that lead there.

use super::route::Route;
use super::{ARGUMENTS, NAME};
use crate::kit::Context;
use crate::syntax::ast::{self, ExprKind, StepKind};
use crate::syntax::{Expr, Span};
use crate::terraform::trace::{Hop, Purpose, Step, Use, Via};
use std::collections::{BTreeMap, HashMap};

/// A reference to a local, and the expression that is copied into its place.
#[derive(Clone, Copy)]
pub struct Inlined<'a> {
    pub reference: Expr<'a>,
    value: Expr<'a>,
    needs_parentheses: bool,
}

/// Who else gets the value of an expression.
#[derive(Clone, Copy)]
enum Readers<'a> {
    None,
    AllTakeArns,
    /// This one may not.
    Others(Expr<'a>),
}

pub struct Placer<'c, 'a> {
    context: &'c Context<'a>,
    /// The expressions on suppressed routes, each with the route's last one before it.
    held: HashMap<*const ast::Expr, Expr<'a>>,
    known: HashMap<(*const ast::Expr, *const ast::Expr), Readers<'a>>,
}

impl<'c, 'a> Placer<'c, 'a> {
    pub fn new(context: &'c Context<'a>, routes: &[Route<'a>]) -> Self {
        let mut held = HashMap::new();
        for hops in routes.iter().filter(|it| it.is_suppressed).map(Route::hops) {
            // Every route shares the hops in the resource's own module.
            let away =
                hops.windows(2).filter(|pair| !std::ptr::eq(pair[1].scope(), hops[0].scope()));
            held.extend(away.map(|pair| (std::ptr::from_ref(pair[1].expr.node), pair[0].expr)));
        }
        Self { context, held, known: HashMap::new() }
    }

    /// The locals to copy, from the one nearest the resource. An error is a reader that is in the way.
    pub fn place(
        &mut self,
        route: &Route<'a>,
        is_known_later: bool,
    ) -> Result<Vec<Inlined<'a>>, Expr<'a>> {
        let hops = route.hops();
        let (mut shared, mut obstacle) = (None, route.source().expr);
        let in_module =
            hops.iter().rev().take_while(|hop| std::ptr::eq(hop.scope(), route.source().scope()));
        for at in (hops.len() - in_module.count()..hops.len()).rev() {
            let is_candidate =
                hops.get(at + 1).is_none_or(|next| matches!(next.via, Via::Local(_)));
            let Some(copies) = inlined(&hops[at..]).filter(|_| is_candidate) else { continue };
            match self.readers(route, hops[at], is_known_later) {
                // In its own module a resource keeps its fix to itself, so that it can be applied alone.
                Readers::AllTakeArns if !route.is_passed_in() => shared = shared.or(Some(copies)),
                Readers::None | Readers::AllTakeArns => return Ok(copies),
                Readers::Others(reader) => obstacle = reader,
            }
        }
        shared.ok_or(obstacle)
    }

    fn readers(&mut self, route: &Route<'a>, hop: &Hop<'a>, is_known_later: bool) -> Readers<'a> {
        if let Some(&reader) = self.held.get(&std::ptr::from_ref(hop.expr.node)) {
            return Readers::Others(reader);
        }
        let context = self.context;
        *self.known.entry((hop.expr.node, route.source().expr.node)).or_insert_with(|| {
            let readers = hop.other_readers();
            match readers.iter().find(|it| !takes_arn(context, it, is_known_later)) {
                Some(reader) => Readers::Others(reader.expr),
                None if readers.is_empty() => Readers::None,
                None => Readers::AllTakeArns,
            }
        })
    }
}

fn takes_arn<'a>(context: &Context<'a>, reader: &Use<'a>, is_known_later: bool) -> bool {
    let Some((block, names)) = reader.argument() else { return false };
    let in_resource = block.kind() == "resource";
    match (&reader.purpose, names.split_last()) {
        (Purpose::Passed(path), Some((name, blocks))) if path.is_empty() && in_resource => {
            ARGUMENTS.iter().any(|row| row[..2] == [*name, block.label(0)] && row[2..] == *blocks)
                && !context.is_suppressed(NAME, reader.expr.into())
        }
        // A plan has to know how many instances there are.
        (Purpose::Tested, Some((name, _))) => {
            !is_known_later || (in_resource && !matches!(*name, "count" | "for_each" | "enabled"))
        }
        _ => false,
    }
}

/// The copies that bring the last of `hops` into the expression of the first.
fn inlined<'a>(mut hops: &[&Hop<'a>]) -> Option<Vec<Inlined<'a>>> {
    let mut copies = Vec::new();
    while let Some(at) = hops.iter().skip(1).position(|hop| matches!(hop.via, Via::Local(_))) {
        let reference = hops[at];
        let length = hops[at + 1..].iter().position(|it| it.path.len() == reference.path.len())?;
        // A whole map is too much to copy for one of its values.
        let is_in_map = reference.path.iter().any(|step| matches!(step, Step::Key(_) | Step::Any));
        if is_in_map || !hops[at..=at + length].iter().all(|hop| always_leads_one_way(hop.expr)) {
            return None;
        }
        hops = &hops[at + 1 + length..];
        let value = hops[0].expr;
        let is_operand =
            reference.via == Via::Part && matches!(value.node.kind, ExprKind::Conditional(_));
        copies.push(Inlined { reference: reference.expr, value, needs_parentheses: is_operand });
    }
    Some(copies)
}

fn always_leads_one_way(expr: Expr<'_>) -> bool {
    let is_constant = |it: &ast::Expr| it.references().is_empty();
    match &expr.node.kind {
        ExprKind::Tuple(_) | ExprKind::Wrapped(_) => true,
        ExprKind::Object(pairs) => pairs.iter().all(|(key, _)| is_constant(key)),
        _ => expr.node.as_reference().is_some_and(|(root, steps)| {
            root == "local"
                && steps.iter().all(|step| match &step.kind {
                    StepKind::Index(key) => is_constant(key),
                    StepKind::FullSplat | StepKind::AttributeSplat => false,
                    _ => true,
                })
        }),
    }
}

/// New text for a span of a source, as it is reached through `copies`.
pub struct Edit<'e, 'a> {
    pub copies: &'e [Inlined<'a>],
    pub source: Expr<'a>,
    pub span: Span,
    pub text: String,
}

/// `edits` with their copies written out, one for each place.
pub fn written_out<'e, 'a>(edits: Vec<Edit<'e, 'a>>) -> Vec<Edit<'e, 'a>> {
    let mut places: BTreeMap<_, Vec<Edit<'e, 'a>>> = BTreeMap::new();
    for edit in edits {
        let expr = edit.copies.first().map_or(edit.source, |it| it.reference);
        places.entry((&expr.file.path, expr.span)).or_default().push(edit);
    }
    let write_out = |mut edits: Vec<Edit<'e, 'a>>| {
        let Some(&Inlined { reference, value, needs_parentheses }) = edits[0].copies.first() else {
            return edits.swap_remove(0);
        };
        let inner =
            edits.into_iter().filter_map(|it| Some(Edit { copies: it.copies.get(1..)?, ..it }));
        let mut text = value.text().to_owned();
        for Edit { span, text: new, .. } in written_out(inner.collect()).iter().rev() {
            text.replace_range(span.start - value.span.start..span.end - value.span.start, new);
        }
        let text = if needs_parentheses { format!("({text})") } else { text };
        Edit { copies: &[], source: reference, span: reference.span, text }
    };
    places.into_values().map(write_out).collect()
}
