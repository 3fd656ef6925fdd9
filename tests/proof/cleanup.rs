use super::{GROUP, TAG, migrated};
use crate::support::Tree;
use crate::why::plan::Plan;
use serde_json::json;

const IMPORTS: &str = "tfsettle_imports.tf";

fn state(addresses: &[&str]) -> String {
    let resource = |address: &&str| {
        let (kind, name) = address.split_once('.').unwrap();
        json!({"mode": "managed", "type": kind, "name": name, "instances": [{"attributes": {"id": "web"}}]})
    };
    json!({"version": 4, "resources": Vec::from_iter(addresses.iter().map(resource))}).to_string()
}

fn with_blocks() -> Tree {
    migrated(&["--imports=blocks"])
}

#[test]
fn an_import_block_goes_once_the_state_has_its_resource() {
    let tree = with_blocks();
    let clean_up = || tree.run(&["cleanup", "--write"]).succeeds();
    clean_up().says("no state or plan of . shows that it has been applied");
    tree.write("terraform.tfstate", state(&[GROUP]));
    clean_up().says("has not applied it yet");
    tree.write("terraform.tfstate", state(&[GROUP, TAG]));
    tree.run(&["cleanup"]).succeeds().says("1 block spent, 0 still needed. --write would change");
    assert!(tree.path(IMPORTS).exists());
    clean_up();
    assert!(!tree.path(IMPORTS).exists());
}

#[test]
fn a_plan_that_is_about_to_import_does_not_count() {
    let (tree, flags) = (with_blocks(), ["cleanup", "--write", "--plan=plan.json"]);
    let plan = Plan::new().steady(GROUP, json!({})).steady(TAG, json!({}));
    tree.write(
        "plan.json",
        plan.clone().marking("importing", json!({"id": "web,Team"})).0.to_string(),
    );
    tree.run(&flags).succeeds().says("0 blocks spent, 1 still needed");
    tree.write("plan.json", plan.0.to_string());
    tree.run(&flags).succeeds();
    assert!(!tree.path(IMPORTS).exists());
}

#[test]
fn a_block_for_two_workspaces_waits_for_both() {
    let tree = migrated(&["--imports=blocks", "--workspace=blue", "--workspace=green"]);
    tree.write("done.json", state(&[GROUP, TAG]));
    let flags = ["cleanup", "--write", "--state=.@blue=done.json", "--state=.@green=done.json"];
    tree.run(&flags[..3]).succeeds().says("no state or plan of .@green");
    tree.run(&flags).succeeds();
    assert!(!tree.path(IMPORTS).exists());
}

#[test]
fn a_removed_block_needs_a_state_of_this_code_without_its_resource() {
    let tree = with_blocks();
    tree.run(&["rollback", "--write"]).succeeds();
    for (held, stays) in
        [(&[GROUP, TAG][..], true), (&["x_other.root"], true), (&[], true), (&[GROUP], false)]
    {
        tree.write("terraform.tfstate", state(held));
        tree.run(&["cleanup", "--write"]).succeeds();
        assert_eq!(tree.path("tfsettle_removed.tf").exists(), stays, "{held:?}");
    }
}

#[test]
fn a_block_in_a_file_of_the_users_is_not_touched() {
    let own = format!("import {{\n  to = {GROUP}\n  id = \"web\"\n}}\n");
    let tree =
        with_blocks().with("imports.tf", &own).with("terraform.tfstate", state(&[GROUP, TAG]));
    tree.run(&["cleanup", "--write"]).succeeds();
    assert_eq!(tree.read("imports.tf"), own);
}

#[test]
fn the_workspaces_of_a_write_are_known_to_its_rollback_and_cleanup() {
    let flags = ["--workspace=default", "--workspace=staging"];
    let script = migrated(&flags).run(&["rollback", "--imports=commands"]).succeeds().stdout;
    assert!(script.contains("TF_WORKSPACE=staging terraform state rm"), "{script}");

    let tree = migrated(&flags).with("default.json", state(&[GROUP]));
    tree.run(&["rollback", "--write"]).succeeds();
    let run = tree.run(&["cleanup", "--write", "--state=.@default=default.json"]).succeeds();
    run.says("no state or plan of .@staging");
    assert!(tree.path("tfsettle_removed.tf").exists());
}
