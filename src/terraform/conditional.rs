//! Evaluates `a ? b : c`. Both results take one type, and if either is hidden, so is the other.

use super::types::Type;
use super::{Doubt, Env, Value};
use crate::syntax::Expr;
use crate::syntax::ast::{self, ExprKind, Step, StepKind};

impl<'a> Env<'a> {
    pub(super) fn conditional(
        &self,
        expr: Expr<'a>,
        [condition, yes, no]: &'a [ast::Expr; 3],
    ) -> Value<'a> {
        let condition = self.eval(expr.child(condition)).operand(&Type::Bool);
        if condition.is_failed() {
            return condition;
        }
        let [yes, no] = [(yes, true), (no, false)].map(|(node, when)| {
            let eval = |env: &Self| env.eval(expr.child(node));
            let (value, risks) = match condition.as_bool() == Some(when) {
                true => (eval(self), Vec::new()),
                false => self.with_risks(eval),
            };
            Branch { node, may_fail: !risks.is_empty(), value }
        });
        let are_sets = [&yes, &no].iter().all(|it| matches!(it.value.type_of(), Type::Set(_)));
        let [yes_type, no_type] =
            [&yes, &no].map(|it| if are_sets { it.value.type_of() } else { it.type_of() });
        let may_fail = yes.may_fail || no.may_fail;
        let (yes, no) = (yes.value, no.value);
        let shared = match (&yes_type, &no_type) {
            (Type::Any, other) | (other, Type::Any) => Some(other.clone()),
            _ => Type::unify([&yes_type, &no_type]),
        };
        let Some(shared) = shared else {
            // A branch that turns out to fail has no type to disagree with.
            let doubts =
                [&yes, &no].into_iter().filter(|it| !it.is_failed()).filter_map(Value::doubt);
            let doubts = doubts.chain(may_fail.then(Doubt::of_type));
            return Doubt::combine(doubts).map_or(Value::Failed, Value::unknown);
        };
        let is_alone = yes_type == Type::Any || no_type == Type::Any;
        let convert = |value: &Value<'a>| match is_alone && !value.is_null() {
            true => value.clone(),
            false => self.charged(value.converted(&shared)),
        };
        match (condition.as_bool(), condition.doubt()) {
            (None, Some(doubt)) if shared.is_exact() => {
                Value::one_of(doubt, vec![convert(&yes), convert(&no)])
            }
            (None, Some(doubt)) => Value::one_of(doubt, vec![yes.clone(), no.clone()]),
            (when, _) => {
                let is_clear =
                    || is_alone || [&yes_type, &no_type, &shared].iter().all(|it| it.is_exact());
                self.note_risk(|| (!is_clear()).then(Doubt::of_type));
                let taken = convert(if when == Some(true) { &yes } else { &no });
                taken.hidden_by([&yes, &no].into_iter().filter_map(Value::key_doubt))
            }
        }
    }
}

struct Branch<'a> {
    node: &'a ast::Expr,
    value: Value<'a>,
    /// Whether it might fail without being taken, which Terraform allows.
    may_fail: bool,
}

impl Branch<'_> {
    /// A branch that fails has a type too, which only some kinds of expression give away.
    fn type_of(&self) -> Type {
        let is_splat =
            |step: &Step| matches!(step.kind, StepKind::FullSplat | StepKind::AttributeSplat);
        let has_failed = self.value.is_failed();
        match (&self.node.unwrapped().kind, self.value.type_of()) {
            (ExprKind::Template(_), _) => Type::String,
            (ExprKind::Call(_), _) if has_failed => Type::Any,
            (ExprKind::Traversal(root, steps), _)
                if has_failed && root.as_reference().is_some() && !steps.iter().any(is_splat) =>
            {
                Type::Any
            }
            (ExprKind::Tuple(_) | ExprKind::Object(_), own) => own,
            (_, own) if !self.may_fail => own,
            (_, Type::List(_) | Type::Tuple(_)) => Type::list(Type::Unknown),
            _ => Type::Unknown,
        }
    }
}
