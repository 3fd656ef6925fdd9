//! Making collections of values, and going over the entries of a value that may be one.

use super::collection::{Builder, Entry, Kind};
use super::types::Type;
use super::{Doubt, Value};
use std::rc::Rc;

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

    /// The type of all its values, unless it is certainly a tuple or an object.
    pub(super) fn element(&self) -> Option<Type> {
        if let Self::Collection(collection) = self.plain() {
            return collection.element.clone();
        }
        match self.type_of() {
            Type::Any | Type::Tuple(_) | Type::Object(_) => None,
            other => Some(other.part(None)),
        }
    }

    /// This collection as one whose values all have the type `element`, if there is one.
    pub(super) fn with_element(mut self, element: Option<Type>) -> Self {
        if let Self::Collection(collection) = &mut self {
            Rc::make_mut(collection).set_element(element);
        }
        self
    }

    /// A tuple of the values that `keeps` accepts, or may accept.
    pub(super) fn filtered(&self, mut keeps: impl FnMut(&Self) -> Option<bool>) -> Self {
        let mut kept = Builder { entries: Vec::new(), gap: self.key_doubt() };
        for entry in self.entries() {
            match keeps(&entry.value) {
                Some(true) => kept.entries.push(entry),
                Some(false) => {}
                None => {
                    kept.add_doubt(
                        entry.value.doubt().or(Some(Doubt::new("a comparison of objects"))),
                    );
                    kept.entries.push(Entry { certain: false, ..entry });
                }
            }
        }
        kept.finish(Kind::List)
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
