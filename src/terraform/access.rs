//! Attribute access and indexing.

use super::collection::{Collection, Entry, Kind};
use super::types::Type;
use super::{Doubt, Value};

impl<'a> Value<'a> {
    pub fn attribute(&self, name: &str) -> Self {
        let exact = self.as_exact().filter(|it| it.kind == Kind::Map && name.is_ascii());
        match exact.and_then(|it| it.certain_entry(name)) {
            Some(entry) => entry.value.clone(),
            None => self.index(&Self::string(name)),
        }
    }

    pub fn index(&self, key: &Self) -> Self {
        if key.is_failed() || key.is_null() || matches!(key.plain(), Self::Collection(_)) {
            return Self::Failed;
        }
        if let Some(choice) = self.across_options(|option| option.index(key)) {
            return choice;
        }
        let name = key.as_text().filter(|_| !matches!(key.plain(), Self::Number(_)));
        let part = match (self.plain(), name) {
            (Self::Collection(collection), _) => {
                collection.find(key).hidden_by(collection.gap.clone())
            }
            (Self::Resource(instance), Some(name)) => match instance.attribute(&name) {
                Self::Traced(traced) => {
                    Self::Traced((traced.0.clone(), traced.1.read_back()).into())
                }
                other => other,
            },
            (Self::Module(scope), Some(name)) => scope.output(&name),
            (Self::Unknown(_), name) => self.opaque_part(name.as_deref()),
            (Self::Resource(_) | Self::Module(_), None) if !key.is_known() => {
                Self::derived(&[self.clone(), key.clone()], String::new())
            }
            _ => Self::Failed,
        };
        part.hidden_by(key.doubt())
    }
}

impl<'a> Collection<'a> {
    /// A map's known keys are strings, in order, and come before the others.
    fn certain_entry(&self, key: &str) -> Option<&Entry<'a>> {
        let at = self.entries.partition_point(|it| it.known_key().is_some_and(|other| other < key));
        self.entries.get(at).filter(|entry| entry.certain && entry.known_key() == Some(key))
    }

    fn find(&self, key: &Value<'a>) -> Value<'a> {
        let key =
            &key.converted(if self.kind == Kind::Map { &Type::String } else { &Type::Number });
        let exact = match self.kind {
            _ if key.is_failed() => return Value::Failed,
            Kind::Map => key.as_text().and_then(|text| self.certain_entry(&text)),
            Kind::List if self.gap.is_none() => {
                key.as_index().and_then(|index| self.entries.get(index))
            }
            _ => None,
        };
        if let Some(entry) = exact {
            return entry.value.clone();
        }
        let Some(doubt) = Doubt::combine(key.doubt().into_iter().chain(self.gap.clone())) else {
            return Value::Failed;
        };
        let candidates =
            self.entries.iter().filter(|entry| self.kind != Kind::Map || entry.key.may_equal(key));
        match candidates.map(|entry| entry.value.clone()).collect::<Vec<_>>() {
            none if none.is_empty() => Value::Failed,
            options => Value::one_of(doubt, options),
        }
    }
}
