//! Whole trees: call graphs, variables, state, plans, and the commands that come out.

mod graph;
mod import_blocks;
mod samples;
mod shell;
mod state;
mod variables;
