//! Functions that pick the first value that works.

use crate::terraform::Doubt;
use crate::terraform::collection::Builder;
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
        ("coalesce", _) => {
            let is_usable = |value: &Value<'a>| match value.plain() {
                Value::Null => Some(false),
                Value::String(text) => Some(!text.is_empty()),
                _ => is_settled(value).or((!value.prefix().is_empty()).then_some(true)),
            };
            let result = first(arguments, is_usable);
            let has_string =
                arguments.iter().any(|argument| matches!(argument.plain(), Value::String(_)));
            match result.as_text() {
                Some(text) if has_string && result.origin().is_none() => Value::String(text),
                _ => result,
            }
        }
        ("coalescelist", _) => {
            first(arguments, |list| list.as_exact().map(|exact| !exact.entries.is_empty()))
        }
        ("lookup", [map, key]) => held_back(map.index(key), map),
        ("lookup", [map, _, _]) if map.is_null() => Value::Failed,
        ("lookup", [map, key, default]) => {
            let is_present = |value: &Value<'a>| match value.is_failed() {
                true => Some(false),
                false => (map.key_doubt().is_none() && key.is_known() || value.is_known())
                    .then_some(true),
            };
            let found = map.index(key);
            let result = match (is_present(&found), found.key_doubt()) {
                (Some(false), _) => default.clone(),
                (None, Some(doubt)) => Value::one_of(doubt, vec![found, default.clone()]),
                _ => found,
            };
            held_back(result, map)
        }
        _ => return None,
    })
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
            Builder { entries: result.entries(), gap }.finish(collection.kind)
        }
        (Some(doubt), Value::Unknown(_)) if result.origin().is_none() => {
            Value::one_of(doubt, vec![result])
        }
        _ => result,
    }
}
