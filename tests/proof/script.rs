use super::{TAG, drifting_code};
use crate::support::{Run, Tree};

/// Keeps a list of addresses as its state. Like Terraform, it fails a step that is done already.
const TERRAFORM: &str = r#"case "$1 $2" in
  'state list') cat state ;;
  'state rm') grep -qxF "$3" state && : >state ;;
  import*) [ ! -e broken ] && ! grep -qsxF "$2" state && echo "$2" >>state ;;
esac"#;

fn sh(tree: &Tree, script: &str) -> i32 {
    let bin = Tree::stand_in("terraform", TERRAFORM);
    Run::of(tree.command("sh").args(["-c", script]).env("PATH", bin.first_on_path())).status
}

#[test]
fn it_stops_at_the_first_failure_and_goes_on_from_there() {
    let tree = Tree::repo(&[("b/broken", "")]);
    ["a", "b", "c"].iter().for_each(|it| tree.write(format!("{it}/main.tf"), drifting_code()));
    let states = || {
        ["a", "b", "c"]
            .map(|it| std::fs::read_to_string(tree.path(it).join("state")).unwrap_or_default())
    };
    let (script, imported) = (tree.run(&["--write"]).succeeds().stdout, format!("{TAG}\n"));
    assert_ne!(sh(&tree, &script), 0);
    assert_eq!(states(), [&imported, "", ""]);

    std::fs::remove_file(tree.path("b/broken")).unwrap();
    assert_eq!([sh(&tree, &script), sh(&tree, &script)], [0, 0]);
    assert_eq!(states(), [&*imported; 3]);

    let script = tree.run(&["rollback", "--write", "--imports=commands"]).succeeds().stdout;
    assert_eq!([sh(&tree, &script), sh(&tree, &script)], [0, 0]);
    assert_eq!(states(), [""; 3]);
}

#[test]
fn a_removal_is_not_skipped_where_the_state_cannot_be_read() {
    let script = super::migrated(&[]).run(&["rollback", "--write", "--imports=commands"]).stdout;
    assert_ne!(sh(&Tree::new(), &script), 0);
}

#[test]
fn an_address_that_only_ends_or_starts_alike_is_not_taken_as_done() {
    let others = format!("module.m.{TAG}\n{TAG}_2\n");
    let tree = super::drifting().with("state", &others);
    assert_eq!(sh(&tree, &tree.run(&["--write"]).stdout), 0);
    assert_eq!(tree.read("state"), format!("{others}{TAG}\n"));
}
