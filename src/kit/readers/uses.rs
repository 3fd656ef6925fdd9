//! The references to the resources of one type, in their own module.

use crate::syntax::ast::{self, ExprKind, Step, StepKind};
use crate::syntax::{Block, Expr, Span, trivia};
use crate::terraform::Module;
use std::collections::HashMap;

pub type ByName<'a> = HashMap<&'a str, Vec<Use<'a>>>;

#[derive(Clone, Copy)]
pub struct Use<'a> {
    /// The top-level block that it is in, the argument, and that argument's value.
    pub block: Block<'a>,
    pub argument: &'a str,
    pub expr: Expr<'a>,
    reference: &'a ast::Expr,
    /// Where the resource's name ends, and the steps after that.
    name_end: usize,
    steps: &'a [Step],
}

impl<'a> Use<'a> {
    /// The attribute that it reads. `None` if it takes the resource, or an instance, as a whole.
    pub fn attribute(&self) -> Option<&'a str> {
        self.steps.iter().find(|step| matches!(step.kind, StepKind::Attribute(_)))?.name()
    }

    pub(super) fn position_of(&self, name: &str) -> Option<usize> {
        self.steps.iter().rposition(|step| step.name() == Some(name))
    }

    /// The step that reads `name`, and whether that follows a `.*`, after which `[0]` would mean
    /// something else. `None` if `name` is not the resource's own attribute.
    pub fn step(&self, name: &str) -> Option<(Span, bool)> {
        let at = self.position_of(name).filter(|_| self.attribute().is_none_or(|it| it == name))?;
        let before = self.steps[..at].last();
        let start =
            trivia::next_code(&self.expr.file.text, before.map_or(self.name_end, |it| it.end));
        let is_after_splat = before.is_some_and(|it| matches!(it.kind, StepKind::AttributeSplat));
        Some((Span::new(start, self.steps[at].end), is_after_splat))
    }

    pub(super) fn only_orders(&self) -> bool {
        matches!(self.argument, "depends_on" | "replace_triggered_by")
    }

    /// Whether it is handed as it stands to something whose use of it cannot be seen.
    pub(super) fn is_stored(&self, module: &Module<'a>) -> bool {
        fn holds(outer: &ast::Expr, inner: &ast::Expr) -> bool {
            let is_container = matches!(
                outer.kind,
                ExprKind::Tuple(_) | ExprKind::Object(_) | ExprKind::Wrapped(_)
            );
            std::ptr::eq(outer, inner)
                || (is_container && outer.children().iter().any(|it| holds(it, inner)))
        }
        let is_opaque = match self.block.kind() {
            "module" => module
                .declaration("module", "", self.block.label(0))
                .is_some_and(|call| module.called_dir(call).is_none()),
            kind => matches!(kind, "resource" | "data"),
        };
        is_opaque && self.argument != "for_each" && holds(self.expr.node, self.reference)
    }
}

pub fn in_module<'a>(module: &Module<'a>, type_name: &str) -> ByName<'a> {
    let files = module.files().filter(|file| file.may_mention(type_name));
    let headings = files.flat_map(|file| file.headings().into_iter().flatten());
    let may_refer = |text: &str| {
        let mut rests =
            text.match_indices(type_name).map(|(at, it)| text[at + it.len()..].trim_start());
        rests.any(|rest| {
            rest.starts_with(['.', '/', '#']) || (rest.starts_with('"') && text.contains("self"))
        })
    };
    let headings = headings
        .filter(|it| !matches!(it.word(0), "moved" | "import" | "removed") && may_refer(it.text()));
    let mut by_name = ByName::new();
    for block in headings.filter_map(|it| it.parse().ok()?.as_block()) {
        collect(block, block, type_name, &mut by_name);
    }
    by_name
}

fn collect<'a>(block: Block<'a>, inner: Block<'a>, type_name: &str, by_name: &mut ByName<'a>) {
    for attribute in inner.attributes() {
        let (argument, expr) = (attribute.name(), attribute.value());
        for reference in expr.node.references() {
            let (name, name_end, steps) = match reference.as_reference() {
                Some(("self", steps)) if block.label(0) == type_name => {
                    (Some(block.label(1)), reference.span.start + "self".len(), steps)
                }
                Some((root, [first, rest @ ..])) if root == type_name => {
                    (first.name(), first.end, rest)
                }
                _ => continue,
            };
            let found = Use { block, argument, expr, reference, name_end, steps };
            by_name.entry(name.unwrap_or_default()).or_default().push(found);
        }
        // JSON spells these references as strings.
        for reference in
            expr.node.children().into_iter().filter(|_| argument == "replace_triggered_by")
        {
            let mut names = reference.as_string().unwrap_or_default().split(['.', '[']);
            if let Some(name) =
                names.next().filter(|it| *it == type_name).and_then(|_| names.next())
            {
                by_name.entry(name).or_default().push(Use {
                    block,
                    argument,
                    expr,
                    reference,
                    name_end: 0,
                    steps: &[],
                });
            }
        }
    }
    inner.blocks().for_each(|nested| collect(block, nested, type_name, by_name));
}
