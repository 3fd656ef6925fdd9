//! The codemods. Each turns a module and its call sites into findings, and does no I/O.

mod asg_ecs_managed_tag;
mod asg_legacy_tags;
mod asg_tags;
mod autoscaled_capacity;
mod context;
mod ebs_device_tags;
mod finding;
pub mod groups;
mod inline_volumes;
mod instance_refresh;
mod kms_key_arn;
mod loops;
mod policy_args;
pub mod readers;
pub mod suppression;
pub mod survey;
mod volume_tags;

pub use context::{Context, Options};
pub use finding::{Finding, Fix, Site, in_words};

type Check = dyn for<'a> Fn(&Context<'a>) -> Vec<Finding<'a>> + Send + Sync;

pub struct Codemod {
    pub name: String,
    /// What `explain` prints: a `# name` heading, a one-line summary, then the details.
    pub documentation: String,
    pub is_opt_in: bool,
    /// The codemod can only fire in a module where one file holds every word of one of these
    /// lists. Put the rarest word first.
    pub triggers: Vec<Vec<String>>,
    /// The rule file, if that is what the codemod is made from.
    pub rule_text: Option<String>,
    pub check: Box<Check>,
}

impl Codemod {
    pub fn summary(&self) -> &str {
        self.documentation
            .lines()
            .find(|line| !line.is_empty() && !line.starts_with('#'))
            .unwrap_or_default()
    }

    fn opt_in(self) -> Self {
        Self { is_opt_in: true, ..self }
    }
}

macro_rules! codemod {
    ($name:literal, $module:ident) => {
        Codemod {
            name: $name.to_owned(),
            documentation: include_str!(concat!("../../codemods/", $name, "/README.md")).to_owned(),
            is_opt_in: false,
            triggers: $module::TRIGGERS
                .iter()
                .map(|words| words.iter().map(ToString::to_string).collect())
                .collect(),
            rule_text: None,
            check: Box::new($module::check),
        }
    };
}

macro_rules! rule {
    ($name:literal) => {
        crate::rules::built_in(
            $name,
            include_str!(concat!("../../codemods/", $name, "/rule.hcl")),
            include_str!(concat!("../../codemods/", $name, "/README.md")),
        )
    };
}

/// Where two codemods change one resource, the earlier one goes first.
pub fn built_in() -> Vec<Codemod> {
    vec![
        codemod!("volume-tags", volume_tags),
        codemod!("ebs-device-tags", ebs_device_tags),
        codemod!("instance-refresh", instance_refresh).opt_in(),
        codemod!("asg-legacy-tags", asg_legacy_tags),
        codemod!("asg-ecs-managed-tag", asg_ecs_managed_tag),
        codemod!("asg-tags", asg_tags),
        codemod!("policy-args", policy_args),
        codemod!("kms-key-arn", kms_key_arn),
        rule!("instance-security-groups"),
        rule!("route-nat-gateway"),
        rule!("instance-attached-volumes"),
        rule!("instance-elastic-ip"),
        rule!("aurora-zones"),
        codemod!("autoscaled-capacity", autoscaled_capacity).opt_in(),
    ]
}
