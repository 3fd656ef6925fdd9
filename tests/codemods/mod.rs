//! The built-in codemods against their cases, and rule files.

mod cases;
mod rules;
