//! Terraform's meaning on top of the syntax: modules, their call sites, references and values.

mod access;
mod collection;
mod convert;
mod declaration;
mod eval;
mod functions;
mod instances;
mod module;
pub mod providers;
mod referrers;
mod root;
mod scope;
mod session;
pub mod source;
pub mod state;
pub mod terragrunt;
#[cfg(test)]
mod tests;
mod value;
pub mod var_files;
pub mod versions;
mod workspace;

pub use declaration::{Declaration, Dynamic, Nested, Repetition};
pub use eval::Env;
pub use instances::Instance;
pub use module::Module;
pub use referrers::Referrer;
pub use root::{Root, VariableFlag};
pub use scope::Scope;
pub use session::{Arenas, Problem, Session};
pub use value::{Origin, Value};
pub use workspace::{CallGraph, Inputs, Workspace};
