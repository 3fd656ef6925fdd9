//! A conflict inside a remote module cannot be rewritten here, but it can be named.

use super::attachments;
use crate::kit::{Context, Finding, Site};
use crate::kit::{Refusal, in_words};
use crate::terraform::{Declaration, Instance, Value};

pub fn check<'a>(context: &Context<'a>) -> Vec<Finding<'a>> {
    let calls = context.module.declarations_holding("module", "", &["volume_tags", "ec2-instance"]);
    calls.into_iter().filter_map(|call| check_call(context, call)).collect()
}

fn check_call<'a>(context: &Context<'a>, call: &'a Declaration<'a>) -> Option<Finding<'a>> {
    let source = call.value("source")?.bare_text();
    // This one sets `volume_tags` unless told not to, whatever it is given.
    let is_ec2_instance =
        source.contains("terraform-aws-modules") && source.contains("ec2-instance");
    let is_off = |it: &Instance<'a>| it.argument("enable_volume_tags").as_bool() == Some(false);
    if source.starts_with('.')
        || !(is_ec2_instance || call.value("volume_tags").is_some())
        || context.instances(call).iter().all(|it| is_off(it))
    {
        return None;
    }
    let claimed = |it: &Instance<'a>| match is_ec2_instance {
        _ if is_off(it) => Value::Null,
        true => Value::merged(&[
            it.argument("tags"),
            Value::map([("Name", it.argument("name"))]),
            it.argument("volume_tags"),
        ]),
        false => it.argument("volume_tags"),
    };
    let mut conflicts = attachments::of(context, call, claimed);
    conflicts.retain(|attachment| attachment.conflicts);
    if conflicts.is_empty() {
        return None;
    }
    let volumes = in_words(&attachments::volume_names(conflicts.iter()));
    let cause = format!(
        "this module sets volume_tags, which also covers {volumes}, so each apply undoes the tags of the one before"
    );
    let advice = match is_ec2_instance {
        true => {
            "set `enable_volume_tags = false` and give the tags as `tags` in `root_block_device`, then apply twice"
        }
        false => {
            "stop passing `volume_tags` and use the module's input for `root_block_device.tags`, then apply twice"
        }
    };
    let site = call.attribute("volume_tags").map_or(call.block.into(), Site::from);
    let related = conflicts.iter().map(attachments::Attachment::label).collect();
    let refusal = Refusal::new("the instance is in a remote module", advice);
    Some(Finding { related, ..Finding::new(call, site, cause, Err(refusal)) })
}
