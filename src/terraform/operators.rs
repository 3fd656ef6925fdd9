//! Unary and binary operators.

use super::collection::Kind;
use super::types::Type;
use super::{Doubt, Value};
use crate::syntax::ast::{BinaryOperator, UnaryOperator};

impl<'a> Value<'a> {
    /// This value as an operand or a condition, which may not be null.
    pub(super) fn operand(&self, wanted: &Type) -> Self {
        if self.is_null() { Self::Failed } else { self.converted(wanted) }
    }

    pub(super) fn unary(&self, operator: UnaryOperator) -> Self {
        let wanted = if operator == UnaryOperator::Neg { Type::Number } else { Type::Bool };
        let operand = self.operand(&wanted);
        let result = match operator {
            UnaryOperator::Neg => operand.negated(),
            UnaryOperator::Not => operand.as_bool().map(|value| Self::Bool(!value)),
        };
        result.unwrap_or_else(|| Self::derived(&[operand], String::new()).retyped(wanted))
    }

    pub(super) fn binary(&self, operator: BinaryOperator, other: &Self, has_literal: bool) -> Self {
        use BinaryOperator::{And, Eq, Greater, GreaterEq, Less, LessEq, NotEq, Or};
        let result = match operator {
            And | Or => self.logic(other, operator == Or),
            Eq | NotEq => self.equality(other, operator == Eq),
            _ => {
                let operands = [self, other].map(|operand| operand.operand(&Type::Number));
                let [a, b] = &operands;
                let holds =
                    |test: fn(_) -> bool| (a.compare(b).map(test).map(Self::Bool), Type::Bool);
                let (result, result_type) = match operator {
                    Less => holds(std::cmp::Ordering::is_lt),
                    LessEq => holds(std::cmp::Ordering::is_le),
                    Greater => holds(std::cmp::Ordering::is_gt),
                    GreaterEq => holds(std::cmp::Ordering::is_ge),
                    _ => (a.arithmetic(operator, b, has_literal), Type::Number),
                };
                result.unwrap_or_else(|| Self::undecided(&operands, result_type))
            }
        };
        result.hidden_by([self, other].into_iter().filter_map(Self::doubt))
    }

    fn undecided(operands: &[Self; 2], result_type: Type) -> Self {
        match Doubt::combine(operands.iter().filter_map(Self::doubt)) {
            Some(doubt) if !operands.iter().any(Self::is_failed) => Self::unknown(doubt),
            _ => Self::derived(operands, String::new()),
        }
        .retyped(result_type)
    }

    /// Since Terraform 1.12 a side that is `decisive` settles it, even if the other side fails.
    fn logic(&self, other: &Self, decisive: bool) -> Self {
        let sides = [self, other].map(|side| side.converted(&Type::Bool));
        match sides.each_ref().map(Self::as_bool) {
            [Some(a), Some(b)] => Self::Bool(if decisive { a || b } else { a && b }),
            known if known.contains(&Some(decisive)) => Self::Bool(decisive),
            _ if sides.iter().all(|side| side.is_failed() || side.as_bool().is_some()) => {
                Self::Failed
            }
            _ => {
                let doubts = sides.iter().filter(|side| !side.is_failed()).filter_map(Self::doubt);
                let doubt = Doubt::combine(doubts).unwrap_or_else(Doubt::of_type);
                Self::unknown(doubt).retyped(Type::Bool)
            }
        }
    }

    fn equality(&self, other: &Self, is_wanted: bool) -> Self {
        if self.is_failed() || other.is_failed() {
            return Self::Failed;
        }
        if let Some(equal) = self.equals(other) {
            return Self::Bool(equal == is_wanted);
        }
        // Whether a collection is null does not depend on what it holds.
        let doubts = [(self, other), (other, self)]
            .map(|(it, rest)| if rest.is_null() { it.key_doubt() } else { it.doubt() });
        let doubt = Doubt::combine(doubts.into_iter().flatten()).unwrap_or_else(Doubt::of_type);
        Self::unknown(doubt).retyped(Type::Bool)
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
                    _ => self.compare(other).is_some(),
                };
                differs.then_some(false)
            }
            (Self::Null, Self::Null) => Some(true),
            _ if self.is_loose() || other.is_loose() => (!self.same_as(other)).then_some(false),
            (Self::Bool(a), Self::Bool(b)) => Some(a == b),
            (Self::Number(a), Self::Number(b)) => Some(a == b),
            (Self::String(a), Self::String(b)) => Some(a == b),
            (Self::Collection(a), Self::Collection(b)) if a.gap.is_none() && b.gap.is_none() => {
                let has_same_keys = (a.kind == Kind::Map) == (b.kind == Kind::Map)
                    && a.entries.len() == b.entries.len();
                let (ours, theirs) = (self.type_of(), other.type_of());
                match () {
                    () if !has_same_keys => Some(false),
                    () if !self.is_known() || !other.is_known() => None,
                    () if !self.same_as(other) => Some(false),
                    // A list never equals a tuple.
                    () => (ours.is_exact() && theirs.is_exact()).then(|| ours == theirs),
                }
            }
            (
                Self::Collection(_) | Self::Resource(_) | Self::Module(_),
                Self::Collection(_) | Self::Resource(_) | Self::Module(_),
            ) => None,
            _ => Some(false),
        }
    }
}
