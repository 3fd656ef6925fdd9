//! Where the type varies by caller, an argument is guarded instead of removed.

use super::table::PolicyType;
use super::{Policy, undefined};
use crate::edit::code::{self, Code};
use crate::kit::{Finding, Fix};
use crate::syntax::ast::ExprKind;
use crate::syntax::{Expr, Item, Span, quote};
use crate::terraform::{Instance, Nested, Scope, Value, trace};
use std::rc::Rc;

/// The policy as it is when its type is assumed.
struct Case<'a> {
    policy_type: &'static PolicyType,
    instances: Vec<Rc<Instance<'a>>>,
}

pub fn check<'a>(policy: &Policy<'_, 'a>, written: Expr<'a>) -> Vec<Finding<'a>> {
    let cases = cases(policy, written);
    let type_of = |instance: &Instance<'a>| match instance.env.eval(written) {
        value if value.is_null() => policy.table.find(policy.table.default_type),
        value => policy.table.find(&value.as_text()?),
    };
    let mut called = policy.context.called_instances(policy.resource);
    if called.is_empty() {
        // A type that is known without any input holds for every caller.
        called = policy.context.detached_instances(policy.resource);
    }
    let callers: Vec<_> =
        called.iter().filter_map(|instance| Some((instance, type_of(instance)?))).collect();
    let affected = |item: Item<'a>| {
        let is_affected = move |&&(instance, it): &&(&Rc<Instance<'a>>, &PolicyType)| {
            !it.takes(item.name()) && policy.is_set(instance, item)
        };
        callers.iter().filter(is_affected).map(|&(_, policy_type)| policy_type)
    };
    let is_exposed = |item: Item<'a>| {
        // A type without its definition cannot be applied, so it needs no guard.
        let mut foreign = cases.iter().filter(|case| {
            policy.has(case.policy_type.defined_by) && !case.policy_type.takes(item.name())
        });
        foreign.any(|case| case.instances.iter().any(|instance| policy.is_set(instance, item)))
    };
    let needs_guard = |&item: &Item<'a>| {
        !has_guard(item, written) && (is_exposed(item) || affected(item).next().is_some())
    };
    let items = policy.arguments.iter().copied().filter(needs_guard);
    let items = items.map(|item| {
        (item, !policy.resource.ignores(item.name()) && affected(item).next().is_some())
    });

    policy.findings(items.collect(), |items, names, drifts| {
        let types: Vec<&PolicyType> = items.iter().flat_map(|&item| affected(item)).collect();
        let cause = match types.first().filter(|_| drifts) {
            Some(it) => {
                format!("a caller makes this a {} policy, which does not take {names}", it.name)
            }
            None => format!("the policy's type varies, and not every type takes {names}"),
        };
        if let Some(lacking) = types.iter().find(|it| !policy.has(it.defined_by)) {
            return (cause, Err(undefined(lacking)));
        }
        let mut fix =
            policy.unsetting(items, format!("set {names} only for the types that take it"));
        if let Ok(fix) = &mut fix {
            items
                .iter()
                .for_each(|&item| guard(item, &condition(policy, written, item.name()), fix));
        }
        (cause, fix)
    })
}

/// The types that the policy can have, with `count` and the other arguments following suit.
fn cases<'a>(policy: &Policy<'_, 'a>, written: Expr<'a>) -> Vec<Case<'a>> {
    let module = policy.context.module;
    let detached = policy.context.detached_instances(policy.resource);
    let values: Vec<Value<'a>> =
        detached.iter().flat_map(|it| it.env.eval(written).alternatives()).collect();
    let is_possible = |it: &&PolicyType| {
        values.iter().any(|value| {
            if value.is_null() {
                it.name == policy.table.default_type
            } else {
                value.may_equal(&Value::string(it.name))
            }
        })
    };
    let case = |policy_type: &'static PolicyType| {
        let scope = Scope::detached(module);
        for expr in [written, trace::preferred(module.through_locals(written))] {
            scope.assume(expr, Value::string(policy_type.name));
        }
        let mut instances = scope.instances(policy.resource).all.clone();
        instances.retain(|it| {
            it.env.eval(written).as_text().is_none_or(|name| *name == *policy_type.name)
        });
        Case { policy_type, instances }
    };
    policy.table.types.iter().filter(is_possible).map(case).collect()
}

/// Whether the argument's own condition already looks at the type, however it does that.
fn has_guard<'a>(item: Item<'a>, written: Expr<'a>) -> bool {
    let value = match item {
        Item::Attribute(attribute) => Some(attribute.value()),
        Item::Block(block) => block.value("for_each"),
    };
    let condition = value.and_then(|value| match &value.node.unwrapped().kind {
        ExprKind::Conditional(parts) => Some(value.child(&parts[0])),
        ExprKind::For(each) => each.condition.as_ref().map(|condition| value.child(condition)),
        _ => None,
    });
    condition.is_some_and(|condition| {
        format!(" {} ", condition.canonical())
            .contains(&format!(" {} ", trace::preferred(written).canonical()))
    })
}

/// True for the types that take `argument`.
fn condition<'a>(policy: &Policy<'_, 'a>, written: Expr<'a>, argument: &str) -> String {
    let subject = Code::of(written).operand();
    let takers: Vec<&PolicyType> =
        policy.table.types.iter().filter(|it| it.takes(argument)).collect();
    let mut values: Vec<String> = takers.iter().map(|it| quote(it.name)).collect();
    let never_null = written.node.as_member_of("var").and_then(|name| {
        policy.context.module.declaration("variable", "", name)?.value("nullable")
    });
    let may_be_null = never_null.is_none_or(|nullable| nullable.bare_text() != "false")
        && policy
            .context
            .detached_instances(policy.resource)
            .iter()
            .any(|it| it.env.eval(written).may_be_null());
    if may_be_null && takers.iter().any(|it| it.name == policy.table.default_type) {
        values.insert(0, "null".to_owned());
    }
    values.iter().map(|value| format!("{subject} == {value}")).collect::<Vec<_>>().join(" || ")
}

fn guard<'a>(item: Item<'a>, condition: &str, fix: &mut Fix<'a>) {
    let block = match item {
        Item::Block(block) => block,
        Item::Attribute(attribute) => {
            let guarded = Code::term(format!(
                "{condition} ? {} : null",
                Code::of(attribute.value()).operand()
            ));
            return fix
                .edits
                .replace(attribute, &code::assignment(attribute, attribute.name(), &guarded));
        }
    };
    let Some((nested, for_each)) = Nested::new(block).zip(block.attribute("for_each")) else {
        let braces = Span::new(block.node.kind.end, block.span.end).of(&block.file.text).trim();
        let name = quote(block.kind());
        return fix.edits.replace(
            block,
            &format!("dynamic {name} {{\nfor_each = {condition} ? [1] : []\ncontent {braces}\n}}"),
        );
    };
    // A filter suits any collection, whereas the results of a conditional need one type.
    let collection = Code::of(for_each.value()).operand();
    let reads_key = nested
        .dynamic
        .is_some_and(|dynamic| code::reads(&nested.content.expressions(), dynamic.iterator, "key"));
    let filtered = match reads_key {
        true => format!("{{ for key, value in {collection} : key => value if {condition} }}"),
        false => format!("[for value in {collection} : value if {condition}]"),
    };
    fix.edits.replace(for_each, &code::assignment(for_each, "for_each", &Code::term(filtered)));
}
