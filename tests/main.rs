//! Every test that needs no Terraform, in one binary: `cargo test --test suite FILTER`.

mod cli;
mod codemods;
mod files;
mod layers;
mod monorepo;
mod support;
mod why;
