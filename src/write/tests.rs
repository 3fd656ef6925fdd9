//! A kill after each possible number of renames.

use super::journal::{self, Journal, Progress};
use super::{Rewrite, Snapshot, prepare};
use crate::outcome::Change;
use crate::terraform::source::Source;
use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use tempfile::TempDir;

/// In the order of writing. Modules `a` and `c` both load the one in `b`.
const FILES: [&str; 5] = ["a/one.tf", "a/two.tf", "b/shared.tf", "c/one.tf", "c/two.tf"];
const OLD: &str = "# old\n";
const NEW: &str = "# new\n";

struct Killed(TempDir);

impl Killed {
    fn after(renames: usize) -> Self {
        let tree = Self(TempDir::new().unwrap());
        for file in FILES.map(|name| tree.path(name)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, OLD).unwrap();
        }
        for link in ["a/link.tf", "c/link.tf"] {
            std::os::unix::fs::symlink("../b/shared.tf", tree.path(link)).unwrap();
        }
        let changes = FILES.map(|name| Change {
            shown: name.to_owned(),
            path: tree.path(name),
            before: Some(OLD.into()),
            after: NEW.into(),
        });
        let snapshots = ["a", "c"].map(|dir| Snapshot::of(&Source::read(&tree.path(dir))));
        let steps = &BTreeSet::new();
        let modules = snapshots.each_ref().map(|as_read| Rewrite { as_read, steps });
        let (staged, journals) = prepare(&changes.each_ref(), &modules).ok().unwrap();
        let mut staged = staged.into_iter();
        for (change, copy) in staged.by_ref().take(renames) {
            copy.persist(&change.path).unwrap();
        }
        for file in staged.map(|(_, copy)| copy).chain(journals) {
            file.keep().unwrap();
        }
        tree
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    fn with(self, name: &str, text: &str) -> Self {
        fs::write(self.path(name), text).unwrap();
        self
    }

    fn finished(&self) -> [String; 5] {
        let dirs = ["a", "c"].map(|dir| self.path(dir));
        let journals = dirs.iter().map(|dir| (dir.as_path(), Journal::read(dir).unwrap()));
        journal::finish(&journals.collect()).ok().unwrap();
        FILES.map(|name| fs::read_to_string(self.path(name)).unwrap())
    }

    fn is_stuck(&self, module: &str) -> bool {
        let dir = self.path(module);
        matches!(Journal::read(&dir).unwrap().progress(&dir), Progress::Stuck(_))
    }
}

#[test]
fn a_half_written_batch_is_finished() {
    for renames in 1..=FILES.len() {
        assert_eq!(Killed::after(renames).finished(), [NEW; 5], "after {renames}");
    }
}

#[test]
fn a_batch_that_was_not_begun_or_was_restored_is_left_to_a_fresh_run() {
    for tree in [Killed::after(0), Killed::after(1).with(FILES[0], OLD)] {
        assert_eq!(tree.finished(), [OLD; 5]);
        assert!(!tree.is_stuck("a"));
    }
}

#[test]
fn an_edit_made_since_the_kill_is_never_overwritten() {
    let replaced_before = Killed::after(4).with("c/one.tf", "# mine\n");
    assert_eq!(replaced_before.finished(), [NEW, NEW, NEW, "# mine\n", NEW]);

    let still_waiting = Killed::after(4).with("c/two.tf", "# mine\n");
    assert_eq!(still_waiting.finished(), [NEW, NEW, NEW, NEW, "# mine\n"]);
    assert!(still_waiting.is_stuck("c"));
}

#[test]
fn a_journal_cannot_name_another_file_as_the_copy() {
    let tree = Killed::after(4).with("outside", NEW);
    let path = Journal::path(&tree.path("c"));
    let mut journal: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    journal["files"]["two.tf"]["copy"] = "../outside".into();
    fs::write(path, journal.to_string()).unwrap();
    assert_eq!(tree.finished()[4], OLD);
}
