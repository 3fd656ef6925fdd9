//! A change as replacements of whole lines.

use super::lines::{Diff, has_mask};
use crate::outcome::Change;
use similar::{DiffOp, DiffTag};
use std::ops::Range;

pub struct Edit {
    /// The lines that go, counted from 1. An empty range inserts before its start.
    pub lines: Range<usize>,
    pub text: String,
    /// The last line that goes is the file's, and has no line end.
    pub is_unterminated: bool,
}

pub fn of(change: &Change) -> Vec<Edit> {
    let diff = Diff::new(change);
    let is_equal = |operation: &DiffOp| operation.tag() == DiffTag::Equal;
    let mut edits = Vec::new();
    let (mut old, mut new) = (0..0, 0..0);
    for run in diff.operations.chunk_by(|a, b| is_equal(a) == is_equal(b)) {
        old = old.end..old.end + run.iter().map(|it| it.old_range().len()).sum::<usize>();
        new = new.end..new.end + run.iter().map(|it| it.new_range().len()).sum::<usize>();
        if !is_equal(&run[0]) {
            edits.push(Edit {
                lines: old.start + 1..old.end + 1,
                text: String::from_utf8_lossy(&diff.new[new.clone()].concat()).into_owned(),
                is_unterminated: diff.old[old.clone()]
                    .last()
                    .is_some_and(|it| !it.ends_with(b"\n")),
            });
        }
    }
    // Applying them would put the mask in the secret's place.
    if change.is_masked && edits.iter().any(|edit| has_mask(edit.text.as_bytes())) {
        edits.clear();
    }
    edits
}
