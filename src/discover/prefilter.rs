//! Searches for words, so that only the modules where a codemod could fire are parsed.

use crate::kit::{Codemod, suppression};
use crate::syntax::File;
use crate::terraform::source;
use aho_corasick::AhoCorasick;
use memchr::memmem::{self, Finder};
use std::collections::BTreeSet;
use std::path::Path;

/// Signs of a paste from a web page, and of an unfinished merge.
const DAMAGE: [&str; 2] = ["resource “", "<<<<<<< "];

pub struct Prefilter<'c> {
    pub codemods: Vec<&'c Codemod>,
    first_words: Vec<&'c str>,
    /// Finds where any of the first words starts.
    searcher: Option<AhoCorasick>,
    damage: [Finder<'static>; 2],
}

impl<'c> Prefilter<'c> {
    pub fn new(codemods: Vec<&'c Codemod>) -> Self {
        let triggers = codemods.iter().flat_map(|codemod| &codemod.triggers);
        let first_words: BTreeSet<&str> = triggers
            .filter_map(|words| words.first())
            .map(String::as_str)
            .chain([suppression::MARKER])
            .collect();
        let searcher = AhoCorasick::builder()
            .match_kind(aho_corasick::MatchKind::LeftmostLongest)
            .build(&first_words)
            .ok();
        Self {
            codemods,
            first_words: first_words.into_iter().collect(),
            searcher,
            damage: DAMAGE.map(Finder::new),
        }
    }

    /// The first words that `text` holds, overlapping ones included.
    fn words_in(&self, text: &[u8]) -> BTreeSet<&'c str> {
        let Some(searcher) = &self.searcher else {
            return self.first_words.iter().copied().collect();
        };
        let mut found = BTreeSet::new();
        let mut rest = text;
        while let Some(hit) = searcher.find(rest) {
            found.extend(
                self.first_words
                    .iter()
                    .filter(|word| rest[hit.start()..].starts_with(word.as_bytes())),
            );
            rest = &rest[hit.start() + 1..];
        }
        found
    }

    /// The codemods that this text could make fire, by their index in `codemods`.
    pub fn triggered(&self, text: &[u8]) -> Vec<usize> {
        self.triggered_by(text, &self.words_in(text))
    }

    fn triggered_by(&self, text: &[u8], found: &BTreeSet<&str>) -> Vec<usize> {
        let holds = |words: &Vec<String>| match words.split_first() {
            Some((first, rest)) => {
                found.contains(first.as_str())
                    && rest.iter().all(|word| memmem::find(text, word.as_bytes()).is_some())
            }
            None => true,
        };
        (0..self.codemods.len())
            .filter(|&index| self.codemods[index].triggers.iter().any(holds))
            .collect()
    }

    /// Whether the module of a file with this text has to be analysed.
    pub fn passes(&self, text: &[u8]) -> bool {
        let found = self.words_in(text);
        found.contains(suppression::MARKER) || !self.triggered_by(text, &found).is_empty()
    }

    /// The walk skips an override file that git ignores, but Terraform loads it.
    pub fn passes_an_override_in(&self, dir: &Path) -> bool {
        let names = source::file_names(dir).into_iter().filter(|name| File::is_override_name(name));
        let mut overrides = names.filter(|name| source::is_configuration(name));
        overrides.any(|name| self.passes(File::read(&dir.join(name)).text.as_bytes()))
    }

    pub fn is_suspect(&self, text: &[u8]) -> bool {
        self.damage.iter().any(|sign| sign.find(text).is_some())
    }
}
