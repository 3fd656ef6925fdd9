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
        let branches = [(yes, true), (no, false)];
        let values = branches.map(|(branch, when)| {
            let env = if condition.as_bool() == Some(!when) { &self.without_risk() } else { self };
            env.eval(expr.child(branch))
        });
        let are_sets = values.iter().all(|it| matches!(it.type_of(), Type::Set(_)));
        let [yes_type, no_type] =
            [0, 1].map(|at| match condition.as_bool() == Some(branches[at].1) || are_sets {
                true => values[at].type_of(),
                false => type_if_skipped(branches[at].0, &values[at]),
            });
        let [yes, no] = values;
        let shared = match (&yes_type, &no_type) {
            (Type::Any, other) | (other, Type::Any) => Some(other.clone()),
            _ => Type::unify([&yes_type, &no_type]),
        };
        let Some(shared) = shared else {
            // A branch that turns out to fail has no type to disagree with.
            let doubts =
                [&yes, &no].into_iter().filter(|it| !it.is_failed()).filter_map(Value::doubt);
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

/// A branch that fails, or may, has a type too, which only some kinds of expression give away.
fn type_if_skipped(branch: &ast::Expr, value: &Value<'_>) -> Type {
    let is_splat =
        |step: &Step| matches!(step.kind, StepKind::FullSplat | StepKind::AttributeSplat);
    match &branch.unwrapped().kind {
        ExprKind::Call(_) if !value.is_known() && !value.is_failed() => match value.type_of() {
            Type::List(_) | Type::Tuple(_) => Type::list(Type::Unknown),
            Type::Map(_) | Type::Object(_) => Type::map(Type::Unknown),
            _ => Type::Unknown,
        },
        _ if !value.is_failed() => value.type_of(),
        ExprKind::Template(_) => Type::String,
        ExprKind::Call(_) => Type::Any,
        ExprKind::Traversal(root, steps)
            if root.as_reference().is_some() && !steps.iter().any(is_splat) =>
        {
            Type::Any
        }
        _ => Type::Unknown,
    }
}
