//! instance-refresh: a changed launch configuration or template leaves the old instances running.

use super::groups::{self, GROUP};
use super::provider::AWS;
use super::template_versions::{Floating, LATEST};
use crate::kit::Refusal;
use crate::kit::{Context, Finding, Fix, Site};
use crate::syntax::Block;
use crate::terraform::Declaration;

pub const TRIGGERS: &[&[&str]] = &[&[GROUP, "launch_"]];

const MIN_HEALTHY_PERCENTAGE: u8 = 90;
const TEMPLATE_BLOCKS: [&[&str]; 3] = [
    &["launch_template"],
    &["mixed_instances_policy", "launch_template", "launch_template_specification"],
    &["mixed_instances_policy", "launch_template", "override", "launch_template_specification"],
];

pub fn check<'a>(context: &Context<'a>) -> Vec<Finding<'a>> {
    context.resources(GROUP).into_iter().filter_map(|group| check_group(context, group)).collect()
}

/// What keeps a refresh from happening.
struct Gaps<'a> {
    lacks_refresh: bool,
    floating: Vec<Floating<'a>>,
    /// Launch configurations without `create_before_destroy`.
    configurations: Vec<&'a Declaration<'a>>,
}

fn check_group<'a>(context: &Context<'a>, group: &'a Declaration<'a>) -> Option<Finding<'a>> {
    let templates: Vec<Block<'a>> = TEMPLATE_BLOCKS
        .iter()
        .flat_map(|path| group.nested_at(path))
        .map(|it| it.content)
        .collect();
    let configuration = group.attribute("launch_configuration");
    let ignores_launch = [
        "launch_configuration",
        "launch_template.version",
        "mixed_instances_policy.launch_template.launch_template_specification.version",
    ];
    let launch: Site<'a> =
        configuration.map(Site::from).or(templates.first().map(|&block| block.into()))?;
    if ignores_launch.iter().any(|path| group.ignores(path))
        || groups::rolls_by_replacement(context, group)
    {
        return None;
    }
    let gaps = Gaps {
        lacks_refresh: group.nested("instance_refresh").is_empty(),
        floating: TEMPLATE_BLOCKS
            .iter()
            .flat_map(|path| Floating::all_in(context, group, path, LATEST))
            .collect(),
        configurations: unprotected_configurations(context, group),
    };
    let (site, cause) = match (gaps.floating.first(), gaps.configurations.first()) {
        _ if gaps.lacks_refresh => {
            (launch, "nothing replaces the running instances when their launch settings change")
        }
        (Some(floating), _) => (
            floating.version.into(),
            "\"$Latest\" never changes in the plan, so the instance refresh never starts",
        ),
        (None, Some(_)) => (
            launch,
            "the launch configuration is destroyed while in use, so a change to it fails before any refresh",
        ),
        (None, None) => return None,
    };
    let drifts = gaps.lacks_refresh
        || !gaps.configurations.is_empty()
        || gaps.floating.iter().any(|it| it.survey.drifts);
    Some(Finding {
        drifts,
        ..Finding::new(group, site, cause, rewrite(context, group, &gaps, &templates))
    })
}

fn unprotected_configurations<'a>(
    context: &Context<'a>,
    group: &'a Declaration<'a>,
) -> Vec<&'a Declaration<'a>> {
    let mut found: Vec<&'a Declaration<'a>> = Vec::new();
    for origin in
        context.instances(group).iter().flat_map(|it| it.argument("launch_configuration").origins())
    {
        let it = origin.instance.declaration;
        let is_protected = it
            .lifecycle("create_before_destroy")
            .is_some_and(|flag| flag.value().bare_text() == "true");
        let is_managed = it.kind() == "resource" && it.type_name() == "aws_launch_configuration";
        if is_managed && !is_protected && !found.iter().any(|seen| std::ptr::eq(*seen, it)) {
            found.push(it);
        }
    }
    found
}

fn rewrite<'a>(
    context: &Context<'a>,
    group: &'a Declaration<'a>,
    gaps: &Gaps<'a>,
    templates: &[Block<'a>],
) -> Result<Fix<'a>, Refusal> {
    let mut fix = Fix::new(if gaps.lacks_refresh {
        "add a rolling instance_refresh"
    } else {
        "let the instance refresh start"
    });
    fix.may_write(group, "instance_refresh");
    for configuration in &gaps.configurations {
        protect(configuration, &mut fix)?;
    }
    for floating in &gaps.floating {
        floating.pin(context, &mut fix)?;
    }
    if gaps.lacks_refresh {
        context.require_provider(AWS, [3, 22, 0], "`instance_refresh`")?;
        let preferences =
            format!("preferences {{\nmin_healthy_percentage = {MIN_HEALTHY_PERCENTAGE}\n}}");
        fix.edits.add_block(
            group.block,
            &format!("instance_refresh {{\nstrategy = \"Rolling\"\n\n{preferences}\n}}"),
        );
    }
    fix.caveats.push(match gaps.floating.is_empty() {
        true => "from now on, an apply that changes the launch settings replaces the group's instances".to_owned(),
        false => "the next apply replaces the group's instances, as the version changes from \"$Latest\" to a number; so does every later change to the template".to_owned(),
    });
    if templates
        .iter()
        .any(|block| block.value("version").is_none_or(|version| version.bare_text() == "$Default"))
    {
        fix.caveats.push("the group follows the template's default version, which never starts a refresh; set `version` to its `default_version`".to_owned());
    }
    if context
        .instances(group)
        .iter()
        .map(|it| it.argument("protect_from_scale_in"))
        .any(|it| !it.is_null() && it.as_bool() != Some(false))
    {
        fix.caveats.push("instances with scale-in protection are not replaced unless you set `preferences.scale_in_protected_instances = \"Refresh\"`".to_owned());
    }
    Ok(fix)
}

fn protect<'a>(configuration: &Declaration<'a>, fix: &mut Fix<'a>) -> Result<(), Refusal> {
    const FLAG: &str = "create_before_destroy = true";
    if configuration.value("name").is_some() {
        return Err(Refusal::new(
            format!(
                "{} needs create_before_destroy, and its fixed `name` would then collide",
                configuration.address()
            ),
            "change that to `name_prefix` first",
        ));
    }
    match (configuration.lifecycle("create_before_destroy"), configuration.block.block("lifecycle"))
    {
        (Some(flag), _) => fix.edits.replace_text(flag.file, flag.value().span, "true"),
        (None, Some(lifecycle)) => fix.edits.add_attribute(lifecycle, FLAG),
        (None, None) => {
            fix.edits.add_block(configuration.block, &format!("lifecycle {{\n{FLAG}\n}}"))
        }
    }
    Ok(())
}
