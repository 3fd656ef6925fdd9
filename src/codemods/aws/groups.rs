//! Facts about Auto Scaling groups that several codemods need.

use crate::kit::Context;
use crate::syntax::Expr;
use crate::terraform::Declaration;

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
