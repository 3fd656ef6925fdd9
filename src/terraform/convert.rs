//! Converts a value to an input variable's declared type, which can change its keys and defaults.

use super::collection::Kind;
use super::{Env, Value};
use crate::syntax::Expr;
use crate::syntax::ast::{Call, ExprKind};

pub fn convert<'a>(env: &Env<'a>, value: &Value<'a>, declared: Expr<'a>) -> Value<'a> {
    env.scope.session.metered(|| {
        if let Some(choice) = value.across_options(|option| convert(env, option, declared)) {
            return choice;
        }
        let converted = match (&declared.node.kind, value.plain()) {
            (ExprKind::Call(call), Value::Collection(_)) => collection(env, value, declared, call),
            (_, Value::Number(_) | Value::Bool(_)) if declared.bare_text() == "string" => {
                value.as_text().map(Value::String)
            }
            (_, Value::String(_)) if declared.bare_text() == "number" => {
                value.as_number().map(Value::Number)
            }
            (_, Value::String(_)) if declared.bare_text() == "bool" => {
                value.as_bool().map(Value::Bool)
            }
            _ => None,
        };
        converted.unwrap_or_else(|| value.clone())
    })
}

fn collection<'a>(
    env: &Env<'a>,
    value: &Value<'a>,
    declared: Expr<'a>,
    call: &'a Call,
) -> Option<Value<'a>> {
    let inner = declared.child(call.arguments.first()?);
    let kind = match (call.name.as_str(), &inner.node.kind) {
        ("list", _) => Kind::List,
        ("set", _) => Kind::Set,
        ("map", _) => Kind::Map,
        ("object", ExprKind::Object(fields)) => {
            let fields = fields.iter().filter_map(|(name, field)| {
                let name = name.as_string()?;
                Some((
                    name,
                    object_field(
                        env,
                        value.attribute(name),
                        inner.child(field),
                        value.as_exact().is_some(),
                    ),
                ))
            });
            return Some(Value::map(fields));
        }
        _ => return None,
    };
    Some(value.transformed(kind, |entry| convert(env, &entry.value, inner)))
}

fn object_field<'a>(
    env: &Env<'a>,
    given: Value<'a>,
    declared: Expr<'a>,
    has_known_keys: bool,
) -> Value<'a> {
    let optional = match &declared.node.kind {
        ExprKind::Call(call) if call.name == "optional" && !call.arguments.is_empty() => call,
        _ => return convert(env, &given, declared),
    };
    let default =
        || env.eval_or_null(optional.arguments.get(1).map(|default| declared.child(default)));
    let value = match given.key_doubt() {
        _ if given.is_failed() || given.is_null() => default(),
        Some(doubt) if !has_known_keys => Value::one_of(doubt, vec![given, default()]),
        _ => given,
    };
    convert(env, &value, declared.child(&optional.arguments[0]))
}
