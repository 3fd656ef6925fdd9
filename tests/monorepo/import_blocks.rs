use crate::tree::{PROVIDER, Tree, call, group};

const FLAGS: [&str; 4] = ["--all", "--write", "--imports", "blocks"];

fn tree() -> Tree {
    Tree::new(&[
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
        !tree.path().join("web/tfsettle_imports.tf").exists()
            && !tree.path().join("old/tfsettle_imports.tf").exists()
    );
    assert!(run.status == 2 && run.says("import blocks need Terraform 1.5"), "{}", run.stderr);
    assert_eq!(run.ids(), ["old,Team"]);

    assert_eq!(tree.run(&["imports", "new", "--imports", "blocks", "--write"]).status, 0);
    assert_eq!(tree.read("new/tfsettle_imports.tf"), written);
}

#[test]
fn a_root_outside_the_paths_gets_commands() {
    let tree = tree();
    let run = tree.run(&[&FLAGS[..], &["web"]].concat());
    assert!(!tree.path().join("new/tfsettle_imports.tf").exists());
    assert!(run.says("it is outside the given paths"), "{}", run.stderr);
    assert_eq!(run.commands().len(), 2);
}
