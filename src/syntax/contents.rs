//! The top-level items of several files, to look up by their first words.

use super::outline::Key;
use super::{File, Heading};
use std::sync::Arc;

pub struct Contents {
    /// Each key with the number of a file and of an item in it, sorted.
    places: Vec<(Key, u32, u32)>,
    /// The files whose items cannot be told apart.
    damaged: Vec<usize>,
}

impl Contents {
    pub fn of(files: &[Arc<File>]) -> Self {
        let (mut places, mut damaged) = (Vec::new(), Vec::new());
        for (number, file) in files.iter().enumerate() {
            let Ok(headings) = file.headings() else {
                damaged.push(number);
                continue;
            };
            for (item, heading) in (0..).zip(headings) {
                places.extend(heading.keys().map(|key| (key, number as u32, item)));
            }
        }
        places.sort_unstable();
        places.dedup();
        Self { places, damaged }
    }

    /// The `kind "label"` items in order. An empty label stands for any. `files` are those of `of`.
    pub fn find<'f>(
        &self,
        files: &'f [Arc<File>],
        kind: &str,
        label: &str,
    ) -> impl Iterator<Item = Heading<'f>> {
        let key = Key::of(kind, label);
        let rest = &self.places[self.places.partition_point(|it| it.0 < key)..];
        (rest.iter().take_while(move |it| it.0 == key))
            .filter_map(|&(_, file, item)| files[file as usize].heading(item as usize))
            .filter(move |it| it.is(kind, label))
    }

    pub fn damaged<'f>(&self, files: &'f [Arc<File>]) -> impl Iterator<Item = &'f File> {
        self.damaged.iter().map(|&number| &*files[number])
    }
}
