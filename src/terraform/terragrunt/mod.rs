//! Reads Terragrunt's files, as far as their text goes, into one plain `Unit` for each root.
//!
//! Nothing is run here. What only Terragrunt can tell stays unknown, until the output of
//! `terragrunt render` takes the place of the text.

mod arguments;
mod config;
mod functions;
mod generate;
mod input;
mod merged;
mod place;
mod stack;
mod template;
mod unit;
mod variables;

pub(super) use config::Reader;
pub(super) use functions::{function, reference};
pub(super) use input::Input;
pub use place::Place;
pub use stack::Stack;
pub use unit::{Unit, UnitSource};
pub(super) use variables::Setter;

/// Terragrunt takes the first of these that a folder has.
pub const UNIT_FILES: [&str; 2] = ["terragrunt.hcl.json", "terragrunt.hcl"];
pub const STACK_FILE: &str = "terragrunt.stack.hcl";
pub const STACK_FOLDER: &str = ".terragrunt-stack";
pub const CACHE_FOLDER: &str = ".terragrunt-cache";

/// Whether a file of this name makes its folder a unit or a stack.
pub fn is_entry_point(name: &str) -> bool {
    UNIT_FILES.contains(&name) || name == STACK_FILE
}

/// A part of a unit or stack that its text does not settle.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Unread {
    #[error("{file} does not parse at line {line}: {message}")]
    Damaged { file: String, line: usize, message: String },
    #[error("the file that it includes depends on {0}")]
    Include(String),
    #[error("it includes {0}, which does not exist")]
    MissingInclude(String),
    #[error("its source depends on {0}")]
    Source(String),
    #[error("the path of a file that it generates depends on {0}")]
    GeneratedPath(String),
    #[error("the {name} that it generates {why}")]
    Generated { name: String, why: String },
    #[error("its autoinclude sets {0}, and Terragrunt before 1.1 ignores that")]
    Autoinclude(String),
    #[error("it chooses its workspace by {0}")]
    Workspace(String),
    #[error("its {kind} \"{name}\" {why}")]
    Member { kind: String, name: String, why: String },
    #[error("it has a `{0}` block, which tfsettle does not read in a stack")]
    StackBlock(String),
}

impl Unread {
    /// Whether `terragrunt render` would settle it.
    pub fn may_be_asked(&self) -> bool {
        matches!(
            self,
            Self::Include(_)
                | Self::Source(_)
                | Self::GeneratedPath(_)
                | Self::Generated { .. }
                | Self::Autoinclude(_)
        )
    }
}
