//! Every built-in codemod, held to its before and after cases.

use crate::support::{Tree, project_path};

fn stdout_of(arguments: &[&str]) -> String {
    Tree::new().run(arguments).succeeds().stdout
}

#[test]
fn every_codemod_passes_its_cases() {
    let results = stdout_of(&["test", project_path("codemods").to_str().unwrap()]);
    for line in stdout_of(&["list"]).lines() {
        let name = line.split_whitespace().next().unwrap();
        assert!(results.contains(&format!("ok   {name}:")), "{name} has no cases:\n{results}");
    }
}
