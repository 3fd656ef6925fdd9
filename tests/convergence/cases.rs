//! Terraform accepts the expected output of every case under codemods/.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use hcl_edit::structure::Block;
use walkdir::WalkDir;

use crate::harness::{Toolchain, Workspace, project_path};

/// The top-level blocks of each file with one of these `endings` under an `after` folder, beside the file's folder.
fn after_blocks(codemods: &Path, endings: &[&str]) -> Vec<(PathBuf, Block)> {
    let mut blocks = Vec::new();
    for entry in WalkDir::new(codemods).sort_by_file_name() {
        let file = entry.unwrap().into_path();
        if file.extension().is_some_and(|end| endings.iter().any(|it| end == *it))
            && file.iter().any(|part| part == "after")
        {
            let text = fs::read_to_string(&file).unwrap();
            let body = hcl_edit::parser::parse_body(&text)
                .unwrap_or_else(|error| panic!("{}: {error}", file.display()));
            let folder = file.parent().unwrap();
            blocks.extend(body.into_blocks().map(|block| (folder.to_owned(), block)));
        }
    }
    blocks
}

fn called_folder(caller: &Path, block: &Block) -> Option<PathBuf> {
    let source = block.body.get_attribute("source")?.value.as_str()?;
    caller.join(source).canonicalize().ok()
}

/// One root that calls every case, because each `validate` takes seconds to start the provider.
fn root_calling(blocks: &[(PathBuf, Block)], base: &Path) -> String {
    let called: BTreeSet<_> =
        blocks.iter().filter_map(|(folder, block)| called_folder(folder, block)).collect();
    let folders: BTreeSet<_> = blocks.iter().map(|(folder, _)| folder).collect();
    let mut root = String::from("variable \"unknown\" {}\n");
    for (index, folder) in folders.into_iter().filter(|f| !called.contains(*f)).enumerate() {
        let source = folder.strip_prefix(base).unwrap().display();
        writeln!(root, "module \"case_{index}\" {{\n  source = \"./{source}\"").unwrap();
        for (_, block) in blocks.iter().filter(|(owner, _)| owner == folder) {
            if block.has_ident("variable") && !block.body.has_attribute("default") {
                writeln!(root, "  {} = var.unknown", block.labels[0].as_str()).unwrap();
            }
        }
        root.push_str("}\n");
    }
    root
}

#[test]
#[ignore = "needs scripts/converge"]
fn every_after_case_is_valid() {
    assert_valid(Toolchain::PROVIDER_6, &["tf"]);
}

#[test]
#[ignore = "needs scripts/converge"]
fn every_after_case_is_valid_for_opentofu() {
    assert_valid(Toolchain::OPENTOFU_PROVIDER_6, &["tf", "tofu"]);
}

fn assert_valid(toolchain: Toolchain, endings: &[&str]) {
    let workspace = Workspace::empty(toolchain);
    workspace.copy_code(&project_path("codemods"), "codemods");
    let base = workspace.path("").canonicalize().unwrap();
    let blocks = after_blocks(&base, endings);
    assert!(!blocks.is_empty(), "found no case");
    workspace.write("main.tf", root_calling(&blocks, &base));

    let root = workspace.root("");
    root.install_modules();
    root.terraform(&["validate", "-no-color"]).succeeded();
}

#[test]
#[ignore = "needs scripts/converge"]
fn every_after_case_is_formatted() {
    let workspace = Workspace::empty(Toolchain::PROVIDER_6);
    workspace.copy_code(&project_path("codemods"), "codemods");
    let base = workspace.path("");
    let folders: BTreeSet<_> =
        after_blocks(&base, &["tf"]).into_iter().map(|(folder, _)| folder).collect();
    assert!(!folders.is_empty(), "found no case");

    let mut arguments = vec!["fmt", "-check", "-diff", "-no-color"];
    arguments.extend(folders.iter().map(|f| f.strip_prefix(&base).unwrap().to_str().unwrap()));
    workspace.root("").terraform(&arguments).succeeded();
}
