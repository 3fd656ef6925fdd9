//! What `tfsettle why` knows of particular AWS types. It only vetoes and explains.

use crate::codemods::generic::facts::{Exclusive, Facts, Note, Shared, shared};

pub const FACTS: Facts =
    Facts { shared: SHARED, exclusive: EXCLUSIVE, notes: NOTES, offline: OFFLINE };

const GROUP: &str = "aws_security_group";
const SCALING: &str = "aws_autoscaling_group";

#[rustfmt::skip]
const SHARED: &[Shared] = &[
    shared(GROUP, "ingress", "aws_security_group_rule", "security_group_id").when("type", "ingress"),
    shared(GROUP, "egress", "aws_security_group_rule", "security_group_id").when("type", "egress"),
    shared(GROUP, "ingress", "aws_vpc_security_group_ingress_rule", "security_group_id"),
    shared(GROUP, "egress", "aws_vpc_security_group_egress_rule", "security_group_id"),
    shared("aws_network_acl", "ingress", "aws_network_acl_rule", "network_acl_id").when("egress", "false"),
    shared("aws_network_acl", "egress", "aws_network_acl_rule", "network_acl_id").when("egress", "true"),
    shared("aws_network_acl", "subnet_ids", "aws_network_acl_association", "network_acl_id"),
    shared("aws_route_table", "route", "aws_route", "route_table_id"),
    shared("aws_route_table", "propagating_vgws", "aws_vpn_gateway_route_propagation", "route_table_id"),
    shared("aws_default_route_table", "route", "aws_route", "route_table_id"),
    shared("aws_iam_role", "managed_policy_arns", "aws_iam_role_policy_attachment", "role"),
    shared("aws_iam_role", "inline_policy", "aws_iam_role_policy", "role"),
    shared("aws_vpc_endpoint", "route_table_ids", "aws_vpc_endpoint_route_table_association", "vpc_endpoint_id"),
    shared("aws_vpc_endpoint", "subnet_ids", "aws_vpc_endpoint_subnet_association", "vpc_endpoint_id"),
    shared("aws_vpc_endpoint", "security_group_ids", "aws_vpc_endpoint_security_group_association", "vpc_endpoint_id"),
    shared("aws_network_interface", "security_groups", "aws_network_interface_sg_attachment", "network_interface_id"),
    shared("aws_ec2_managed_prefix_list", "entry", "aws_ec2_managed_prefix_list_entry", "prefix_list_id"),
    shared("aws_route53_zone", "vpc", "aws_route53_zone_association", "zone_id"),
    shared("aws_instance", "ebs_block_device", "aws_volume_attachment", "instance_id"),
    shared("aws_elb", "instances", "aws_elb_attachment", "elb"),
    shared("aws_dynamodb_table", "replica", "aws_dynamodb_table_replica", "global_table_arn").even_unset(),
    shared(SCALING, "target_group_arns", "aws_autoscaling_attachment", "autoscaling_group_name"),
    shared(SCALING, "load_balancers", "aws_autoscaling_attachment", "autoscaling_group_name"),
    shared(SCALING, "tag", "aws_autoscaling_group_tag", "autoscaling_group_name").even_unset(),
];

const EXCLUSIVE: &[Exclusive] = &[Exclusive {
    type_name: "aws_iam_policy_attachment",
    key: "policy_arn",
    instead: "aws_iam_role_policy_attachment, or its like for a user or a group",
}];

const SCALED: &str = "an autoscaler usually owns this value";

#[rustfmt::skip]
const NOTES: &[Note] = &[
    Note(SCALING, "desired_capacity", SCALED),
    Note("aws_ecs_service", "desired_count", SCALED),
    Note("aws_eks_node_group", "desired_size", SCALED),
    Note("aws_dynamodb_table", "read_capacity", SCALED),
    Note("aws_dynamodb_table", "write_capacity", SCALED),
    Note("aws_ecs_service", "task_definition", "a deployment outside Terraform usually owns this value; a bare family is stored as its revision"),
    Note("aws_db_instance", "engine_version", "AWS upgrades the minor version unless `auto_minor_version_upgrade` is false"),
    Note("aws_rds_cluster", "engine_version", "AWS upgrades the minor version on its own"),
    Note("aws_eks_node_group", "version", "AWS stores \"$Latest\" and \"$Default\" as numbers; use the template's `latest_version` or `default_version`"),
    Note("aws_s3_object", "etag", "the ETag of a multipart or KMS-encrypted object is not its MD5; use `source_hash`"),
    Note("", "kms_key_id", "AWS reports a key by its ARN, whichever alias or ID it was given; if this is the same key, pass its ARN, which the `aws_kms_key` data source looks up"),
];

const OFFLINE: &[&str] = &[
    "aws_arn",
    "aws_availability_zones",
    "aws_caller_identity",
    "aws_iam_policy_document",
    "aws_partition",
    "aws_region",
];
