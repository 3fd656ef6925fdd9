use super::samples::{PROVIDER, call, group};
use crate::support::Tree;

const FLAGS: [&str; 4] = ["--all", "--write", "--imports", "blocks"];

fn tree() -> Tree {
    Tree::repo(&[
        ("new/main.tf", PROVIDER),
        (
            "new/main.tf",
            &call("web", "../web", "for_each = toset([\"a\\\"$${b}\"])\nname = each.key"),
        ),
        ("old/main.tf", "terraform {\n  required_version = \"~> 1.4.0\"\n}\n"),
        ("old/main.tf", &call("web", "../web", "name = \"old\"")),
        ("web/main.tf", "variable \"name\" {}\n"),
        ("web/main.tf", &group("name = var.name")),
    ])
}

#[test]
fn blocks_go_into_each_root_that_can_take_them() {
    let tree = tree();
    let run = tree.run(&FLAGS);
    let block = "import {\n  to = module.web[\"a\\\"$${b}\"].aws_autoscaling_group_tag.web_team\n  id = \"a\\\"$${b},Team\"\n}\n";
    let written = tree.read("new/tfsettle_imports.tf");
    assert!(written.ends_with(block), "{written}");
    assert!(
        !tree.path("web/tfsettle_imports.tf").exists()
            && !tree.path("old/tfsettle_imports.tf").exists()
    );
    assert!(run.status == 2 && run.mentions("import blocks need Terraform 1.5"), "{}", run.stderr);
    assert_eq!(run.ids(), ["old,Team"]);

    assert_eq!(tree.run(&["imports", "new", "--imports", "blocks", "--write"]).status, 0);
    assert_eq!(tree.read("new/tfsettle_imports.tf"), written);
}

#[test]
fn a_root_outside_the_paths_gets_commands() {
    let tree = tree();
    let run = tree.run(&[&FLAGS[..], &["web"]].concat());
    assert!(!tree.path("new/tfsettle_imports.tf").exists());
    assert!(run.mentions("it is outside the given paths"), "{}", run.stderr);
    assert_eq!(run.commands().len(), 2);
}
