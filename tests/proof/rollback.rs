use super::{TAG, drifting, drifting_code, migrated};
use crate::support::{RECORD, Tree, project_path};
use std::fs;

const WRITE: [&str; 2] = ["rollback", "--write"];

#[test]
fn every_case_of_every_codemod_comes_back_byte_for_byte() {
    let mut count = 0;
    for codemod in fs::read_dir(project_path("codemods")).unwrap().map(Result::unwrap) {
        let tree = Tree::repo(&[]);
        for case in fs::read_dir(codemod.path().join("cases")).unwrap().map(Result::unwrap) {
            tree.copy_code(&case.path().join("before"), case.file_name().to_str().unwrap());
        }
        let (before, name) = (tree.files(), codemod.file_name().into_string().unwrap());
        tree.run(&["--write", "--all", "--only", &name]);
        if tree.files() != before {
            count += 1;
            tree.run(&WRITE).succeeds();
            let now = tree.files();
            assert!(before.iter().all(|(path, text)| now[path] == *text), "{name}");
        }
    }
    assert!(count > 30, "{count}");
}

#[test]
fn a_fresh_clone_forgets_the_new_resources_and_drops_their_import_blocks() {
    let tree = migrated(&["--imports=blocks"]);
    tree.commit();
    let clone = Tree::new();
    clone.git(&["clone", "--quiet", tree.path("").to_str().unwrap(), "."]);
    let committed = clone.files();
    clone.run(&["rollback"]).succeeds().says("--write would roll back");
    assert!(clone.files() == committed);

    clone.run(&WRITE).succeeds();
    assert_eq!(clone.read("main.tf"), drifting_code());
    let removed = clone.read("tfsettle_removed.tf");
    assert!(removed.contains(&format!("from = {TAG}")) && removed.contains("destroy = false"));
    assert!(!clone.path("tfsettle_imports.tf").exists() && !clone.path(RECORD).exists());
    clone.run(&WRITE).fails().says(RECORD);
}

#[test]
fn an_old_terraform_gets_commands() {
    let tree =
        drifting().with("versions.tf", "terraform {\n  required_version = \"~> 1.6.0\"\n}\n");
    tree.run(&["--write"]).succeeds();
    assert!(tree.run(&WRITE).succeeds().stdout.contains(&format!("terraform state rm '{TAG}'")));
    assert!(!tree.path("tfsettle_removed.tf").exists());
}

#[test]
fn a_later_edit_to_another_block_stays() {
    let (tree, added) = (migrated(&[]), "\nlocals {\n  mine = 1\n}\n");
    tree.write("main.tf", format!("# top\n{}{added}", tree.read("main.tf")));
    tree.run(&WRITE).succeeds();
    assert_eq!(tree.read("main.tf"), format!("# top\n{}{added}", drifting_code()));
}

#[test]
fn a_later_edit_in_the_way_is_named_and_nothing_changes() {
    let reader = format!("output \"id\" {{\n  value = {TAG}.id\n}}\n");
    let edited = migrated(&[]).read("main.tf").replace("\"shop\"", "\"store\"");
    for (name, text) in [("main.tf", edited), ("outputs.tf", reader)] {
        let tree = drifting().with("other/main.tf", drifting_code());
        tree.run(&["--write"]).succeeds();
        tree.write(name, text);
        let before = tree.files();
        tree.run(&WRITE).fails().says(&format!("{name} is in the way"));
        assert!(tree.files() == before);
    }
}

#[test]
fn files_come_back_as_they_were_saved() {
    let code = drifting_code();
    let crlf = code.replace('\n', "\r\n");
    for text in [crlf.clone(), format!("\u{feff}{code}"), code.trim_end().to_owned()] {
        let tree = Tree::repo(&[("main.tf", &text)]);
        tree.run(&["--write"]).succeeds();
        tree.run(&WRITE).succeeds();
        assert_eq!(tree.read("main.tf"), text);
    }
    let checked_out_on_windows = migrated(&[]);
    for name in ["main.tf", RECORD] {
        checked_out_on_windows.write(name, checked_out_on_windows.read(name).replace('\n', "\r\n"));
    }
    checked_out_on_windows.run(&WRITE).succeeds();
    assert_eq!(checked_out_on_windows.read("main.tf"), crlf);
}

#[test]
fn writes_are_undone_one_at_a_time_from_the_latest() {
    let tree = migrated(&[]).with("later/main.tf", drifting_code());
    tree.run(&["--write"]).succeeds();
    tree.run(&WRITE).succeeds().says("Another rollback would undo the write before it");
    assert!(
        tree.read("later/main.tf") == drifting_code() && tree.read("main.tf") != drifting_code()
    );
    tree.run(&WRITE).succeeds();
    assert_eq!(tree.read("main.tf"), drifting_code());
}

#[test]
fn each_module_that_links_a_file_forgets_its_resources() {
    let tree = Tree::repo(&[("a/main.tf", &drifting_code()), ("b/other.tf", "")]);
    std::os::unix::fs::symlink("../a/main.tf", tree.path("b/main.tf")).unwrap();
    tree.run(&["--write"]).succeeds();
    tree.run(&WRITE).succeeds();
    assert!(tree.path("b/main.tf").is_symlink() && tree.read("b/main.tf") == drifting_code());
    assert_eq!(tree.read("a/tfsettle_removed.tf"), tree.read("b/tfsettle_removed.tf"));
}

#[test]
fn a_record_leads_to_nothing_but_code() {
    let tree = migrated(&[]);
    fs::rename(tree.path("main.tf"), tree.path("notes.txt")).unwrap();
    tree.write("main.tf", "");
    tree.write(RECORD, tree.read(RECORD).replace("main.tf", "notes.txt"));
    tree.run(&WRITE).fails().says("notes.txt is in the way: it is not Terraform code");
}

#[test]
fn a_stored_record_of_version_1_rolls_back() {
    let tree = Tree::copy_of("tests/data/record-1", "");
    tree.run(&WRITE).succeeds();
    assert_eq!(tree.read("main.tf"), drifting_code());
    assert!(tree.read("tfsettle_removed.tf").contains(TAG));
}

#[test]
fn formatting_is_no_edit_but_a_space_in_a_string_is() {
    let tree = migrated(&[]);
    let written = tree.read("main.tf");
    tree.write("main.tf", written.replace("\"shop\"", "\"shop \""));
    tree.run(&WRITE).fails();
    tree.write("main.tf", written.replace("  name = ", "\tname=").replace("key = ", "key      = "));
    tree.run(&WRITE).succeeds();
    assert_eq!(tree.read("main.tf"), drifting_code());
}
