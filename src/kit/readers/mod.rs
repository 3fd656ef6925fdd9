//! Finds code that reads an attribute which a rewrite is about to take away.

mod indirect;
mod uses;

pub use uses::Use;

use super::{Context, Refusal, Site};
use crate::syntax::{File, Item};
use crate::terraform::{Declaration, source};
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

/// Each search covers all of a module's resources, so that many findings cost no more than one.
#[derive(Default)]
pub(super) struct Cache<'a> {
    /// By resource type.
    uses: RefCell<HashMap<&'a str, Rc<uses::ByName<'a>>>>,
    /// By attribute.
    indirect: RefCell<HashMap<String, Rc<indirect::Readers<'a>>>>,
    tests: OnceCell<Vec<File>>,
    pub(super) has_replace_triggers: OnceCell<bool>,
}

pub struct Readers<'a> {
    /// References in the module that name the resource and then the attribute.
    pub direct: Vec<Use<'a>>,
    /// The place of a reader that no rewrite can follow.
    pub other: Option<String>,
    /// A caveat, if an output hands the whole resource to code that is not in the scan.
    pub caveat: Option<String>,
}

/// Fails with the place of an expression that reads `name` of `resource`, or may do so. Else it
/// returns any caveat.
pub fn require_unread<'a>(
    context: &Context<'a>,
    resource: &'a Declaration<'a>,
    name: &str,
) -> Result<Option<String>, Refusal> {
    let Readers { direct, other, caveat } = of(context, resource, name);
    match direct.first().map(|it| Site::from(it.expr).place()).or(other) {
        Some(place) => {
            Err(Refusal::because(format!("{place} reads `{name}`, and would have to change too")))
        }
        None => Ok(caveat),
    }
}

pub fn of<'a>(context: &Context<'a>, resource: &'a Declaration<'a>, name: &str) -> Readers<'a> {
    let all = uses(context, resource);
    let whole: Vec<&Use<'a>> =
        all.iter().filter(|it| it.attribute().is_none() && !it.only_orders()).collect();
    let stored = whole.iter().find(|it| it.is_stored(context.module)).map(|it| it.expr);
    // The whole object goes into a local, a loop or an output, and could turn up anywhere.
    let roundabout = || {
        let mut cache = context.readers.indirect.borrow_mut();
        let readers = cache
            .entry(name.to_owned())
            .or_insert_with(|| Rc::new(indirect::readers(context, name)));
        readers.get(&std::ptr::from_ref(resource)).copied()
    };
    let other = stored.or_else(|| whole.first().and_then(|_| roundabout()));
    let is_exported = |it: &&&Use<'a>| {
        it.block.kind() == "output"
            && context.scopes().iter().any(|scope| scope.call().is_none())
            && context
                .detached
                .env()
                .eval(it.expr)
                .origins()
                .iter()
                .any(|it| it.attribute.is_none())
    };
    let caveat = whole.iter().find(is_exported).map(|it| {
        format!(
            "the output {} holds all of {}, so check what reads `{name}` from it elsewhere",
            it.block.label(0),
            resource.address()
        )
    });
    Readers {
        other: other
            .map(|expr| Site::from(expr).place())
            .or_else(|| test_reading(context, resource, name, !whole.is_empty())),
        direct: all.iter().filter(|it| it.position_of(name).is_some()).copied().collect(),
        caveat,
    }
}

/// Every reference to `resource` in its module.
pub fn uses<'a>(context: &Context<'a>, resource: &'a Declaration<'a>) -> Vec<Use<'a>> {
    let mut cache = context.readers.uses.borrow_mut();
    let type_name = resource.type_name();
    let by_name = cache
        .entry(type_name)
        .or_insert_with(|| Rc::new(uses::in_module(context.module, type_name)));
    by_name.get(resource.name()).cloned().unwrap_or_default()
}

/// The place in a `.tftest.hcl` file that reads the attribute. If the resource `escapes` as a
/// whole, that may be under another name.
fn test_reading<'a>(
    context: &Context<'a>,
    resource: &'a Declaration<'a>,
    name: &str,
    escapes: bool,
) -> Option<String> {
    let tests = context.readers.tests.get_or_init(|| source::test_files(context.module.dir()));
    let is_relevant = |file: &&File| {
        file.text.contains(name) && (escapes || file.text.contains(resource.type_name()))
    };
    tests.iter().filter(is_relevant).find_map(|file| {
        let Some(items) = file.items().ok().filter(|_| !file.is_json()) else {
            return Some(Site { file, span: Default::default() }.place());
        };
        let mut expressions =
            items.into_iter().filter_map(Item::as_block).flat_map(|it| it.expressions());
        let reader = expressions.find(|expr| {
            let mut references =
                expr.node.references().into_iter().filter_map(|it| it.as_reference());
            indirect::takes(expr.node, name, &[])
                && references.any(|(root, steps)| match steps.first().and_then(|it| it.name()) {
                    first if root == resource.type_name() => first == Some(resource.name()),
                    _ => escapes && matches!(root, "output" | "local" | "run"),
                })
        });
        reader.map(|expr| Site::from(expr).place())
    })
}
