//! What a run found and did, and the printers for it.

mod edits;
pub mod json;
mod model;
pub mod patch;
mod rollout;
pub mod text;

pub use model::{
    Change, Finding, Import, ImportKind, LineRange, Location, Message, Related, Remedy, Report,
    Root, Status,
};
