//! The codemods for the AWS provider.

mod asg_ecs_managed_tag;
mod asg_legacy_tags;
mod asg_tags;
mod autoscaled_capacity;
mod ebs_device_tags;
mod facts;
mod groups;
mod inline_volumes;
mod instance_refresh;
mod kms_key_arn;
mod policy_args;
mod provider;
mod review;
mod volume_tags;

use crate::kit::Codemod;
pub use facts::FACTS;

pub fn codemods() -> Vec<Codemod> {
    let codemods = [
        codemod!("volume-tags", volume_tags).with_types(volume_tags::TYPES),
        codemod!("ebs-device-tags", ebs_device_tags),
        codemod!("instance-refresh", instance_refresh).opt_in(),
        codemod!("asg-legacy-tags", asg_legacy_tags),
        codemod!("asg-ecs-managed-tag", asg_ecs_managed_tag),
        codemod!("asg-tags", asg_tags).with_types(asg_tags::TYPES).with_options(asg_tags::OPTIONS),
        codemod!("policy-args", policy_args),
        codemod!("kms-key-arn", kms_key_arn),
        rule!("instance-security-groups"),
        rule!("route-nat-gateway"),
        rule!("inline-routes"),
        rule!("security-group-rules"),
        rule!("network-acl-rules"),
        rule!("endpoint-associations"),
        rule!("interface-security-groups"),
        rule!("role-policies"),
        rule!("asg-attachments"),
        rule!("instance-attached-volumes"),
        rule!("instance-elastic-ip"),
        rule!("aurora-zones"),
        codemod!("autoscaled-capacity", autoscaled_capacity).opt_in(),
    ];
    codemods.into_iter().map(|codemod| codemod.reviewed_by(review::review)).collect()
}
