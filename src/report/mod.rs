//! What a run found and did, and the printers for it.

mod edits;
mod fixes;
pub mod github;
pub mod json;
mod lines;
pub mod markdown;
mod model;
pub mod patch;
mod rollout;
pub mod sarif;
pub mod terminal;
pub mod wording;

pub use model::{
    Change, Finding, Import, ImportKind, LineRange, Location, Message, Related, Remedy, Report,
    Root, Status,
};
