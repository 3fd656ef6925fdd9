//! Pieces of roots and modules.

pub const PROVIDER: &str = "provider \"aws\" {\n  region = \"us-east-1\"\n}\n";

/// A group with these arguments, and one inline tag.
pub fn group(arguments: &str) -> String {
    format!(
        "resource \"aws_autoscaling_group\" \"web\" {{\n{arguments}\n  tag {{\n    key = \"Team\"\n    \
         value = \"shop\"\n    propagate_at_launch = true\n  }}\n}}\n"
    )
}

pub fn call(name: &str, source: &str, arguments: &str) -> String {
    format!("module \"{name}\" {{\n  source = \"{source}\"\n{arguments}\n}}\n")
}
