//! Evaluates `[for ...]` and `{ for ... }`.

use super::Env;
use super::collection::{Builder, Entry, Kind};
use super::types::Type;
use super::{Doubt, Value};
use crate::syntax::{Expr, ast};
use std::collections::BTreeMap;
use std::rc::Rc;

impl<'a> Env<'a> {
    pub(super) fn for_expression(&self, expr: Expr<'a>, each: &'a ast::For) -> Value<'a> {
        let collection = self.eval(expr.child(&each.collection));
        if !collection.is_iterable() {
            return if collection.is_known() {
                Value::Failed
            } else {
                Value::derived(&[collection], String::new())
            };
        }
        let bind = |key: Value<'a>, value: Value<'a>| {
            let env = self.bind(&each.value_name, value);
            each.key_name.as_ref().map_or_else(|| env.clone(), |name| env.bind(name, key))
        };
        let condition_in = |env: &Self| match &each.condition {
            Some(condition) => env.eval(expr.child(condition)).operand(&Type::Bool),
            None => Value::Bool(true),
        };
        // Terraform tries the condition once, even if there is nothing to go over.
        if self.is_tried() && collection.is_empty() {
            let anything = Doubt::new("any element");
            let env = bind(Value::unknown(anything.clone()), Value::unknown(anything.clone()));
            let (condition, risks) = env.with_risks(condition_in);
            let risk = risks.into_iter().find(|it| *it != anything);
            self.note_risk(|| risk.or_else(|| condition.is_failed().then(Doubt::of_type)));
        }
        let mut result = Builder { entries: Vec::new(), gap: collection.key_doubt() };
        for entry in collection.entries() {
            let env = bind(entry.key, entry.value);
            let condition = condition_in(&env);
            match condition.as_bool() {
                Some(false) => continue,
                None if entry.certain && condition.is_failed() => return Value::Failed,
                _ => result.add_doubt(condition.doubt()),
            }
            result.entries.push(Entry {
                key: each
                    .key
                    .as_ref()
                    .map_or(Value::Null, |key| env.eval(expr.child(key)).operand(&Type::String)),
                value: env.eval(expr.child(&each.value)),
                certain: entry.certain && condition.is_known(),
            });
        }
        match each.key {
            None => result.finish(Kind::List),
            Some(_) if each.groups => group(result),
            Some(_) => {
                // Unlike an object literal, a `for` may not repeat a key.
                let count = result.entries.len();
                let map = result.finish(Kind::Map);
                if map.as_exact().is_some_and(|exact| exact.entries.len() < count) {
                    Value::Failed
                } else {
                    map
                }
            }
        }
    }
}

fn group<'a>(flat: Builder<'a>) -> Value<'a> {
    let vague_keys = flat.entries.iter().filter_map(|entry| entry.key.doubt());
    let gap = Doubt::combine(flat.gap.into_iter().chain(vague_keys));
    let mut groups: BTreeMap<Option<Rc<str>>, Vec<Entry<'a>>> = BTreeMap::new();
    for entry in flat.entries {
        groups.entry(entry.key.as_text()).or_default().push(entry);
    }
    let entries = groups.into_iter().map(|(text, entries)| Entry {
        key: text.map_or_else(
            || Value::derived(&[entries[0].key.clone()], String::new()),
            Value::String,
        ),
        certain: entries.iter().any(|entry| entry.certain),
        value: Builder { entries, gap: gap.clone() }.finish(Kind::List),
    });
    Builder { entries: entries.collect(), gap }.finish(Kind::Map)
}
