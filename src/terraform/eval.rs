//! Evaluates expressions as far as the configuration allows.

use super::collection::{Builder, Entry, Kind};
use super::value::Value;
use super::{Doubt, Hint};
use super::{Nested, Scope, functions};
use crate::syntax::Expr;
use crate::syntax::ast::{self, ExprKind, Step, StepKind};
use std::collections::BTreeMap;
use std::rc::Rc;

struct Binding<'a> {
    name: &'a str,
    value: Value<'a>,
    outer: Option<Rc<Binding<'a>>>,
}

/// A place to evaluate in: one instance of a module, and the `count`, `each` and iterator names.
#[derive(Clone)]
pub struct Env<'a> {
    pub scope: &'a Scope<'a>,
    bindings: Option<Rc<Binding<'a>>>,
}

impl<'a> Env<'a> {
    pub(super) fn new(scope: &'a Scope<'a>) -> Self {
        Self { scope, bindings: None }
    }

    /// Whether no `count`, `each` or iterator is bound.
    pub(super) fn is_bare(&self) -> bool {
        self.bindings.is_none()
    }

    pub(super) fn bind(&self, name: &'a str, value: Value<'a>) -> Self {
        let outer = self.bindings.clone();
        Self { scope: self.scope, bindings: Some(Rc::new(Binding { name, value, outer })) }
    }

    /// Binds `name` as `each` or a dynamic block's iterator is bound.
    pub(super) fn bind_entry(&self, name: &'a str, entry: &Entry<'a>) -> Self {
        self.bind(name, Value::map([("key", entry.key.clone()), ("value", entry.value.clone())]))
    }

    /// Where to evaluate the content of each block that `nested` may stand for.
    pub fn expand(&self, nested: &Nested<'a>) -> Vec<Self> {
        let Some(dynamic) = nested.dynamic else {
            return vec![self.clone()];
        };
        let entries = self.eval(dynamic.for_each).entries();
        entries.iter().map(|entry| self.bind_entry(dynamic.iterator, entry)).collect()
    }

    /// An argument that is not set is null.
    pub fn eval_or_null(&self, expr: Option<Expr<'a>>) -> Value<'a> {
        expr.map_or(Value::Null, |expr| self.eval(expr))
    }

    pub fn eval(&self, expr: Expr<'a>) -> Value<'a> {
        self.scope.session.metered(|| {
            let value = self.eval_kind(expr);
            self.scope.assumed(expr, &value).unwrap_or(value)
        })
    }

    fn eval_kind(&self, expr: Expr<'a>) -> Value<'a> {
        let eval = |inner: &'a ast::Expr| self.eval(expr.child(inner));
        match &expr.node.kind {
            ExprKind::Null => Value::Null,
            ExprKind::Bool(value) => Value::Bool(*value),
            ExprKind::Number(number) => Value::Number(*number),
            ExprKind::String(text) => Value::string(text),
            ExprKind::Opaque => Value::unknown(Doubt::new("a heredoc with trimmed whitespace")),
            ExprKind::Template(parts) => {
                self.charged(functions::concatenate(&parts.iter().map(eval).collect::<Vec<_>>()))
            }
            ExprKind::Wrapped(inner) => eval(inner),
            ExprKind::Tuple(items) => Value::list(items.iter().map(eval)),
            ExprKind::Object(pairs) => {
                let entries = pairs.iter().map(|(key, value)| Entry::new(eval(key), eval(value)));
                Builder { entries: entries.collect(), gap: None }.finish(Kind::Map)
            }
            ExprKind::Variable(name) => self.reference(expr, name, &[]),
            ExprKind::Traversal(root, steps) => match &root.kind {
                ExprKind::Variable(name) => self.reference(expr, name, steps),
                _ => self.traverse(expr, eval(root), steps),
            },
            ExprKind::Call(call) => self.call(expr, call),
            ExprKind::Unary(operator, operand) => eval(operand).unary(*operator),
            ExprKind::Binary(operator, operands) => {
                let [left, right] = operands.each_ref().map(|operand| self.charged(eval(operand)));
                left.binary(*operator, &right)
            }
            ExprKind::Conditional(parts) => self.conditional(expr, parts),
            ExprKind::For(each) => self.for_expression(expr, each),
        }
    }

    /// Work on a value takes time in proportion to its size.
    fn charged(&self, value: Value<'a>) -> Value<'a> {
        self.scope.session.charge(value.summary().steps());
        value
    }

    fn conditional(&self, expr: Expr<'a>, [condition, yes, no]: &'a [ast::Expr; 3]) -> Value<'a> {
        let eval = |inner: &'a ast::Expr| self.eval(expr.child(inner));
        let condition = eval(condition);
        let (taken, other) = match (condition.as_bool(), condition.doubt()) {
            (Some(true), _) => (eval(yes), no),
            (Some(false), _) => (eval(no), yes),
            (None, Some(doubt)) if !condition.is_failed() => {
                return Value::one_of(doubt, vec![eval(yes), eval(no)]);
            }
            (None, _) => return Value::Failed,
        };
        // Both results take one type, and a string wins over a number or bool.
        let is_convertible = matches!(taken, Value::Number(_) | Value::Bool(_));
        match taken.as_text() {
            Some(text) if is_convertible && matches!(eval(other).plain(), Value::String(_)) => {
                Value::String(text)
            }
            _ => taken,
        }
    }

    fn reference(&self, expr: Expr<'a>, root: &str, steps: &'a [Step]) -> Value<'a> {
        let mut bindings =
            std::iter::successors(self.bindings.as_deref(), |binding| binding.outer.as_deref());
        if let Some(binding) = bindings.find(|binding| binding.name == root) {
            return self.traverse(expr, binding.value.clone(), steps);
        }
        let name = |index: usize| steps.get(index).and_then(Step::name);
        let (value, used) = match (root, name(0), name(1)) {
            ("var", Some(name), _) => (self.scope.variable(name), 1),
            ("local", Some(name), _) => (self.scope.local(name), 1),
            ("module", Some(name), _) => (self.scope.declared("module", "", name), 1),
            ("data", Some(type_name), Some(name)) => {
                (self.scope.declared("data", type_name, name), 2)
            }
            ("terraform" | "path" | "count" | "each" | "dependency" | "include", ..)
            | (_, None, _) => {
                return Value::unknown(Doubt::new(expr.text()).with_hint(Hint::State));
            }
            (type_name, Some(name), _) => (self.scope.declared("resource", type_name, name), 1),
        };
        self.traverse(expr, value, &steps[used..])
    }

    fn traverse(&self, expr: Expr<'a>, mut value: Value<'a>, mut steps: &'a [Step]) -> Value<'a> {
        while let Some((step, rest)) = steps.split_first() {
            steps = rest;
            if value.as_exact().is_none() {
                value = self.charged(value);
            }
            value = match &step.kind {
                StepKind::Attribute(name) => value.attribute(name),
                StepKind::Index(key) => match self.eval(expr.child(key)) {
                    key if key.is_known() => value.index(&key),
                    key => self.charged(value).index(&key),
                },
                StepKind::LegacyIndex(index) => value.index(&Value::Number(*index as f64)),
                StepKind::FullSplat => return self.splat(expr, &value, rest),
                StepKind::AttributeSplat => {
                    let is_inside = |step: &&Step| {
                        matches!(step.kind, StepKind::Attribute(_) | StepKind::LegacyIndex(_))
                    };
                    let (inside, after) = rest.split_at(rest.iter().take_while(is_inside).count());
                    steps = after;
                    self.splat(expr, &value, inside)
                }
            };
        }
        value
    }

    fn splat(&self, expr: Expr<'a>, value: &Value<'a>, steps: &'a [Step]) -> Value<'a> {
        let list = match value.plain() {
            Value::Failed => return Value::Failed,
            Value::Null => Value::list([]),
            Value::Collection(collection) if collection.kind != Kind::Map => value.clone(),
            Value::Unknown(_) => value.clone(),
            _ => Value::list([value.clone()]),
        };
        let each = |entry: &Entry<'a>| {
            self.scope.session.metered(|| self.traverse(expr, entry.value.clone(), steps))
        };
        list.transformed(Kind::List, each)
    }

    fn call(&self, expr: Expr<'a>, call: &'a ast::Call) -> Value<'a> {
        let mut arguments: Vec<Value<'a>> =
            call.arguments.iter().map(|argument| self.eval(expr.child(argument))).collect();
        if let Some(result) =
            super::terragrunt::function(self.scope, expr.file, &call.name, &arguments)
        {
            return result;
        }
        if functions::reads_whole_arguments(&call.name, &arguments) {
            self.scope
                .session
                .charge(arguments.iter().map(|argument| argument.summary().steps()).sum());
        }
        if let Some(last) = arguments.pop_if(|_| call.expands_last) {
            match last.as_exact() {
                Some(list) => arguments.extend(list.values()),
                None => return functions::call_with_vague_arguments(&call.name, arguments, last),
            }
        }
        functions::call(&call.name, &arguments)
    }

    fn for_expression(&self, expr: Expr<'a>, each: &'a ast::For) -> Value<'a> {
        let collection = self.eval(expr.child(&each.collection));
        if !collection.is_iterable() {
            return if collection.is_known() {
                Value::Failed
            } else {
                Value::derived(&[collection], String::new())
            };
        }
        let mut result = Builder { entries: Vec::new(), gap: collection.key_doubt() };
        for entry in collection.entries() {
            let mut env = self.bind(&each.value_name, entry.value);
            if let Some(name) = &each.key_name {
                env = env.bind(name, entry.key);
            }
            let condition = each
                .condition
                .as_ref()
                .map_or(Value::Bool(true), |condition| env.eval(expr.child(condition)));
            match condition.as_bool() {
                Some(false) => continue,
                None if entry.certain && condition.is_failed() => return Value::Failed,
                _ => result.add_doubt(condition.doubt()),
            }
            result.entries.push(Entry {
                key: env.eval_or_null(each.key.as_ref().map(|key| expr.child(key))),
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
