//! Every format accounts for every change.

use super::plan::real;
use crate::support::{Tree, project_path};
use serde_json::Value;

fn report(tree: &Tree, format: &str) -> crate::support::Run {
    tree.run(&["why", "--after-apply", super::plan::RULES_ONLY, "--format", format, "plan.json"])
        .succeeds()
}

#[test]
fn each_format_names_each_change() {
    let tree = real("aws", "plan.json");
    let plan: Value = serde_json::from_str(&tree.read("plan.json")).unwrap();
    let changes = plan["resource_changes"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["change"]["actions"][0] != "no-op");
    let names: Vec<String> =
        changes.map(|it| format!("{}.{}", it["type"], it["name"]).replace('"', "")).collect();
    assert_eq!(names.len(), 16);
    for format in ["text", "diff", "json", "sarif", "github", "markdown"] {
        let run = report(&tree, format);
        let printed = if matches!(format, "text" | "diff") { &run.stderr } else { &run.stdout };
        for name in names.iter().map(String::as_str).chain(["output.options"]) {
            assert!(printed.contains(name), "{format}: {name}");
        }
        assert!(!(run.stdout.clone() + &run.stderr).to_lowercase().contains("sample-signing-key"));
    }
}

#[test]
fn the_text_reads_as_it_should() {
    insta::assert_snapshot!(report(&real("aws", "plan.json"), "text").stderr);
}

#[test]
fn the_patch_is_what_write_does() {
    let (patched, written) = (real("aws", "plan.json"), real("aws", "plan.json"));
    patched.git_apply(report(&patched, "diff").stdout);
    written.run(&[&super::plan::WRITE[..], &[super::plan::RULES_ONLY]].concat()).succeeds();
    for file in ["main.tf", "rest.tf", "terraform.tfvars", "modules/worker/main.tf"] {
        assert_eq!(patched.read(file), written.read(file));
    }
}

#[test]
fn json_folds_a_change_under_its_source_and_the_manual_names_its_keys() {
    let json = report(&real("aws", "plan.json"), "json").json();
    let changes = json["plans"][0]["changes"].as_array().unwrap();
    let output = changes.iter().find(|it| it["address"] == "output.options").unwrap();
    assert_eq!([&output["verdict"], &output["source"]], ["follows", "aws_vpc_dhcp_options.this"]);
    assert_eq!(output["fixed"], true);

    let page = std::fs::read_to_string(project_path("docs/why.md")).unwrap();
    let pretty = serde_json::to_string_pretty(&json["plans"]).unwrap();
    for key in regex::Regex::new(r#"(?m)^ *"(\w+)":"#).unwrap().captures_iter(&pretty) {
        let is_of_location =
            ["path", "line", "column", "end_line", "end_column"].contains(&&key[1]);
        assert!(is_of_location || page.contains(&format!("`{}`", &key[1])), "{}", &key[1]);
    }
}

#[test]
fn sarif_has_the_fixes() {
    let sarif = report(&real("google", "plan.json"), "sarif").json();
    let results = sarif["runs"][0]["results"].as_array().unwrap();
    let moved = results.iter().find(|it| it["ruleId"] == "move").unwrap();
    assert!(moved["fixes"].to_string().contains("next_hop_ilb"));
    assert_eq!(
        sarif["runs"][0]["tool"]["driver"]["rules"][moved["ruleIndex"].as_u64().unwrap() as usize]
            ["id"],
        "move"
    );
}
