//! The top-level items of several files, to look up by their first words.

use super::{File, Heading, outline};
use std::sync::Arc;

pub struct Contents {
    /// A key in the upper half of each, and the number of an item in the lower. They are sorted.
    keyed: Vec<u64>,
    /// For each file, how many items come before it.
    starts: Vec<u32>,
    /// The files whose items cannot be told apart.
    damaged: Vec<usize>,
}

impl Contents {
    pub fn of(files: &[Arc<File>]) -> Self {
        let (mut keyed, mut starts, mut damaged) = (Vec::new(), Vec::new(), Vec::new());
        let mut count = 0;
        for (number, file) in files.iter().enumerate() {
            starts.push(count);
            let Ok(headings) = file.headings() else {
                damaged.push(number);
                continue;
            };
            for heading in headings {
                keyed.extend(heading.keys().map(|key| u64::from(key) << 32 | u64::from(count)));
                count += 1;
            }
        }
        keyed.sort_unstable();
        keyed.dedup();
        Self { keyed, starts, damaged }
    }

    /// The `kind "label"` items in order. An empty label stands for any. `files` are those of `of`.
    pub fn find<'f>(
        &self,
        files: &'f [Arc<File>],
        kind: &str,
        label: &str,
    ) -> impl Iterator<Item = Heading<'f>> {
        let key = u64::from(outline::key(kind, label));
        let rest = &self.keyed[self.keyed.partition_point(|it| it >> 32 < key)..];
        let heading = |item: u32| {
            let file = self.starts.partition_point(|start| *start <= item) - 1;
            files[file].heading((item - self.starts[file]) as usize)
        };
        (rest.iter().take_while(move |it| *it >> 32 == key))
            .filter_map(move |it| heading(*it as u32))
            .filter(move |it| it.is(kind, label))
    }

    pub fn damaged<'f>(&self, files: &'f [Arc<File>]) -> impl Iterator<Item = &'f File> {
        self.damaged.iter().map(|&number| &*files[number])
    }
}
