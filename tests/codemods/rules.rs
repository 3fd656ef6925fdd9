//! Codemods as data: the manual's example, each action, and mistakes in rule files.

use crate::support::{Run, Tree, project_path};
use std::fs;

fn with_rule(rule_file: &str) -> Tree {
    Tree::new().with("rules/own/rule.hcl", rule_file)
}

fn run(project: &Tree, arguments: &str) -> Run {
    project.run(&arguments.split(' ').collect::<Vec<_>>())
}

/// A rule file whose `body` starts on line 5.
fn rule(body: &str) -> String {
    format!("version = 1\nrule {{\nresource = \"acme_box\"\ncause = \"it drifts\"\n{body}\n}}\n")
}

const REMOVES_SIZE: &str = "when { argument = \"size\" }\nremove { argument = \"size\" }";

#[test]
fn the_example_in_the_manual_works_as_written() {
    let project = Tree::new();
    let pieces: Vec<&str> = include_str!("../../docs/writing-codemods.md").split("```").collect();
    let mut commands = 0;
    for pair in pieces.chunks_exact(2) {
        let (language, code) = pair[1].split_once('\n').unwrap();
        if language == "hcl" {
            let caption = pair[0].trim_end().lines().last().unwrap();
            project.write(caption.trim_matches(['`', ':']), code);
            continue;
        }
        for step in code.split("$ tfsettle ").skip(1) {
            let (arguments, shown) = step.split_once('\n').unwrap();
            let Run { status, stdout, stderr } = run(&project, arguments);
            assert!(status == 0 && stdout.contains(shown), "{arguments}:\n{stdout}{stderr}");
            commands += 1;
        }
    }
    assert_eq!(commands, 2);
}

#[test]
fn every_condition_and_action_passes_its_cases() {
    let stdout =
        Tree::copy_of("tests/data/rules", "rules").run(&["test", "rules"]).succeeds().stdout;
    assert_eq!(
        stdout.lines().count(),
        fs::read_dir(project_path("tests/data/rules")).unwrap().count()
    );
}

#[test]
fn a_mistake_in_a_rule_is_reported_with_its_line() {
    let when = "when { argument = \"size\" }";
    for (body, expected) in [
        ("wen {}", "5: `rule` has no `wen`; did you mean `when`?"),
        ("when = 1", "5: `when` is a block"),
        ("caveat {}", "5: write `caveat = ...`"),
        ("caveat = var.text", "5: expected literal text"),
        ("when \"label\" {}", "5: `when` takes no label"),
        ("when {}", "5: `when` needs `argument` or `referred_by`"),
        ("remove { argument = \"a.b\" }", "5: expected a name without dots"),
        ("when { argument = \"a = 1\" }", "5: `a = 1` is not a Terraform name"),
        ("when { referred_by = \"acme_lid\" }", "5: expected \"TYPE.ARGUMENT\""),
        ("when {\nargument = \"a\"\nequals = []\n}", "7: `equals` is empty"),
        ("when {\nargument = \"a\"\nequals = var.a\n}", "7: expected a string, a number"),
        ("when {\nargument = \"a\"\nfewer_than = 1.5\n}", "7: expected a whole number"),
        ("when {\nargument = \"a\"\nrefers_to = \"data.b\"\n}", "7: leave out `data.`"),
        ("remove { argument = \"size\" }", "2: `rule` needs a `when` block with an `argument`"),
        (when, "2: `rule` needs an action"),
        ("rename { argument = \"size\" }", "5: `rename` needs `to`"),
        ("remove { argument = \"count\" }", "5: `count` belongs to Terraform itself"),
        ("rename {\nargument = \"a\"\nto = \"a\"\n}", "5: `a` is changed twice"),
        ("ignore {\nargument = \"a\"\ncomment = \"b\\nc = 1\"\n}", "7: this text must be one line"),
        ("caveat = \"open", "5: "),
    ] {
        run(&with_rule(&rule(body)), "test rules").fails().says(&format!("rule.hcl:{expected}"));
    }
}

#[test]
fn the_version_is_checked_before_anything_else() {
    for (text, expected) in [
        ("rule {}\n", "rule.hcl:1: a rule file starts with `version = 1`"),
        ("new = 1\nversion = 2\n", "rule.hcl:2: this tfsettle reads version 1 of the rule format"),
        ("version = 1\n", "rule.hcl:1: a rule file needs a `rule` block"),
    ] {
        run(&with_rule(text), "--codemods rules").fails().says(expected);
    }
}

#[test]
fn a_folder_that_cannot_be_loaded_is_an_error() {
    for (path, expected) in [
        ("rules/asg-tags/rule.hcl", "there is already a codemod named `asg-tags`"),
        ("rules/aurora-zones/rule.hcl", "there is already a codemod named `aurora-zones`"),
        ("rules/My,Rule/rule.hcl", "the folder names the codemod"),
        ("rules/own/rules.hcl", "cannot read rules/own/rule.hcl"),
        ("rules/own.hcl", "there is no codemod folder in rules"),
        ("rules", "rules is not a folder of codemods"),
    ] {
        let project = Tree::new();
        project.write(path, rule(REMOVES_SIZE));
        run(&project, "test rules").fails().says(expected);
    }
}

#[test]
fn a_folder_may_be_loaded_twice_or_by_its_own_name() {
    let project = with_rule(&rule(REMOVES_SIZE));
    project.write("live/main.tf", "resource \"acme_box\" \"a\" {\n  size = 1\n}\n");
    let output = run(&project, "--codemods rules --codemods rules/own live");
    assert_eq!(output.stdout.matches("-  size = 1\n").count(), 1, "{}", output.stderr);
}

#[test]
fn a_rule_that_only_ignores_is_opt_in_unless_it_says_otherwise() {
    let body = "when { argument = \"size\" }\nignore {\nargument = \"size\"\ncomment = \"Why.\"\n}";
    for (setting, status) in [("", 0), ("opt_in = false\n", 1)] {
        let project = with_rule(&(rule(body) + setting));
        project.write("live/main.tf", "resource \"acme_box\" \"a\" {\n  size = 1\n}\n");
        let output = run(&project, "--check --codemods rules live");
        assert_eq!(output.status, status, "{}", output.stderr);
        assert!(output.stderr.contains("own"), "{}", output.stderr);
    }
}

#[test]
fn a_failing_case_says_what_is_wrong() {
    let before = "resource \"acme_box\" \"a\" {\n  size = 1\n}\n";
    for (path, text, expected) in [
        ("one/after/main.tf", before, "one: the result differs from what is expected"),
        ("one/case.hcl", "\nall = \"yes\"\n", "case.hcl:2: expected true or false"),
        ("one/case.hcl", "with = \"asg-tags\"\n", "case.hcl:1: expected a list of strings"),
        ("one/case.hcl", "finding = []\n", "case.hcl:1: a case file has no `finding`"),
        ("two/main.tf", before, "two has no `before` folder"),
    ] {
        let project = with_rule(&rule(REMOVES_SIZE));
        project.write("rules/own/cases/one/before/main.tf", before);
        project.write(format!("rules/own/cases/{path}"), text);
        let Run { status, stdout, .. } = run(&project, "test rules");
        assert!(status == 1 && stdout.starts_with("FAIL own"), "{stdout}");
        assert!(stdout.contains(expected), "{stdout}");
    }
}
