//! Whether a plan can know the keys of the new `for_each`, and what it has to allow for.

use super::loops::is_plain;
use super::{Child, Extraction};
use crate::edit::code::{self, Code, Renames};
use crate::kit::{Context, Refusal};
use crate::syntax::Expr;
use crate::syntax::ast::ExprKind;
use crate::terraform::{Declaration, Doubt, Env, Hint, Instance, Module, Nested, Value};
use std::rc::Rc;

#[derive(Default)]
pub struct Facts {
    /// The dynamic block's collection can be a resource's `for_each` as it stands.
    pub is_map: bool,
    /// A key of the parent holds the `/` that joins the parts of a new key.
    pub has_slash: bool,
    /// An entry may be null, which is as if it were not there.
    pub has_null: bool,
}

pub fn check<'a>(
    context: &Context<'a>,
    parent: &'a Declaration<'a>,
    child: &Child<'a>,
    into: &Extraction<'_>,
) -> Result<Facts, Refusal> {
    if child.block.dynamic.is_none() && child.entries.is_none() {
        return Ok(Facts::default());
    }
    let instances = [
        context.instances(parent),
        context.module.switched_off_instances(parent),
        context.detached_instances(parent),
    ]
    .concat();
    let mut doubts = key_doubts(&instances, child.block, into.key);
    let mut values = Vec::new();
    for &source in child.entries.iter().flat_map(|it| &it.sources) {
        for env in instances.iter().flat_map(|it| it.env.expand(&child.block)) {
            let map = eval_plan_safe(&env, source);
            doubts.extend(map.key_doubt());
            values.extend(map.entries());
        }
    }
    // What is read from a file or a data source is unknown here, and may be null.
    let is_unread = |value: &Value<'a>| {
        value.may_be_null()
            && value.doubt().is_some_and(|it| it.hint == Some(Hint::State) && !it.apply_time)
            && value.origin().is_none()
    };
    let value_doubts: Vec<Doubt> = values.iter().filter_map(|it| it.value.doubt()).collect();
    let has_late_value = value_doubts.iter().any(|it| it.apply_time);
    let has_null = values.iter().any(|entry| {
        let is_suspect =
            |it: &Value<'a>| it.is_null() || (is_unread(it) && !(has_late_value && entry.certain));
        entry.value.alternatives().iter().any(is_suspect)
    });
    // Leaving out null values is a filter on the others too.
    let sensitive = doubts.iter().chain(&value_doubts).find(|it| it.sensitive);
    let late =
        doubts.iter().chain(value_doubts.iter().filter(|_| has_null)).find(|it| it.apply_time);
    if let Some(doubt) = sensitive.or(late) {
        return Err((into.unplannable)(doubt));
    }
    let is_map = child.block.dynamic.is_some_and(|dynamic| {
        let mut collections =
            instances.iter().flat_map(|it| it.env.eval(dynamic.for_each).alternatives());
        is_written_as_map(context.module, dynamic.for_each) || collections.all(|it| it.is_map())
    });
    let has_slash =
        instances.iter().filter_map(|it| it.key.as_ref()).any(|key| key.prefix().contains('/'));
    Ok(Facts { is_map, has_slash, has_null })
}

/// Why the keys of the blocks that `block` stands for are not known, on each of `instances`.
pub fn key_doubts<'a>(
    instances: &[Rc<Instance<'a>>],
    block: Nested<'a>,
    key: &[&str],
) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    for instance in instances {
        doubts.extend(block.dynamic.and_then(|it| instance.env.eval(it.for_each).key_doubt()));
        for env in instance.env.expand(&block) {
            let arguments = key_arguments(block, key).into_iter();
            doubts.extend(arguments.filter_map(|it| eval_plan_safe(&env, it).doubt()));
        }
    }
    doubts
}

/// Those of the arguments in `key` that the block sets to more than a placeholder.
pub(super) fn key_arguments<'a>(block: Nested<'a>, key: &[&str]) -> Vec<Expr<'a>> {
    key.iter()
        .filter_map(|name| block.content.value(name))
        .filter(|it| !is_placeholder(*it))
        .collect()
}

/// `null`, `""` or `[]`, which a block takes as not set.
pub fn is_placeholder(expr: Expr<'_>) -> bool {
    expr.text() == "null" || expr.node.as_string() == Some("") || expr.canonical() == "[ ]"
}

/// The key of a block, as code.
pub fn key_of(block: Nested<'_>, key: &[&str], renames: &Renames) -> Code {
    let arguments: Vec<Code> =
        key_arguments(block, key).into_iter().map(|it| plan_safe(it, renames)).collect();
    match arguments.as_slice() {
        [only] => only.clone(),
        several => code::call("coalesce", &several.iter().collect::<Vec<_>>()),
    }
}

/// Whether the text alone shows a map or a set of strings, whatever the inputs.
fn is_written_as_map<'a>(module: &Module<'a>, expr: Expr<'a>) -> bool {
    let expr = module.through_locals(expr);
    if let Some(name) = expr.node.as_member_of("var") {
        let declared = module.declaration("variable", "", name).and_then(|it| it.value("type"));
        let is_map = |text: &str| {
            text.starts_with("map") || text.starts_with("object") || text == "set(string)"
        };
        return declared.is_some_and(|it| is_map(it.bare_text()));
    }
    match &expr.node.kind {
        ExprKind::Object(_) => true,
        ExprKind::For(each) => each.key.is_some(),
        ExprKind::Call(call) => {
            matches!(call.name.as_str(), "merge" | "tomap" | "toset" | "zipmap")
        }
        _ => false,
    }
}

/// The parts of `lookup(object, "name", default)`.
fn as_lookup(expr: Expr<'_>) -> Option<(Expr<'_>, &str, Option<Expr<'_>>)> {
    let ExprKind::Call(call) = &expr.node.unwrapped().kind else { return None };
    let [object, name, default @ ..] = call.arguments.as_slice() else { return None };
    let is_word = |name: &&str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let name = name.as_string().filter(is_word)?;
    let is_bare = !expr.text().contains(['\n', '#']) && !expr.text().contains("/*");
    (call.name == "lookup" && is_plain(expr.child(object)) && is_bare)
        .then(|| (expr.child(object), name, default.first().map(|it| expr.child(it))))
}

/// `lookup` is unknown in a plan while any part of its object is, such as a new key's ID. `try` is not.
pub fn plan_safe(expr: Expr<'_>, renames: &Renames) -> Code {
    let Some((object, name, default)) = as_lookup(expr) else { return renames.apply(expr) };
    let member = Code::term(format!("{}.{name}", renames.apply(object).operand()));
    default.map_or(member.clone(), |default| code::call("try", &[&member, &renames.apply(default)]))
}

pub(super) fn eval_plan_safe<'a>(env: &Env<'a>, expr: Expr<'a>) -> Value<'a> {
    match as_lookup(expr) {
        Some((object, name, default)) => {
            Value::first_that_works(&[env.eval(object).attribute(name), env.eval_or_null(default)])
        }
        None => env.eval(expr),
    }
}
