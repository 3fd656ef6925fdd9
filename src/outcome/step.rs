//! One change to the state of one root.

use crate::terraform::RootId;
use std::path::PathBuf;

/// In the order in which they have to run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Action {
    Move,
    Forget,
    Import,
    /// An optional `state rm` and `import`.
    Reimport,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, clap::ValueEnum)]
pub enum Tool {
    Terraform,
    Tofu,
    Terragrunt,
}

impl Tool {
    pub fn program(self) -> &'static str {
        match self {
            Self::Terraform => "terraform",
            Self::Tofu => "tofu",
            Self::Terragrunt => "terragrunt",
        }
    }
}

#[derive(Clone)]
pub struct Step {
    /// Relative to the current directory.
    pub root: String,
    pub root_dir: PathBuf,
    pub workspace: Option<String>,
    /// For a unit of a Terragrunt stack: where the stack is generated, and the way from there.
    pub stack: Option<(String, String)>,
    /// False if nothing shows that Terraform is run in `root`.
    pub is_root_certain: bool,
    pub tool: Tool,
    /// `-var` and `-var-file` arguments.
    pub arguments: Vec<String>,
    /// Sensitive variables that were given but are not passed on.
    pub withheld: Vec<String>,
    pub action: Action,
    pub address: String,
    /// The ID to import, or the address to move to.
    pub operand: String,
    /// What is unknown, and the flag that supplies it. If set, the two above may have placeholders.
    pub missing: Option<String>,
    /// For a block that does the same, if all of it is known: an import's ID as code, or else the arguments.
    pub block: Option<String>,
    /// Why the root cannot take that block.
    pub no_blocks: Option<String>,
    /// The workspace that an import block is kept to, unless the root cannot tell them apart.
    pub guard: Option<String>,
    /// The block is among the run's changes, so there is no command to run.
    pub is_block: bool,
}

impl Step {
    pub fn root_id(&self) -> RootId {
        RootId { dir: self.root_dir.clone(), workspace: self.workspace.clone() }
    }
}
