//! Turns what fixes do to the state into commands and blocks for each root. An ID is never guessed.

pub mod blocks;
mod from_code;
pub mod guard;
mod import_id;
pub mod plan;
mod roots;
mod shell;
mod steps;

pub use shell::{command, commands, script};

use crate::kit::ResourceType;
use crate::outcome::{Paths, Tool};

#[derive(Clone, Copy, PartialEq, Eq, Debug, clap::ValueEnum)]
pub enum ImportStyle {
    /// Print `terraform import` commands
    Commands,
    /// Write `import` blocks into each root (Terraform 1.5 or later)
    Blocks,
    /// Blocks, and commands with no complaint where a root cannot take those
    #[value(skip)]
    BlocksWherePossible,
}

pub struct Migrator<'m> {
    pub paths: &'m Paths,
    /// `None` leaves the choice to each root's files.
    pub tool: Option<Tool>,
    pub types: Vec<&'static ResourceType>,
}

impl Migrator<'_> {
    fn type_named(&self, name: &str) -> Option<&'static ResourceType> {
        self.types.iter().copied().find(|it| it.name == name)
    }

    /// The types whose resources a fix may create.
    pub fn importable(&self) -> impl Iterator<Item = &'static ResourceType> {
        self.types.iter().copied().filter(|it| !it.import_id.is_empty() && !it.is_only_restored)
    }

    pub fn can_import(&self, type_name: &str) -> bool {
        self.type_named(type_name).is_some_and(|it| !it.import_id.is_empty())
    }
}
