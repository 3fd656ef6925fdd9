//! Code with known findings.

use crate::support::Tree;

/// One `policy-args` finding that drifts.
pub fn policy(name: &str) -> String {
    format!(
        r#"resource "aws_autoscaling_policy" "{name}" {{
  policy_type     = "TargetTrackingScaling"
  adjustment_type = "ChangeInCapacity"

  target_tracking_configuration {{
    target_value = 60
  }}
}}
"#
    )
}

/// One `asg-tags` finding that drifts. Both arguments are HCL.
pub fn group(name: &str, key: &str) -> String {
    format!(
        r#"resource "aws_autoscaling_group" "nodes" {{
  name = {name}

  tag {{
    key                 = "kubernetes.io/cluster/{key}"
    value               = "owned"
    propagate_at_launch = true
  }}
}}
"#
    )
}

/// One latent `volume-tags` finding.
pub fn instance(name: &str) -> String {
    format!(
        "resource \"aws_instance\" \"{name}\" {{\n  volume_tags = {{ Name = \"{name}\" }}\n}}\n"
    )
}

/// Two roots that share a module, a root that needs a person, and a module without callers.
pub fn estate() -> Tree {
    Tree::copy_of("tests/cli/estate", "")
}

/// For the folder `disk`. It has a `kms-key-arn` finding for each `disk_user`.
pub fn disk_module() -> &'static str {
    "variable \"key\" {}\n\nresource \"aws_ebs_volume\" \"this\" {\n  kms_key_id = var.key\n}\n"
}

/// `comment` ends the line with the wrong value.
pub fn disk_user(comment: &str) -> String {
    format!(
        r#"resource "aws_kms_key" "this" {{}}

module "disk" {{
  source = "../disk"
  key    = aws_kms_key.this.key_id {comment}
}}
"#
    )
}
