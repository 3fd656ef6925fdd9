//! Whole trees: call graphs, variables, state, plans, and the commands that come out.

mod computed_sources;
mod empty_calls;
mod environments;
mod graph;
mod import_blocks;
mod owners;
mod reading;
mod remote_modules;
mod rivals;
pub mod samples;
mod secrets;
mod shell;
mod state;
mod steps;
mod tag_environment;
mod terragrunt;
mod variables;
mod workspaces;
