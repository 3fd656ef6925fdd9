//! Facts about Auto Scaling groups that several codemods need.

use super::provider::AWS;
use crate::kit::Context;
use crate::syntax::Expr;
use crate::terraform::{Declaration, Instance};
use std::rc::Rc;

pub const GROUP: &str = "aws_autoscaling_group";
pub const GROUP_TAG: &str = "aws_autoscaling_group_tag";

/// Whether every deploy replaces the group, as its name holds its launch configuration or version.
pub fn rolls_by_replacement<'a>(context: &Context<'a>, group: &'a Declaration<'a>) -> bool {
    let triggers = group
        .lifecycle("replace_triggered_by")
        .is_some_and(|it| it.value().text().contains("aws_launch_"));
    let names = ["name", "name_prefix"]
        .into_iter()
        .filter_map(|name| group.value(name))
        .collect::<Vec<Expr<'a>>>();
    let changes_with_deploys = |origin: crate::terraform::Origin<'a>| {
        let is_version = origin.is("aws_launch_template", "latest_version")
            || origin.is("aws_launch_template", "default_version");
        is_version || origin.instance.declaration.type_name() == "aws_launch_configuration"
    };
    // A launch configuration's fixed name evaluates to plain text, so look at each reference too.
    let parts = names
        .iter()
        .map(|&name| context.module.through_locals(name))
        .flat_map(|name| name.node.references().into_iter().map(move |it| name.child(it)));
    let parts: Vec<Expr<'a>> = parts.collect();
    triggers
        || context.instances(group).iter().any(|it| {
            parts.iter().flat_map(|&part| it.env.eval(part).origins()).any(changes_with_deploys)
        })
}

/// Whether `instance_refresh.triggers` names `argument` on any of `groups`.
pub fn refreshes_on(groups: &[Rc<Instance<'_>>], argument: &str) -> bool {
    let lists = groups.iter().flat_map(|group| group.arguments_at("instance_refresh.triggers"));
    let mut triggers = lists.flat_map(|list| list.entries()).flat_map(|it| it.value.alternatives());
    triggers.any(|trigger| trigger.as_text().as_deref() == Some(argument))
}

pub fn has_comma_in_name<'a>(context: &Context<'a>, group: &'a Declaration<'a>) -> bool {
    let instances = context.instances(group);
    ["name", "name_prefix"].into_iter().filter_map(|name| group.value(name)).any(|name| {
        // Past an unknown part, only the parts of a template show a comma.
        let whole = context.module.through_locals(name);
        let is_template = matches!(whole.node.kind, crate::syntax::ast::ExprKind::Template(_));
        let parts =
            whole.node.children().into_iter().filter(|_| is_template).map(|it| whole.child(it));
        let mut values = parts
            .chain([name])
            .flat_map(|part| instances.iter().flat_map(move |it| it.env.eval(part).alternatives()));
        values.any(|value| value.prefix().contains(','))
    })
}

/// Before provider 5, a group with tags of its own does not see any others.
pub fn sees_only_own_tags<'a>(context: &Context<'a>, group: &'a Declaration<'a>) -> bool {
    let has_own = !group.nested("tag").is_empty() || group.attribute("tags").is_some();
    has_own && context.is_provider_always_below(AWS, [5, 0, 0])
}
