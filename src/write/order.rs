//! The order of writing that lets a second run finish after a kill, even if the copies are gone.
//!
//! A fix is found again for as long as the file with its cause is unchanged, so that file goes last.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// For each file with a cause, the files that its fixes edit.
#[derive(Default)]
pub struct Order(BTreeMap<PathBuf, BTreeSet<PathBuf>>);

impl Order {
    pub fn put_after<'p>(&mut self, cause: &Path, edited: impl Iterator<Item = &'p Path>) {
        self.0.entry(cause.to_owned()).or_default().extend(edited.map(Path::to_owned));
    }

    /// Files that wait for each other come in the order in which they are met.
    pub fn files(&self) -> Vec<&Path> {
        let (mut seen, mut files) = (BTreeSet::new(), Vec::new());
        self.0.keys().for_each(|file| self.visit(file, &mut seen, &mut files));
        files
    }

    fn visit<'o>(
        &'o self,
        file: &'o Path,
        seen: &mut BTreeSet<&'o Path>,
        files: &mut Vec<&'o Path>,
    ) {
        if seen.insert(file) {
            self.0.get(file).into_iter().flatten().for_each(|it| self.visit(it, seen, files));
            files.push(file);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_with_a_cause_waits_for_its_references() {
        let mut order = Order::default();
        order.put_after(Path::new("a.tf"), ["a.tf", "b.tf"].map(Path::new).into_iter());
        order.put_after(Path::new("b.tf"), ["b.tf", "c.tf"].map(Path::new).into_iter());
        assert_eq!(order.files(), ["c.tf", "b.tf", "a.tf"].map(Path::new));
    }
}
