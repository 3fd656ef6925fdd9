//! Hides a sensitive value wherever else it appears: in another value, or in a line of code.

use super::{Data, Plan};
use crate::syntax::quote;
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use std::borrow::Cow;

pub const MASK: &str = "(sensitive)";
/// A shorter secret is hidden only as a whole word, as it turns up inside others by chance.
const DISTINCT_BYTES: usize = 8;
/// A shorter one still, such as `1`, is hidden only as a whole string.
const WORD_BYTES: usize = 4;

#[derive(Default)]
pub struct Secrets(Option<AhoCorasick>);

impl Secrets {
    pub fn of<'p>(plans: impl IntoIterator<Item = &'p Plan>) -> Self {
        let all: Vec<&String> = plans.into_iter().flat_map(|plan| &plan.secrets).collect();
        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(true).kind(Some(AhoCorasickKind::NoncontiguousNFA));
        Self((!all.is_empty()).then(|| builder.build(all).expect("a plan is under the size limit")))
    }

    /// The ranges of `text` that spell a secret, in order and apart.
    fn find(&self, text: &[u8]) -> Vec<(usize, usize)> {
        let Some(searcher) = &self.0 else { return Vec::new() };
        let counts = |&(start, end): &(usize, usize)| {
            let sides = [start.checked_sub(1).map(|at| text[at]), text.get(end).copied()];
            match end - start {
                DISTINCT_BYTES.. => true,
                WORD_BYTES.. => !sides.iter().flatten().any(u8::is_ascii_alphanumeric),
                _ => sides == [None; 2] || sides == [Some(b'"'); 2],
            }
        };
        let all = searcher.find_overlapping_iter(text).map(|it| (it.start(), it.end()));
        let mut ranges: Vec<(usize, usize)> = all.filter(counts).collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let overlaps = next.0 <= kept.1;
            if overlaps {
                kept.1 = kept.1.max(next.1);
            }
            overlaps
        });
        ranges
    }

    pub fn are_in(&self, text: &str) -> bool {
        !self.find(text.as_bytes()).is_empty()
    }

    pub fn are_in_data(&self, data: &Data) -> bool {
        data.has_sensitive() || self.mask_data(data) != *data
    }

    pub fn mask_bytes<'t>(&self, text: &'t [u8]) -> Cow<'t, [u8]> {
        masked(text, &self.find(text))
    }

    pub fn mask(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.mask_bytes(text.as_bytes())).into_owned()
    }

    /// For prose, where a secret that is an ordinary word would show by the gap that it left. Outside
    /// double quotes, only one that is no plain word is hidden.
    pub fn mask_quoted(&self, text: &str) -> String {
        let is_value = |&(start, end): &(usize, usize)| {
            let is_name =
                text.as_bytes()[start..end].iter().all(|it| it.is_ascii_lowercase() || *it == b'_');
            !is_name || text.as_bytes()[..start].iter().filter(|it| **it == b'"').count() % 2 == 1
        };
        let ranges: Vec<_> = self.find(text.as_bytes()).into_iter().filter(is_value).collect();
        String::from_utf8_lossy(&masked(text.as_bytes(), &ranges)).into_owned()
    }

    pub fn mask_data(&self, data: &Data) -> Data {
        match data {
            Data::Number(number)
                if number.to_string().len() >= WORD_BYTES && self.are_in(&number.to_string()) =>
            {
                data.clone().hidden()
            }
            Data::Text(text) => Data::Text(self.mask(text)),
            Data::List(items) => Data::List(items.iter().map(|it| self.mask_data(it)).collect()),
            Data::Map(entries) => Data::Map(
                entries.iter().map(|(key, it)| (self.mask(key), self.mask_data(it))).collect(),
            ),
            _ => data.clone(),
        }
    }
}

fn masked<'t>(text: &'t [u8], ranges: &[(usize, usize)]) -> Cow<'t, [u8]> {
    if ranges.is_empty() {
        return Cow::Borrowed(text);
    }
    let (mut masked, mut copied) = (Vec::new(), 0);
    for &(start, end) in ranges {
        masked.extend([&text[copied..start], MASK.as_bytes()].concat());
        copied = end;
    }
    Cow::Owned([&masked, &text[copied..]].concat())
}

/// The spellings of the parts of `data` that are marked as sensitive.
pub(super) fn within(data: &Data) -> Vec<String> {
    let marked = data.leaves().into_iter().filter(|leaf| matches!(leaf, Data::Sensitive(_)));
    marked.flat_map(|leaf| spellings(leaf.revealed())).collect()
}

/// How a sensitive value may appear: line by line, escaped, and as the leaves of its JSON.
pub(super) fn spellings(secret: &Data) -> Vec<String> {
    let mut found = Vec::new();
    for leaf in secret.leaves().into_iter().filter(|leaf| !matches!(leaf, Data::Bool(_))) {
        found.extend(leaf.document().iter().flat_map(spellings));
        let text = leaf.scalar().unwrap_or_default();
        let is_one_line = text.trim().lines().count() == 1;
        let lines = text.lines().map(str::trim);
        for line in lines.filter(|line| is_one_line || line.len() >= WORD_BYTES) {
            for escaped in [quote(line), serde_json::Value::from(line).to_string()] {
                found.push(escaped[1..escaped.len() - 1].to_owned());
            }
            found.push(line.to_owned());
        }
    }
    found.retain(|spelling| !spelling.is_empty());
    found.dedup();
    found
}
