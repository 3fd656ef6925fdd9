//! ebs-device-tags: edits to `ebs_block_device.tags` never reach a live volume.

use super::inline_volumes::{InlineVolumes, existing_resource, own_tags};
use crate::kit::Refusal;
use crate::kit::{Context, Finding, Fix};
use crate::terraform::{Declaration, Nested};

pub const TRIGGERS: &[&[&str]] = &[&["aws_instance", "ebs_block_device", "tags"]];

pub fn check<'a>(context: &Context<'a>) -> Vec<Finding<'a>> {
    let instances = context.resources_holding("aws_instance", "ebs_block_device").into_iter();
    instances.filter_map(|instance| check_instance(context, instance)).collect()
}

fn check_instance<'a>(context: &Context<'a>, instance: &'a Declaration<'a>) -> Option<Finding<'a>> {
    // volume-tags rewrites these devices in the same way.
    if instance.value("volume_tags").is_some_and(|tags| tags.text() != "null")
        || instance.ignores("ebs_block_device")
    {
        return None;
    }
    let mut devices = instance.nested("ebs_block_device");
    devices.retain(|&device| {
        has_tags(context, instance, device)
            && existing_resource(context, instance, device).is_none()
    });
    let site = devices.first()?.content.attribute("tags")?;
    let cause = "the provider sets an inline volume's tags only at launch, so edits to them never reach the live volume";
    Some(Finding {
        drifts: false,
        ..Finding::new(instance, site, cause, rewrite(context, instance, &devices))
    })
}

fn has_tags<'a>(context: &Context<'a>, instance: &'a Declaration<'a>, device: Nested<'a>) -> bool {
    own_tags(device).is_some_and(|tags| {
        let called = context.called_instances(instance);
        let instances =
            if called.is_empty() { context.detached_instances(instance) } else { called };
        instances.iter().flat_map(|it| it.env.expand(&device)).any(|env| !env.eval(tags).is_empty())
    })
}

fn rewrite<'a>(
    context: &Context<'a>,
    instance: &'a Declaration<'a>,
    devices: &[Nested<'a>],
) -> Result<Fix<'a>, Refusal> {
    let mut fix = Fix::new("manage the tags with aws_ec2_tag as well");
    let mut volumes = InlineVolumes::new(context, instance)?;
    for &device in devices {
        volumes.manage(&mut fix, device, None)?;
    }
    volumes.finish(&mut fix)?;

    fix.caveats.push(
        "the next apply writes these tags to the live volumes, over any value that was set by hand"
            .to_owned(),
    );
    Ok(fix)
}
