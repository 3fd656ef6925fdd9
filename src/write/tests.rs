//! A kill after each possible number of renames.

use super::{Snapshot, resume, stage_all};
use crate::report::Change;
use std::fs;
use std::path::PathBuf;
use tempfile::TempDir;

/// In the order of writing. Modules `a` and `b` both load the one in `common`.
const FILES: [&str; 5] = ["a/one.tf", "common/shared.tf", "a/two.tf", "b/one.tf", "b/two.tf"];

struct Killed(TempDir);

impl Killed {
    fn after(renames: usize) -> Self {
        let tree = Self(TempDir::new().unwrap());
        for file in FILES.map(|name| tree.path(name)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "# old\n").unwrap();
        }
        for link in ["a/link.tf", "b/link.tf"] {
            std::os::unix::fs::symlink("../common/shared.tf", tree.path(link)).unwrap();
        }
        let changes = FILES.map(|name| Change {
            shown: name.to_owned(),
            path: tree.path(name),
            before: Some("# old\n".into()),
            after: "# new\n".into(),
        });
        let modules = ["a", "b"].map(|dir| Snapshot::read(&tree.path(dir)));
        let copies = stage_all(&changes.each_ref(), &modules.each_ref()).ok().unwrap();
        for (index, (copy, change)) in copies.into_iter().zip(&changes).enumerate() {
            match index < renames {
                true => copy.persist(&change.path).unwrap(),
                false => drop(copy.keep().unwrap()),
            }
        }
        tree
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    /// Which of `FILES` are new once the write is resumed.
    fn resumed(&self) -> [bool; 5] {
        let dirs = ["b", "a"].map(|dir| self.path(dir));
        resume(&dirs.iter().map(PathBuf::as_path).collect()).ok().unwrap();
        FILES.map(|name| fs::read_to_string(self.path(name)).unwrap() == "# new\n")
    }
}

#[test]
fn a_half_written_batch_is_finished() {
    for renames in 1..=FILES.len() {
        assert_eq!(Killed::after(renames).resumed(), [true; 5], "after {renames}");
    }
}

#[test]
fn a_batch_that_was_not_begun_or_was_restored_is_left_to_a_fresh_run() {
    assert_eq!(Killed::after(0).resumed(), [false; 5]);

    let tree = Killed::after(1);
    fs::write(tree.path(FILES[0]), "# old\n").unwrap();
    assert_eq!(tree.resumed(), [false; 5]);
}

#[test]
fn an_edit_made_since_the_kill_is_never_overwritten() {
    let tree = Killed::after(4);
    fs::write(tree.path("b/two.tf"), "# mine\n").unwrap();
    tree.resumed();
    assert_eq!(fs::read_to_string(tree.path("b/two.tf")).unwrap(), "# mine\n");
}
