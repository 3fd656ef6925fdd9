//! Every built-in codemod, held to its before and after cases.

use assert_cmd::cargo::cargo_bin_cmd;

fn stdout_of(arguments: &[&str]) -> String {
    let output = cargo_bin_cmd!("tfsettle").args(arguments).output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{stdout}{}", String::from_utf8_lossy(&output.stderr));
    stdout
}

#[test]
fn every_codemod_passes_its_cases() {
    let results = stdout_of(&["test", "codemods"]);
    for line in stdout_of(&["list"]).lines() {
        let name = line.split_whitespace().next().unwrap();
        assert!(results.contains(&format!("ok   {name}:")), "{name} has no cases:\n{results}");
    }
}
