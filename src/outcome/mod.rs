//! The result of a run, as plain data. Every position refers to the files as they were read.

mod finding;
mod location;
mod paths;
mod report;
mod step;

pub use finding::{Finding, Related, Remedy, Root, Status, folder};
pub use location::{LineRange, Location, Message};
pub use paths::Paths;
pub use report::{Affected, Change, CodemodSummary, Report};
pub use step::{Action, Step, Tool};
