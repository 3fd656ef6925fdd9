//! The type of a value, and Terraform's conversions between types.

use super::collection::{Builder, Collection, Entry, Kind};
use super::number;
use super::types::Type;
use super::{Doubt, Value};
use std::rc::Rc;

impl<'a> Value<'a> {
    pub(super) fn type_of(&self) -> Type {
        match self {
            Self::Null => Type::Any,
            Self::Bool(_) => Type::Bool,
            Self::Number(_) => Type::Number,
            Self::String(_) => Type::String,
            Self::Collection(collection) => collection.type_of(),
            Self::Resource(_) | Self::Module(_) => Type::map(Type::Unknown),
            Self::Traced(traced) => traced.1.type_of(),
            Self::Typed(typed) => typed.0.clone(),
            Self::Unknown(unknown) => unknown.value_type.clone(),
            Self::Failed => Type::Unknown,
        }
    }

    pub(super) fn null_of(value_type: Type) -> Self {
        if value_type == Type::Any {
            Self::Null
        } else {
            Self::Typed(Rc::new((value_type, Self::Null)))
        }
    }

    /// Whether the text of this value is known, but not whether it is a string.
    pub(super) fn is_loose(&self) -> bool {
        matches!(self.plain(), Self::Bool(_) | Self::Number(_) | Self::String(_))
            && self.type_of() == Type::Unknown
    }

    fn loosened(&self) -> Self {
        Self::Typed(Rc::new((Type::Unknown, self.plain().clone())))
    }

    /// This value as `target`, which may fail. `Type::Unknown` stands for any type that it unifies to.
    pub(super) fn converted(&self, target: &Type) -> Self {
        if *target == Type::Any || (self.type_of() == *target && target.is_exact()) {
            return self.clone();
        }
        if let Self::Traced(traced) = self {
            return self.retraced(traced.1.converted(target));
        }
        if let Some(choice) = self.across_options(|option| option.converted(target)) {
            return choice;
        }
        match (self.plain(), target) {
            (Self::Null, _) => self.converted_null(target),
            (Self::Unknown(_), Type::Unknown) if self.type_of() == Type::String => self.clone(),
            (Self::Unknown(_), _) => self.clone().retyped(target.settled()),
            (Self::Collection(collection), _) => collection.converted(self, target),
            (
                Self::Resource(_) | Self::Module(_),
                Type::Unknown | Type::Map(_) | Type::Object(_),
            ) => self.clone(),
            (Self::String(_), Type::Unknown) => self.clone(),
            (Self::Bool(_) | Self::Number(_), Type::Unknown) => self.loosened(),
            (_, Type::String) => self.as_text().map_or(Self::Failed, Self::String),
            (Self::String(text), Type::Number) => number::parse(text),
            (Self::Number(_), Type::Number) => self.plain().clone(),
            (Self::Number(_), Type::Bool) if self.is_loose() => Self::of_unclear_type(),
            (_, Type::Bool) => self.as_bool().map_or(Self::Failed, Self::Bool),
            _ => Self::Failed,
        }
    }

    fn converted_null(&self, target: &Type) -> Self {
        let own = self.type_of();
        match Type::unify([&own, target]) {
            None if own.is_primitive() || target.is_primitive() => Self::Failed,
            None => Self::of_unclear_type(),
            Some(_) if own == Type::Any => Self::null_of(target.clone()),
            Some(_) => Self::null_of(target.settled()),
        }
    }

    pub(super) fn of_unclear_type() -> Self {
        Self::unknown(Doubt::of_type())
    }

    /// What a provider gives back for this argument. Its schema may say number for "1", or set for a list.
    pub(super) fn read_back(&self) -> Self {
        match self.plain() {
            Self::String(_) if self.as_number().is_none() && self.as_bool().is_none() => {
                self.clone()
            }
            Self::String(_) | Self::Number(_) | Self::Bool(_) if self.origin().is_none() => {
                self.loosened()
            }
            Self::Collection(collection) => {
                let set = (collection.kind != Kind::Map).then(|| self.regrouped(Kind::Set));
                let written = self.transformed(collection.kind, |entry| entry.value.read_back());
                let written = written.with_element(Some(Type::Unknown));
                match set.filter(|set| set.as_exact().is_some() && !set.same_as(self)) {
                    Some(set) => Self::one_of(Doubt::of_type(), vec![written, set]),
                    None => written,
                }
            }
            _ => self.clone(),
        }
    }
}

impl<'a> Collection<'a> {
    fn converted(&self, whole: &Value<'a>, target: &Type) -> Value<'a> {
        let is_map = self.kind == Kind::Map;
        match target {
            Type::Unknown => self.widened(whole),
            Type::List(element) if !is_map => self.converted_each(Kind::List, element),
            Type::Set(element) if !is_map => self.converted_each(Kind::Set, element),
            Type::Map(element) if is_map => self.converted_each(Kind::Map, element),
            Type::Tuple(_) if !is_map && self.gap.is_some() => self.widened(whole),
            Type::Tuple(items) if !is_map && items.len() == self.entries.len() => {
                Value::list(self.values().zip(&**items).map(|(value, item)| value.converted(item)))
            }
            Type::Object(attributes) if is_map => Value::map(
                attributes
                    .iter()
                    .map(|(name, it)| (name.clone(), whole.attribute(name).converted(it))),
            ),
            _ => Value::Failed,
        }
    }

    /// A type out of sight may turn a tuple into a set, or a set into a list.
    fn widened(&self, whole: &Value<'a>) -> Value<'a> {
        let as_kind = |kind: Kind| self.converted_each(kind, &Type::Unknown);
        let is_list = matches!(whole.type_of(), Type::List(element) if element.is_exact());
        if self.kind == Kind::Map || is_list || self.entries.is_empty() {
            return as_kind(self.kind);
        }
        let either = Value::one_of(Doubt::of_type(), vec![as_kind(Kind::List), as_kind(Kind::Set)]);
        either.retyped(Type::Unknown)
    }

    fn converted_each(&self, kind: Kind, element: &Type) -> Value<'a> {
        // Even with no entries, the types have to fit.
        if let Some(own) = self.element.clone().filter(|_| self.entries.is_empty())
            && Value::null_of(own).converted(element).is_failed()
        {
            return Value::Failed;
        }
        let convert = |entries: &[Entry<'a>], to: &Type| -> Vec<Entry<'a>> {
            entries.iter().map(|it| Entry { value: it.value.converted(to), ..it.clone() }).collect()
        };
        let (mut entries, mut shared) = (convert(&self.entries, element), element.clone());
        if element.holds(&Type::Any) {
            let types: Vec<Type> = entries.iter().map(|entry| entry.value.type_of()).collect();
            shared = match (Type::unify(&types), &self.element) {
                (Some(_), Some(own)) if types.is_empty() && *element == Type::Any => own.clone(),
                (Some(_), _) if types.is_empty() => element.clone(),
                (Some(shared), _) => shared,
                (None, _) if self.gap.is_none() => return Value::Failed,
                (None, _) => Type::Unknown,
            };
            entries = convert(&entries, &shared);
        }
        Builder { entries, gap: self.gap.clone() }.finish_as(kind, Some(shared))
    }
}
