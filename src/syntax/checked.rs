//! Remembers items that parsed. The roots of a monorepo are largely copies of each other.

use std::collections::HashSet;
use std::sync::Mutex;

const MAX_BYTES: usize = 4 << 20;

#[derive(Default)]
pub struct Checked(Mutex<(HashSet<Box<str>>, usize)>);

impl Checked {
    pub(super) fn contains(&self, text: &str) -> bool {
        self.0.lock().is_ok_and(|known| known.0.contains(text))
    }

    pub(super) fn insert(&self, text: &str) {
        if let Some(mut known) = self.0.lock().ok().filter(|known| known.1 < MAX_BYTES) {
            known.1 += text.len();
            known.0.insert(text.into());
        }
    }
}
