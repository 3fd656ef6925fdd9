//! Reads `codemods/policy-args/arguments.hcl`.

use crate::syntax::{Block, Expr, File, Item};
use std::path::Path;
use std::sync::LazyLock;

static FILE: LazyLock<File> = LazyLock::new(|| {
    File::new(Path::new("arguments.hcl"), codemod_file!("policy-args", "arguments.hcl").to_owned())
});

pub static TABLES: LazyLock<Vec<Table>> = LazyLock::new(|| {
    FILE.items()
        .unwrap_or_default()
        .into_iter()
        .filter_map(Item::as_block)
        .map(Table::read)
        .collect()
});

pub struct Table {
    pub resource_type: &'static str,
    pub default_type: &'static str,
    pub strips: bool,
    pub types: Vec<PolicyType>,
}

pub struct PolicyType {
    pub name: &'static str,
    pub defined_by: &'static str,
    others: Vec<&'static str>,
}

impl PolicyType {
    pub fn takes(&self, argument: &str) -> bool {
        self.defined_by == argument || self.others.contains(&argument)
    }
}

impl Table {
    fn read(policy: Block<'static>) -> Self {
        let text =
            |block: Block<'static>, name: &str| block.value(name).map_or("", Expr::bare_text);
        let policy_type = |block: Block<'static>| PolicyType {
            name: block.label(0),
            defined_by: text(block, "defined_by"),
            others: block
                .value("takes")
                .iter()
                .flat_map(|list| list.node.children())
                .filter_map(|it| it.as_string())
                .collect(),
        };
        Self {
            resource_type: policy.label(0),
            default_type: text(policy, "default_type"),
            strips: text(policy, "strips") != "false",
            types: policy.blocks().map(policy_type).collect(),
        }
    }

    pub fn find(&self, name: &str) -> Option<&PolicyType> {
        self.types.iter().find(|it| it.name == name)
    }

    /// Whether only some types take `argument`.
    pub fn restricts(&self, argument: &str) -> bool {
        self.types.iter().any(|it| it.takes(argument))
    }
}
