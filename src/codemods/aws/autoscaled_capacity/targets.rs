//! Which `aws_appautoscaling_target` scales which service or table.
//!
//! A target's `resource_id` is text such as `service/CLUSTER/NAME`. Once a known name is joined into
//! it, the value no longer shows where the name came from, so each reference is read on its own.

use crate::syntax::Expr;
use crate::syntax::ast::ExprKind;
use crate::terraform::{Declaration, Instance, Module, Scope, Value};
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

const TARGET: &str = "aws_appautoscaling_target";
const SCHEDULE: &str = "aws_appautoscaling_scheduled_action";

/// How a target points at a resource.
#[derive(PartialEq, Eq, Hash)]
enum Pointer<'a> {
    Reference(*const Instance<'a>),
    /// The name, and the cluster if it is a service.
    Name(String, Option<String>),
    /// The expression that the name is given by, in one instance of a module.
    Expression(*const Scope<'a>, String),
}

type Index<'a> = HashMap<Pointer<'a>, Vec<Rc<Instance<'a>>>>;

/// The targets under each root.
#[derive(Default)]
pub struct Targets<'a>(RefCell<HashMap<*const Scope<'a>, Index<'a>>>);

impl<'a> Targets<'a> {
    /// The targets that can move `argument` of `resource`, which AWS calls `dimension`.
    pub fn scaling(
        &self,
        resource: &Instance<'a>,
        dimension: &str,
        argument: &str,
    ) -> Vec<&'a Declaration<'a>> {
        let top = resource.env.scope.top();
        let mut by_root = self.0.borrow_mut();
        let index = by_root.entry(top).or_insert_with(|| index(top));
        if index.is_empty() {
            return Vec::new();
        }
        let is_scaling = |target: &&Rc<Instance<'a>>| {
            let dimensions = target.argument("scalable_dimension").alternatives();
            dimensions.iter().any(|it| it.as_text().as_deref() == Some(dimension))
                && can_move(target, &resource.argument(argument))
        };
        let pointers = pointers_to(resource);
        let targets = pointers.iter().filter_map(|pointer| index.get(pointer)).flatten();
        targets.filter(is_scaling).map(|target| target.declaration).collect()
    }
}

/// Whether `target` can take the capacity away from `configured`.
fn can_move<'a>(target: &Instance<'a>, configured: &Value<'a>) -> bool {
    let is_suspended = |activity: &str| {
        let flags = target.arguments_at(&format!("suspended_state.{activity}_suspended"));
        flags.iter().any(|flag| flag.as_bool() == Some(true))
    };
    let (min, max) = (target.argument("min_capacity"), target.argument("max_capacity"));
    let is_out_of_bounds = configured.as_number().is_some_and(|capacity| {
        min.as_number().is_some_and(|min| capacity < min)
            || max.as_number().is_some_and(|max| capacity > max)
    });
    let is_held = min.same_as(&max)
        || (is_suspended("dynamic_scaling_in") && is_suspended("dynamic_scaling_out"));
    // A scheduled action moves the bounds themselves.
    let is_scheduled = || !target.referrers(SCHEDULE, "resource_id").is_empty();
    !is_held || is_out_of_bounds || (!is_suspended("scheduled_scaling") && is_scheduled())
}

fn index<'a>(top: &'a Scope<'a>) -> Index<'a> {
    let mut index = Index::new();
    for scope in top.tree() {
        for declaration in scope.module.resources(TARGET) {
            for target in &scope.instances(declaration).all {
                for pointer in pointers_from(target) {
                    index.entry(pointer).or_default().push(target.clone());
                }
            }
        }
    }
    index
}

fn pointers_from<'a>(target: &Instance<'a>) -> Vec<Pointer<'a>> {
    let Some(written) = target.declaration.value("resource_id") else { return Vec::new() };
    let (scope, value) = (target.env.scope, target.argument("resource_id"));
    let parts = references(scope.module, written).into_iter().map(|it| target.env.eval(it));
    // A whole collection of resources says nothing of which one is meant.
    let parts = parts.filter(|part| !matches!(part.plain(), Value::Collection(_)));
    let origins = parts.chain([value.clone()]).flat_map(|part| part.origins());
    let mut pointers: Vec<Pointer<'a>> =
        origins.map(|origin| Pointer::Reference(Rc::as_ptr(&origin.instance))).collect();
    for text in value.alternatives().iter().filter_map(Value::as_text) {
        pointers.extend(match text.split('/').collect::<Vec<_>>()[..] {
            ["service", cluster, name] => Some(Pointer::Name(name.into(), Some(cluster.into()))),
            ["table", name, ..] => Some(Pointer::Name(name.into(), None)),
            _ => None,
        });
    }
    let template = scope.module.through_locals(written);
    if let ExprKind::Template(parts) = &template.node.kind
        && let [.., slash, name] = parts.as_slice()
        && slash.as_string().is_some_and(|text| text.ends_with('/') && !text.ends_with("index/"))
        && !value.is_known()
    {
        pointers.extend(expression(scope, template.child(name)));
    }
    pointers
}

fn pointers_to<'a>(resource: &Instance<'a>) -> Vec<Pointer<'a>> {
    let mut pointers = vec![Pointer::Reference(resource)];
    let written = resource.declaration.value("name");
    pointers.extend(written.and_then(|name| expression(resource.env.scope, name)));
    if let Some(name) = resource.argument("name").as_text() {
        let cluster = resource.argument("cluster");
        let of_origin =
            cluster.origin().and_then(|origin| origin.instance.argument("name").as_text());
        let cluster = cluster.as_text().or(of_origin);
        let cluster = cluster.as_deref().and_then(|arn| arn.rsplit('/').next());
        pointers.push(Pointer::Name(name.to_string(), cluster.map(str::to_owned)));
    }
    pointers
}

/// Only a variable or a local means the same in two resources.
fn expression<'a>(scope: &'a Scope<'a>, name: Expr<'a>) -> Option<Pointer<'a>> {
    let is_shared = name.node.as_member_of("var").or(name.node.as_member_of("local")).is_some();
    is_shared.then(|| Pointer::Expression(scope, name.canonical()))
}

/// The references in `expr`, and in the locals that it reads.
fn references<'a>(module: &Module<'a>, expr: Expr<'a>) -> Vec<Expr<'a>> {
    let (mut pending, mut found, mut seen) = (vec![expr], Vec::new(), HashSet::new());
    while let Some(next) = pending.pop() {
        for reference in next.node.references() {
            match reference.as_member_of("local") {
                Some(name) => pending.extend(module.local(name).filter(|_| seen.insert(name))),
                None => found.push(next.child(reference)),
            }
        }
    }
    found
}
