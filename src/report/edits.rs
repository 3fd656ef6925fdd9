//! A change as replacements of whole lines, and which finding each one belongs to.

use super::Change;
use super::patch::Diff;
use similar::DiffTag;
use std::ops::Range;

pub struct Edit {
    /// The lines that go, counted from 1. An empty range inserts before its start.
    pub lines: Range<usize>,
    pub text: String,
}

pub fn of(change: &Change) -> Vec<Edit> {
    let diff = Diff::new(change);
    let operations = diff.operations.iter().map(similar::DiffOp::as_tag_tuple);
    let mut edits: Vec<Edit> = Vec::new();
    let mut line = 1;
    for (tag, old, new) in operations {
        let lines = line..line + old.len();
        line = lines.end;
        if tag != DiffTag::Equal {
            let text = String::from_utf8_lossy(&diff.new[new].concat()).into_owned();
            match edits.last_mut().filter(|last| last.lines.end == lines.start) {
                Some(last) => (last.lines.end, last.text) = (lines.end, last.text.clone() + &text),
                None => edits.push(Edit { lines, text }),
            }
        }
    }
    edits
}
