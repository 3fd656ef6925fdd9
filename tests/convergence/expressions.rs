//! Holds `terraform console` to the table that tfsettle's evaluator is held to.

use std::fs;

use serde_json::Value;

use crate::harness::{Toolchain, Workspace, project_path};

#[test]
#[ignore = "needs scripts/converge"]
fn terraform_console_agrees_with_the_table() {
    let table = fs::read_to_string(project_path("tests/data/expressions.txt")).unwrap();
    let rows: Vec<_> = table
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.starts_with('#'))
        .map(|line| line.rsplit_once(" ==> ").expect(line))
        .collect();
    assert!(!rows.is_empty());

    // Piped input prints only its last answer, so ask once. Encoding spares us HCL's string escapes.
    let expressions: Vec<_> =
        rows.iter().map(|(expression, _)| format!("({expression})")).collect();
    let workspace = Workspace::empty(Toolchain::PROVIDER_6);
    workspace.write("question", format!("urlencode(jsonencode([{}]))\n", expressions.join(", ")));
    workspace.sh("terraform console -no-color <question >answer");
    let answer = workspace.read("answer");
    let (json, _) =
        form_urlencoded::parse(answer.trim().trim_matches('"').as_bytes()).next().unwrap();
    let answers: Vec<Value> = serde_json::from_str(&json).unwrap();

    assert_eq!(answers.len(), rows.len());
    let disagreements: Vec<_> = rows
        .iter()
        .zip(answers)
        .filter(|((_, expected), answer)| {
            serde_json::from_str::<Value>(expected).unwrap() != *answer
        })
        .map(|((expression, expected), answer)| format!("{expression} is {answer}, not {expected}"))
        .collect();
    assert!(disagreements.is_empty(), "{disagreements:#?}");
}
