//! A scratch tree, and programs that run in it without the environment of whoever runs the tests.

mod programs;
mod run;
mod tree;

pub use programs::{BINARY, CORE, RECORD};
pub use run::Run;
pub use tree::{Tree, project_path};
