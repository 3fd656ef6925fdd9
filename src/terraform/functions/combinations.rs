//! Functions that make one collection of several, whose elements may have to share a type.

use crate::terraform::collection::{Builder, Entry, Kind};
use crate::terraform::types::Type;
use crate::terraform::value::MAX_WEIGHT;
use crate::terraform::{Doubt, Value};
use std::collections::HashSet;

pub fn call<'a>(name: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    match (name, arguments) {
        ("merge", _) => merge(arguments),
        ("concat", _) => Some(concat(arguments)),
        ("setunion" | "setintersection" | "setsubtract", _) => of_sets(name, arguments),
        ("setproduct", _) => product(arguments),
        ("zipmap", [keys, values]) => zip(keys, values),
        _ => None,
    }
}

fn joined<'a>(parts: &[Value<'a>], kind: Kind, element: Option<Type>) -> Value<'a> {
    let mut builder = Builder::default();
    for part in parts {
        builder.extend(part);
        if builder.entries.len() > MAX_WEIGHT {
            return Value::too_large();
        }
    }
    if parts.iter().any(Value::is_failed) {
        Value::Failed
    } else {
        builder.finish_as(kind, element)
    }
}

fn merge<'a>(maps: &[Value<'a>]) -> Option<Value<'a>> {
    let is_map = |it: &Value<'a>| it.is_map() || matches!(it.plain(), Value::Unknown(_));
    let is_absent = |it: &Value<'a>| {
        let kind = it.type_of();
        it.is_null() && !kind.is_primitive() && !kind.is_sequence()
    };
    if let Some(odd) = maps.iter().find(|it| !is_map(it) && !is_absent(it)) {
        // Terraform stops checking types at a bare null.
        let is_checked = !maps.iter().any(|it| matches!(it.type_of(), Type::Any | Type::Unknown));
        return (is_checked && odd.is_known()).then_some(Value::Failed);
    }
    if !maps.is_empty()
        && maps.iter().all(|it| it.is_null() && matches!(it.type_of(), Type::Object(_)))
    {
        return None;
    }
    // The result is an object, unless all are maps of one type.
    let elements: Option<Vec<Type>> = maps.iter().map(Value::element).collect();
    let element = elements.and_then(|all| match all.iter().all(Type::is_exact) {
        true => all.first().filter(|first| all.iter().all(|it| it == *first)).cloned(),
        false => Some(Type::Unknown),
    });
    Some(joined(maps, Kind::Map, element))
}

/// The result is a tuple, unless all are lists that can share a type.
fn concat<'a>(lists: &[Value<'a>]) -> Value<'a> {
    let elements: Option<Vec<Type>> = lists.iter().map(Value::element).collect();
    let Some((elements, shared)) = elements.and_then(|all| Type::unify(&all).map(|it| (all, it)))
    else {
        return joined(lists, Kind::List, None);
    };
    let shared = if elements.iter().all(Type::is_exact) { shared } else { Type::Unknown };
    let target = Type::list(shared.clone());
    joined(
        &lists.iter().map(|it| it.converted(&target)).collect::<Vec<_>>(),
        Kind::List,
        Some(shared),
    )
}

fn of_sets<'a>(name: &str, sets: &[Value<'a>]) -> Option<Value<'a>> {
    let has_type = |set: &&Value<'a>| !set.is_empty() || set.element() != Some(Type::Any);
    let elements: Vec<Type> = sets.iter().filter(has_type).filter_map(Value::element).collect();
    let Some(shared) = Type::unify(&elements) else { return Some(Value::Failed) };
    let sets: Vec<Value<'a>> =
        sets.iter().map(|it| it.converted(&Type::set(shared.clone()))).collect();
    if name == "setunion" || sets.iter().any(Value::is_failed) {
        return Some(joined(&sets, Kind::Set, Some(shared)));
    }
    let mut result = sets[0].clone();
    for other in &sets[1..] {
        let others = other.as_exact()?.values().map(|value| value.as_text());
        let others: HashSet<_> = others.collect::<Option<_>>()?;
        result = result
            .filtered(|it| Some(others.contains(&it.as_text()?) == (name == "setintersection")));
    }
    Some(joined(&[result], Kind::Set, Some(shared)))
}

fn product<'a>(arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let mut rows: Vec<Vec<Value<'a>>> = vec![Vec::new()];
    let (mut kind, mut types) = (Kind::List, Vec::new());
    for argument in arguments {
        if argument.as_exact()?.kind == Kind::Set {
            kind = Kind::Set;
        }
        let factor = argument.converted(&Type::list(Type::Any));
        if factor.is_failed() {
            return Some(factor);
        }
        let factor = factor.as_exact()?;
        if rows.len() * factor.entries.len() * arguments.len() > MAX_WEIGHT {
            return Some(Value::too_large());
        }
        types.extend(factor.element.clone());
        rows = rows
            .iter()
            .flat_map(|row| factor.values().map(|value| [row.as_slice(), &[value]].concat()))
            .collect();
    }
    let rows = Value::list(rows.into_iter().map(Value::list));
    Some(joined(&[rows], kind, Some(Type::Tuple(types.into()))))
}

fn zip<'a>(keys: &Value<'a>, values: &Value<'a>) -> Option<Value<'a>> {
    if keys
        .as_exact()
        .zip(values.as_exact())
        .is_some_and(|(a, b)| a.entries.len() != b.entries.len())
    {
        return Some(Value::Failed);
    }
    let pair = |key: Entry<'a>| Entry { value: values.index(&key.key), key: key.value, ..key };
    let gap = Doubt::combine(keys.key_doubt().into_iter().chain(values.key_doubt()));
    let pairs = Builder { entries: keys.entries().into_iter().map(pair).collect(), gap };
    Some(pairs.finish_as(Kind::Map, values.element()))
}
