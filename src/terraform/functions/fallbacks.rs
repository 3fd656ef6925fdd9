//! Functions that pick the first value that works.

use crate::terraform::Doubt;
use crate::terraform::collection::{Builder, Kind};
use crate::terraform::types::Type;
use crate::terraform::value::Value;

pub fn call<'a>(name: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    Some(match (name, arguments) {
        ("try", _) => {
            let result =
                first(
                    arguments,
                    |value| if value.is_failed() { Some(false) } else { is_settled(value) },
                );
            held_back(result.clone(), &result)
        }
        ("can", [value]) if value.is_failed() || value.is_known() => Value::Bool(value.is_known()),
        ("coalesce", _) => coalesce(arguments),
        ("coalescelist", _) => {
            let is_list = |list: &Value<'a>| match list.plain() {
                Value::Collection(it) => it.kind == Kind::List,
                Value::Null => matches!(list.type_of(), Type::List(_) | Type::Tuple(_)),
                other => matches!(other, Value::Unknown(_)),
            };
            if !arguments.iter().all(is_list) {
                let is_clear =
                    arguments.iter().all(|it| it.is_known() && it.type_of() != Type::Unknown);
                return is_clear.then_some(Value::Failed);
            }
            first(arguments, |list| {
                (list.is_null() || list.as_exact().is_some()).then(|| !list.is_empty())
            })
        }
        ("lookup", [map, key]) => held_back(map.index(key), map),
        ("lookup", [map, key, default]) => held_back(lookup(map, key, default), map),
        _ => return None,
    })
}

fn coalesce<'a>(arguments: &[Value<'a>]) -> Value<'a> {
    let types: Vec<Type> = arguments.iter().map(Value::type_of).collect();
    let Some(shared) = Type::unify(&types) else { return Value::Failed };
    let is_usable = |value: &Value<'a>| match value.plain() {
        Value::Null => Some(false),
        Value::String(text) => Some(!text.is_empty()),
        _ => is_settled(value).or((!value.prefix().is_empty()).then_some(true)),
    };
    // Terraform passes over an argument that does not convert.
    let result = first(arguments, is_usable);
    let has_rivals = types.iter().filter(|it| **it != Type::Any).count() > 1;
    match result.converted(&shared) {
        converted if converted.is_failed() && !result.is_failed() => Value::of_unclear_type(),
        _ if has_rivals && !shared.is_exact() && types.iter().all(Type::is_exact) => {
            Value::derived(arguments, String::new())
        }
        converted => converted,
    }
}

fn lookup<'a>(map: &Value<'a>, key: &Value<'a>, default: &Value<'a>) -> Value<'a> {
    // The default takes the type of a map's elements, and must fit even if it is not used.
    let default = match map.element() {
        Some(element) if element.is_exact() => default.converted(&element),
        Some(_) if default.as_text().is_some() => default.converted(&Type::Unknown),
        _ => default.clone(),
    };
    let found = map.index(key);
    let is_present = map.key_doubt().is_none() && key.is_known() || found.is_known();
    match found.key_doubt() {
        _ if found.is_failed() || default.is_failed() => {
            default.hidden_by(key.doubt().into_iter().chain(map.key_doubt()))
        }
        Some(doubt) if !is_present => Value::one_of(doubt, vec![found, default]),
        _ => found,
    }
}

fn is_settled(value: &Value<'_>) -> Option<bool> {
    (value.origin().is_some() || !matches!(value.plain(), Value::Unknown(_))).then_some(true)
}

/// The first argument that `is_usable`, or a choice of those that might be.
fn first<'a>(arguments: &[Value<'a>], is_usable: impl Fn(&Value<'a>) -> Option<bool>) -> Value<'a> {
    let mut options = Vec::new();
    let mut doubts = Vec::new();
    for argument in arguments {
        match is_usable(argument) {
            Some(false) => continue,
            Some(true) => {
                options.push(argument.clone());
                break;
            }
            None => {
                doubts.extend(argument.key_doubt());
                options.push(argument.clone());
            }
        }
    }
    match Doubt::combine(doubts) {
        Some(doubt) => Value::one_of(doubt, options),
        None => options.pop().unwrap_or(Value::Failed),
    }
}

/// While it plans, Terraform leaves all of a `try` or `lookup` unknown if any part of `input` is.
/// That takes the keys of a collection with it.
fn held_back<'a>(result: Value<'a>, input: &Value<'a>) -> Value<'a> {
    let is_object = matches!(input.plain(), Value::Resource(_) | Value::Module(_));
    match (input.doubt().filter(|doubt| doubt.apply_time && !is_object), result.plain()) {
        (Some(doubt), Value::Collection(collection)) => {
            let gap = Doubt::combine([doubt].into_iter().chain(collection.gap.clone()));
            Builder { entries: result.entries(), gap }
                .finish_as(collection.kind, collection.element.clone())
        }
        (Some(doubt), Value::Unknown(_)) if result.origin().is_none() => {
            Value::one_of(doubt, vec![result])
        }
        _ => result,
    }
}
