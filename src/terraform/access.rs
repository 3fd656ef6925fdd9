//! Attribute access, indexing and operators on values.

use super::Doubt;
use super::collection::{Collection, Kind};
use super::value::Value;
use crate::syntax::ast::{BinaryOperator, UnaryOperator};

impl<'a> Value<'a> {
    pub fn attribute(&self, name: &str) -> Self {
        self.index(&Self::string(name))
    }

    pub fn index(&self, key: &Self) -> Self {
        if key.is_failed() {
            return Self::Failed;
        }
        if let Some(choice) = self.across_options(|option| option.index(key)) {
            return choice;
        }
        let name = key.as_text().filter(|_| !matches!(key.plain(), Self::Number(_)));
        match (self.plain(), name) {
            (Self::Collection(collection), _) => collection.find(key),
            (Self::Resource(instance), Some(name)) => instance.attribute(&name),
            (Self::Module(scope), Some(name)) => scope.output(&name),
            (Self::Unknown(_), name) => self.opaque_part(name.as_deref()),
            (Self::Resource(_) | Self::Module(_), None) if !key.is_known() => {
                Self::derived(&[self.clone(), key.clone()], String::new())
            }
            _ => Self::Failed,
        }
    }

    pub(super) fn unary(&self, operator: UnaryOperator) -> Self {
        let result = match operator {
            UnaryOperator::Neg => self.as_number().map(|number| Self::Number(-number)),
            UnaryOperator::Not => self.as_bool().map(|value| Self::Bool(!value)),
        };
        result.unwrap_or_else(|| Self::derived(std::slice::from_ref(self), String::new()))
    }

    pub(super) fn binary(&self, operator: BinaryOperator, other: &Self) -> Self {
        let result = match operator {
            _ if self.is_failed() || other.is_failed() => None,
            BinaryOperator::Eq => self.equals(other).map(Self::Bool),
            BinaryOperator::NotEq => self.equals(other).map(|equal| Self::Bool(!equal)),
            BinaryOperator::And | BinaryOperator::Or => {
                let decisive = operator == BinaryOperator::Or;
                match [self.as_bool(), other.as_bool()] {
                    sides if sides.contains(&Some(decisive)) => Some(Self::Bool(decisive)),
                    [Some(_), Some(_)] => Some(Self::Bool(!decisive)),
                    _ => None,
                }
            }
            _ => self
                .as_number()
                .zip(other.as_number())
                .and_then(|(a, b)| arithmetic(operator, a, b)),
        };
        result.unwrap_or_else(|| {
            // Whether a collection is null does not depend on what it holds.
            let doubts = [(self, other), (other, self)]
                .map(|(it, rest)| if rest.is_null() { it.key_doubt() } else { it.doubt() });
            match Doubt::combine(doubts.into_iter().flatten()) {
                Some(doubt) if !self.is_failed() && !other.is_failed() => Self::unknown(doubt),
                _ => Self::derived(&[self.clone(), other.clone()], String::new()),
            }
        })
    }

    /// Terraform's `==`, which converts nothing.
    pub(super) fn equals(&self, other: &Self) -> Option<bool> {
        match (self.plain(), other.plain()) {
            (Self::Unknown(_), known) | (known, Self::Unknown(_)) => {
                let vague = if matches!(self.plain(), Self::Unknown(_)) { self } else { other };
                let differs = match known {
                    Self::Null => !vague.may_be_null(),
                    Self::String(_) => {
                        vague.alternatives().iter().all(|option| !option.may_equal(known))
                    }
                    _ => false,
                };
                differs.then_some(false)
            }
            (Self::Null, Self::Null) => Some(true),
            (Self::Bool(a), Self::Bool(b)) => Some(a == b),
            (Self::Number(a), Self::Number(b)) => Some(a == b),
            (Self::String(a), Self::String(b)) => Some(a == b),
            // Equal contents are not enough: a list never equals a tuple, and types are not tracked.
            (Self::Collection(_), Self::Collection(_)) => {
                (self.is_known() && other.is_known() && !self.same_as(other)).then_some(false)
            }
            (Self::Resource(_) | Self::Module(_), Self::Resource(_) | Self::Module(_)) => None,
            _ => Some(false),
        }
    }
}

fn arithmetic<'a>(operator: BinaryOperator, a: f64, b: f64) -> Option<Value<'a>> {
    let number = |result: f64| result.is_finite().then_some(Value::Number(result));
    match operator {
        BinaryOperator::Less => Some(Value::Bool(a < b)),
        BinaryOperator::LessEq => Some(Value::Bool(a <= b)),
        BinaryOperator::Greater => Some(Value::Bool(a > b)),
        BinaryOperator::GreaterEq => Some(Value::Bool(a >= b)),
        BinaryOperator::Plus => number(a + b),
        BinaryOperator::Minus => number(a - b),
        BinaryOperator::Mul => number(a * b),
        BinaryOperator::Div => number(a / b),
        BinaryOperator::Mod => number(a % b),
        _ => None,
    }
}

impl<'a> Collection<'a> {
    fn find(&self, key: &Value<'a>) -> Value<'a> {
        let exact = match self.kind {
            Kind::Map => key.as_text().and_then(|text| {
                let known = self
                    .entries
                    .partition_point(|entry| entry.key.as_text().is_some_and(|other| other < text));
                self.entries
                    .get(known)
                    .filter(|entry| entry.certain && entry.key.as_text() == Some(text))
            }),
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
