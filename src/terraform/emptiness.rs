//! Tells from the code alone that a `for_each` has no entries. Callers often pick one key out of a
//! large map of settings, and evaluating all of that map only to find the key missing is slow.

use super::Scope;
use crate::syntax::Expr;
use crate::syntax::ast::{ExprKind, Step, StepKind};
use std::cell::Cell;

/// After this many expressions, evaluation decides.
const MAX_EXPRESSIONS: usize = 128;

/// The keys that lead into a value. `None` stands for any key.
type Keys<'a> = [Option<&'a str>];

impl<'a> Scope<'a> {
    pub(super) fn is_written_empty(&'a self, map: Expr<'a>) -> bool {
        self.has_nothing_at(map, &[], &Cell::new(MAX_EXPRESSIONS))
    }

    /// Whether the part of `expr` at `keys` is certainly an empty map, or is missing.
    fn has_nothing_at(&'a self, expr: Expr<'a>, keys: &Keys<'a>, allowance: &Cell<usize>) -> bool {
        let Some(left) = allowance.get().checked_sub(1) else { return false };
        allowance.set(left);
        let holds =
            |inner, keys: &Keys<'a>| self.has_nothing_at(expr.child(inner), keys, allowance);
        let node = expr.node.unwrapped();
        match (&node.kind, node.as_reference()) {
            (ExprKind::Object(pairs), _) => match keys.split_first() {
                None => pairs.is_empty(),
                Some((wanted, rest)) => pairs.iter().all(|(key, value)| {
                    let both = key.as_string().and_then(comparable).zip(*wanted);
                    both.is_some_and(|(own, wanted)| own != wanted) || holds(value, rest)
                }),
            },
            (ExprKind::Conditional(parts), _) => parts[1..].iter().all(|it| holds(it, keys)),
            (ExprKind::Call(call), _) if !call.expands_last => {
                match (&*call.name, call.arguments.as_slice()) {
                    ("merge", maps) => maps.iter().all(|it| holds(it, keys)),
                    ("lookup", [map, key, default]) => {
                        let key = key.as_string().and_then(comparable);
                        holds(default, keys) && holds(map, &[&[key], keys].concat())
                    }
                    _ => false,
                }
            }
            (_, Some(("local", [name, steps @ ..]))) => {
                let local = name.name().and_then(|it| self.module.local(it));
                let own: Option<Vec<_>> = steps.iter().map(key_of).collect();
                local.zip(own).is_some_and(|(local, own)| {
                    self.has_nothing_at(local, &[&own, keys].concat(), allowance)
                })
            }
            // Further in, the defaults in a variable's type could add entries.
            (_, Some(("var", [name]))) if keys.is_empty() => name
                .name()
                .and_then(|it| self.map_passed_as(it))
                .is_some_and(|(scope, map)| scope.has_nothing_at(map, keys, allowance)),
            _ => false,
        }
    }

    /// The code that gives a called module's variable its value, unless its type could add keys.
    fn map_passed_as(&'a self, name: &str) -> Option<(&'a Self, Expr<'a>)> {
        let (call, variable) = (self.call()?, self.module.declaration("variable", "", name)?);
        variable.value("type").is_none_or(|it| it.text().starts_with("map(")).then_some(())?;
        let given = call.declaration.value(name).map(|it| (call.env.scope, it));
        given.or_else(|| Some((self, variable.value("default")?)))
    }
}

/// Other text has several spellings that Terraform takes as one.
fn comparable(key: &str) -> Option<&str> {
    key.is_ascii().then_some(key)
}

/// `None` for a step that is not a key.
fn key_of(step: &Step) -> Option<Option<&str>> {
    matches!(step.kind, StepKind::Attribute(_) | StepKind::Index(_))
        .then(|| step.name().and_then(comparable))
}

#[cfg(test)]
mod tests {
    use crate::terraform::tests::with_scope;

    const MODULE: &str = r#"
variable "stage" {}
locals {
  test   = { disks = {}, queues = { jobs = 1 } }
  live   = { topics = { news = 1 }, "caf\u00e9" = { a = 1 } }
  stages = { test = local.test, live = local.live }
  stage  = local.stages[var.stage]
  loop   = local.loop
}
"#;

    fn is_written_empty(expression: &str) -> bool {
        with_scope(MODULE, expression, |scope| {
            let is_empty = scope.is_written_empty(scope.module.local("it").unwrap());
            assert!(!is_empty || scope.local("it").entries().is_empty(), "{expression}");
            is_empty
        })
    }

    #[test]
    fn a_key_that_no_stage_fills_is_empty() {
        for expression in [
            "{}",
            "local.test.disks",
            r#"lookup(local.test, "topics", {})"#,
            r#"merge(lookup(local.stages.test, "files", {}), (local.test["disks"]))"#,
            r#"lookup(local.other[var.stage], "disks", {})
               other = { test = local.test, live = { topics = {} } }"#,
            r#"var.stage == "live" ? {} : local.test.disks"#,
        ] {
            assert!(is_written_empty(expression), "{expression}");
        }
    }

    #[test]
    fn whatever_may_have_an_entry_is_left_to_evaluation() {
        for expression in [
            r#"lookup(local.stage, "queues", {})"#,
            r#"lookup(local.stage, "topics", {})"#,
            r#"lookup(local.test, "files", { a = 1 })"#,
            r#"lookup(local.test, var.stage, {})"#,
            r#"lookup(local.live, "cafe\u0301", {})"#,
            r#"lookup({ (var.stage) = { a = 1 } }, "files", {})"#,
            r#"lookup(merge(local.test, var.stage), "files", {})"#,
            r#"var.stage == "live" ? local.live.topics : {}"#,
            "merge([local.live.topics]...)",
            "local.test[*].disks",
            "var.stage",
            "local.loop",
            "local.missing",
        ] {
            assert!(!is_written_empty(expression), "{expression}");
        }
    }
}
