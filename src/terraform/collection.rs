//! Lists, sets and maps, of which some entries may be in doubt.

use super::Doubt;
use super::value::{Summary, Value};
use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

/// Past this many unknown keys in a map, each known key is assumed to collide with one.
const MAX_COMPARED_KEYS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    List,
    Set,
    Map,
}

#[derive(Clone)]
pub struct Entry<'a> {
    pub key: Value<'a>,
    pub value: Value<'a>,
    /// False for an entry that may be absent, or that stands for any number of them.
    pub certain: bool,
}

impl<'a> Entry<'a> {
    pub fn new(key: Value<'a>, value: Value<'a>) -> Self {
        Self { key, value, certain: true }
    }
}

pub struct Collection<'a> {
    pub kind: Kind,
    /// In Terraform's iteration order, if there is no gap.
    pub entries: Vec<Entry<'a>>,
    /// Why `entries` are not exactly the keys of the collection.
    pub gap: Option<Doubt>,
    pub(super) summary: Summary,
}

impl<'a> Collection<'a> {
    pub fn values(&self) -> impl Iterator<Item = Value<'a>> + '_ {
        self.entries.iter().map(|entry| entry.value.clone())
    }
}

/// Gathers entries. List and set keys are filled in at the end.
#[derive(Default)]
pub struct Builder<'a> {
    pub entries: Vec<Entry<'a>>,
    pub gap: Option<Doubt>,
}

impl<'a> Builder<'a> {
    pub fn add_doubt(&mut self, doubt: Option<Doubt>) {
        self.gap = Doubt::combine(self.gap.take().into_iter().chain(doubt));
    }

    /// Adds all that `collection` may hold.
    pub fn extend(&mut self, collection: &Value<'a>) {
        self.add_doubt(collection.key_doubt());
        self.entries.extend(collection.entries());
    }

    pub fn finish(mut self, kind: Kind) -> Value<'a> {
        if self.entries.iter().any(|entry| entry.key.is_failed() || entry.value.is_failed()) {
            let is_certain = |entry: &Entry<'a>| {
                entry.certain && (entry.key.is_failed() || entry.value.is_failed())
            };
            if self.entries.iter().any(is_certain) {
                return Value::Failed;
            }
            self.entries.retain(|entry| !entry.key.is_failed() && !entry.value.is_failed());
        }
        match kind {
            Kind::List => self.number_entries(),
            Kind::Set => self.keep_distinct_values(),
            Kind::Map => self.keep_last_of_each_key(),
        }
        let summary = Summary::of(self.gap.clone(), self.entries.iter().map(|entry| &entry.value));
        if summary.is_over_limit() {
            return Value::too_large();
        }
        Value::Collection(Rc::new(Collection {
            kind,
            entries: self.entries,
            gap: self.gap,
            summary,
        }))
    }

    fn number_entries(&mut self) {
        let unknown = self.gap.clone().map(Value::unknown);
        for (index, entry) in self.entries.iter_mut().enumerate() {
            entry.key = unknown.clone().unwrap_or(Value::Number(index as f64));
        }
    }

    fn keep_distinct_values(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.key = entry.value.clone());
        let is_simple = |entry: &Entry<'a>| entry.value.as_text().is_some();
        if self.entries.len() > 1 && !self.entries.iter().all(is_simple) {
            self.add_doubt(Some(Doubt::new("the order of a set of objects")));
        }
        self.add_doubt(Doubt::combine(self.entries.iter().filter_map(|entry| entry.value.doubt())));
        self.entries.sort_by_key(|entry| !entry.certain);
        let mut seen = HashSet::new();
        self.entries.retain(|entry| entry.value.as_text().is_none_or(|text| seen.insert(text)));
        if self.entries.iter().all(|entry| matches!(entry.value.plain(), Value::Number(_))) {
            self.entries.sort_by(|a, b| {
                a.value.as_number().unwrap_or(0.0).total_cmp(&b.value.as_number().unwrap_or(0.0))
            });
        } else {
            self.entries.sort_by_key(|entry| entry.value.as_text());
        }
    }

    fn keep_last_of_each_key(&mut self) {
        // Nearly every map is this simple, and the general way is several times slower.
        if self.entries.iter().all(|entry| entry.certain && matches!(entry.key, Value::String(_))) {
            self.entries.reverse();
            self.entries.sort_by_key(|entry| entry.key.as_text());
            return self.entries.dedup_by_key(|entry| entry.key.as_text());
        }
        let mut known: BTreeMap<Rc<str>, Entry<'a>> = BTreeMap::new();
        let mut vague: Vec<Entry<'a>> = Vec::new();
        let vague_keys = self.entries.iter().filter(|entry| entry.key.as_text().is_none());
        let key_doubt = |entry: &Entry<'a>| {
            entry.key.doubt().unwrap_or_else(|| Doubt::new("a key that is not text"))
        };
        self.add_doubt(Doubt::combine(vague_keys.map(key_doubt)));
        for mut entry in std::mem::take(&mut self.entries).into_iter().rev() {
            let Some(key) = entry.key.as_text() else {
                vague.push(entry);
                continue;
            };
            entry.key = Value::String(key.clone());
            let later = known.remove(&key);
            if let Some(winner) = later.clone().filter(|later| later.certain) {
                known.insert(key, winner);
                continue;
            }
            let is_crowded = vague.len() > MAX_COMPARED_KEYS;
            let rivals = vague
                .iter()
                .take(MAX_COMPARED_KEYS)
                .filter(|rival| is_crowded || rival.key.may_equal(&entry.key));
            let mut options: Vec<Value<'a>> =
                rivals.chain(&later).map(|rival| rival.value.clone()).collect();
            if let Some(gap) = self.gap.clone().filter(|_| !options.is_empty()) {
                options.push(entry.value);
                entry.value = Value::one_of(gap, options);
            }
            known.insert(key, entry);
        }
        self.entries = known.into_values().chain(vague.into_iter().rev()).collect();
    }
}

impl<'a> Value<'a> {
    pub fn list(values: impl IntoIterator<Item = Self>) -> Self {
        let entries = values.into_iter().map(|value| Entry::new(Self::Null, value)).collect();
        Builder { entries, gap: None }.finish(Kind::List)
    }

    pub fn map<K: Into<Rc<str>>>(pairs: impl IntoIterator<Item = (K, Self)>) -> Self {
        let entries = pairs
            .into_iter()
            .map(|(key, value)| Entry::new(Self::String(key.into()), value))
            .collect();
        Builder { entries, gap: None }.finish(Kind::Map)
    }

    /// What iterating over this value might yield. `key_doubt` says whether that is exact.
    pub fn entries(&self) -> Vec<Entry<'a>> {
        match self.plain() {
            Self::Collection(collection) => collection.entries.clone(),
            Self::Unknown(unknown) if unknown.options.is_empty() => {
                let key = Self::unknown(unknown.doubt.clone());
                vec![Entry { key, value: self.opaque_part(None), certain: false }]
            }
            Self::Unknown(unknown) => {
                let entries = unknown.options.iter().flat_map(Self::entries);
                entries.map(|entry| Entry { certain: false, ..entry }).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn is_iterable(&self) -> bool {
        matches!(self.plain(), Self::Collection(_) | Self::Unknown(_))
    }

    /// The same entries as another kind of collection.
    pub(super) fn regrouped(&self, kind: Kind) -> Self {
        self.transformed(kind, |entry| entry.value.clone())
    }

    /// A collection with `value` of each entry of this one.
    pub(super) fn transformed(
        &self,
        kind: Kind,
        mut value: impl FnMut(&Entry<'a>) -> Self,
    ) -> Self {
        let entries =
            self.entries().into_iter().map(|entry| Entry { value: value(&entry), ..entry });
        Builder { entries: entries.collect(), gap: self.key_doubt() }.finish(kind)
    }

    /// Applies `operation` to each alternative, if this is a choice between several.
    pub(super) fn across_options(&self, operation: impl FnMut(&Self) -> Self) -> Option<Self> {
        match self.plain() {
            Self::Unknown(unknown) if !unknown.options.is_empty() => Some(Self::one_of(
                unknown.doubt.clone(),
                unknown.options.iter().map(operation).collect(),
            )),
            _ => None,
        }
    }
}
