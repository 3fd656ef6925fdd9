//! A path inside a value.

use crate::terraform::collection::Kind;
use crate::terraform::{Doubt, Value};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// An argument, a type of block, an attribute or a map's key.
    Key(Rc<str>),
    Index(usize),
    /// The element with this text, wherever it stands. A set has no order to index by.
    Item(Rc<str>),
    /// Any element of a list or a set.
    AnyIndex,
    /// Any element of any collection.
    Any,
}

impl Step {
    pub fn key(name: &str) -> Self {
        Self::Key(name.into())
    }

    /// The step that `[key]` takes.
    pub(super) fn of(key: &Value<'_>) -> Self {
        match key.plain() {
            Value::Number(_) => key.as_index().map_or(Self::Any, Self::Index),
            _ => key.as_text().map_or(Self::Any, Self::Key),
        }
    }

    /// The step to the entry that iterating over `collection` gives this key.
    pub(super) fn of_entry(collection: &Value<'_>, key: &Value<'_>) -> Self {
        let is_set =
            |it: &Value<'_>| matches!(it.plain(), Value::Collection(it) if it.kind == Kind::Set);
        match collection.alternatives().iter().any(is_set) {
            true => key.as_text().map_or(Self::AnyIndex, Self::Item),
            false => Self::of(key),
        }
    }

    /// The same element of `collection`, named in a way that survives a change of order.
    pub(super) fn unordered(&self, collection: &Value<'_>) -> Self {
        let element = match self {
            Self::Index(index) => collection.as_exact().and_then(|it| it.entries.get(*index)),
            _ => return self.clone(),
        };
        element.and_then(|it| it.value.as_text()).map_or(Self::AnyIndex, Self::Item)
    }

    /// The key or the index, which Terraform converts into each other.
    pub(super) fn text(&self) -> Option<Rc<str>> {
        match self {
            Self::Key(key) => Some(key.clone()),
            Self::Index(index) => Some(index.to_string().into()),
            _ => None,
        }
    }

    pub(super) fn may_be(&self, other: &Self) -> bool {
        self.text().zip(other.text()).is_none_or(|(own, other)| own == other)
    }

    pub(super) fn is_in_list(&self) -> bool {
        matches!(self, Self::Index(_) | Self::Item(_) | Self::AnyIndex)
    }

    /// Whether `collection` has an entry here, if that is known.
    pub(super) fn is_in(&self, collection: &Value<'_>) -> Option<bool> {
        let key = Value::String(self.text()?);
        if collection.index(&key).is_failed() {
            return Some(false);
        }
        let is_certain = collection.key_doubt().is_none()
            || collection.entries().iter().any(|it| it.certain && it.key.same_as(&key));
        is_certain.then_some(true)
    }

    pub(super) fn take<'a>(&self, collection: &Value<'a>) -> Value<'a> {
        if let Some(key) = self.text() {
            return collection.index(&Value::String(key));
        }
        let values = collection.entries().into_iter().map(|entry| entry.value);
        match (self, values.collect::<Vec<_>>()) {
            (Self::Item(text), _) => Value::String(text.clone()),
            (_, values) if values.is_empty() => Value::Failed,
            (_, values) => Value::one_of(Doubt::new("one of several elements"), values),
        }
    }

    pub(super) fn before(self, rest: &[Self]) -> Vec<Self> {
        std::iter::once(self).chain(rest.iter().cloned()).collect()
    }
}
