//! kms-key-arn: AWS takes a key's ID or alias, and reports its ARN.

mod keys;
mod rewrite;

use crate::kit::survey::{Survey, Verdict};
use crate::kit::{Context, Finding, Site};
use crate::syntax::Attribute;
use crate::terraform::{Declaration, Env, Instance, Nested};
use rewrite::Rewriter;

const KEY: &str = "kms_key_id";
const INSIGHTS_KEY: &str = "performance_insights_kms_key_id";

/// An argument that is read back as the key's ARN, its resource type, and the block that it is in.
/// Many other arguments keep what they are given, and a few want the ID.
const ARGUMENTS: &[&[&str]] = &[
    &[KEY, "aws_cloudtrail"],
    &[KEY, "aws_db_instance"],
    &[INSIGHTS_KEY, "aws_db_instance"],
    &[KEY, "aws_docdb_cluster"],
    &[KEY, "aws_ebs_volume"],
    &[KEY, "aws_efs_file_system"],
    &[KEY, "aws_elasticache_replication_group"],
    &[KEY, "aws_instance", "ebs_block_device"],
    &[KEY, "aws_instance", "root_block_device"],
    &["kms_key_arn", "aws_neptune_cluster"],
    &[KEY, "aws_rds_cluster"],
    &[INSIGHTS_KEY, "aws_rds_cluster"],
    &[INSIGHTS_KEY, "aws_rds_cluster_instance"],
    &[KEY, "aws_redshift_cluster"],
    &[KEY, "aws_redshiftserverless_namespace"],
    &[KEY, "aws_spot_instance_request", "ebs_block_device"],
    &[KEY, "aws_spot_instance_request", "root_block_device"],
    &["volume_encryption_key", "aws_workspaces_workspace"],
];

pub const TRIGGERS: &[&[&str]] = ARGUMENTS;

/// An argument that should hold a key's ARN.
#[derive(Clone, Copy)]
struct Argument<'a> {
    attribute: Attribute<'a>,
    block: Option<Nested<'a>>,
}

impl<'a> Argument<'a> {
    fn envs(&self, instance: &Instance<'a>) -> Vec<Env<'a>> {
        self.block.map_or_else(|| vec![instance.env.clone()], |block| instance.env.expand(&block))
    }
}

pub fn check<'a>(context: &Context<'a>) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    for row in ARGUMENTS {
        for resource in context.resources_holding(row[1], row[0]) {
            findings.extend(check_argument(context, resource, row[0], row.get(2).copied()));
        }
    }
    findings
}

fn check_argument<'a>(
    context: &Context<'a>,
    resource: &'a Declaration<'a>,
    name: &str,
    block: Option<&str>,
) -> Option<Finding<'a>> {
    let arguments: Vec<Argument<'a>> = match block {
        None => vec![Argument { attribute: resource.attribute(name)?, block: None }],
        Some(block) => (resource.nested(block).into_iter())
            .filter_map(|it| {
                Some(Argument { attribute: it.content.attribute(name)?, block: Some(it) })
            })
            .collect(),
    };
    let surveyed = arguments.into_iter().filter_map(|argument| {
        let value = argument.attribute.value();
        let sources = keys::sources(context.module, value);
        if sources.iter().all(|it| keys::judge_text(context.module, *it) == Some(Verdict::No)) {
            return None;
        }
        let judge = |instance: &Instance<'a>| {
            Verdict::across(argument.envs(instance).iter().map(|env| keys::judge(env, value)))
        };
        Some((argument, Survey::of(context, resource, judge)?))
    });
    let mut affected: Vec<(Argument<'a>, Survey<'a>)> = surveyed.collect();
    affected.retain(|(it, _)| !context.is_suppressed("kms-key-arn", it.attribute.into()));
    let ((first, _), rest) = affected.split_first()?;

    let path = block.map_or(name.to_owned(), |block| format!("{block}.{name}"));
    let cause = format!(
        "`{path}` is read back as the key's ARN, so an ID or alias differs in every plan, or is rejected"
    );
    let mut related: Vec<(Site<'a>, String)> =
        rest.iter().map(|(it, _)| (it.attribute.into(), "here too".to_owned())).collect();
    related.extend(passed_by_callers(context, &affected[0]));
    let fix = Rewriter::new(context, resource).rewrite(&affected);
    Some(Finding {
        drifts: !resource.ignores(&path) && affected.iter().any(|(_, survey)| survey.drifts),
        detail: path,
        related,
        ..Finding::new(resource, first.attribute, cause, fix)
    })
}

/// The arguments of `module` blocks that hand the ID or alias in.
fn passed_by_callers<'a>(
    context: &Context<'a>,
    (argument, survey): &(Argument<'a>, Survey<'a>),
) -> Vec<(Site<'a>, String)> {
    let sources = keys::sources(context.module, argument.attribute.value());
    let mut found: Vec<(Site<'a>, String)> = Vec::new();
    for call in survey.affected().filter_map(|instance| instance.env.scope.call()) {
        let variables = sources.iter().filter_map(|source| source.node.as_member_of("var"));
        for passed in variables.filter_map(|name| call.declaration.attribute(name)) {
            let is_same =
                |it: &Site<'a>| it.span == passed.span && it.file.path == passed.file.path;
            if keys::judge(&call.env, passed.value()).is_affected()
                && !found.iter().any(|(site, _)| is_same(site))
            {
                found.push((passed.into(), "pass the key's ARN here".to_owned()));
            }
        }
    }
    found
}
