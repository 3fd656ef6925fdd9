//! The built-in codemods. Each turns a module and its call sites into findings, and does no I/O.

use crate::kit::Catalogue;

/// A codemod in Rust, with its README. The module has `TRIGGERS` and `check`.
macro_rules! codemod {
    ($name:literal, $module:ident) => {
        crate::kit::Codemod::new($name, codemod_file!($name, "README.md"), $module::check)
            .with_triggers($module::TRIGGERS)
    };
}

macro_rules! rule {
    ($name:literal) => {
        crate::rules::built_in(
            $name,
            codemod_file!($name, "rule.hcl"),
            codemod_file!($name, "README.md"),
        )
    };
}

macro_rules! codemod_file {
    ($name:literal, $file:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/codemods/", $name, "/", $file))
    };
}

mod aws;
mod generic;

pub fn built_in() -> Catalogue {
    Catalogue::new(aws::codemods()).with_plan_rules(generic::rules())
}
