//! What a run found and did, and the printers for it.

mod model;
pub mod patch;
pub mod text;

pub use model::{
    Change, Finding, Import, ImportKind, LineRange, Location, Message, Related, Remedy, Report,
    Root, Status,
};
