//! Functions over lists, sets and maps. They keep what is known of a partly known collection.

use crate::terraform::Doubt;
use crate::terraform::collection::{Builder, Entry, Kind};
use crate::terraform::value::{MAX_WEIGHT, Value};
use std::collections::HashSet;

/// Terraform's own limit on `range`.
const MAX_RANGE: usize = 1024;

pub fn call<'a>(name: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let are_collections =
        arguments.iter().all(|argument| argument.is_iterable() || argument.is_null());
    match (name, arguments) {
        ("merge", _) if are_collections => Some(joined(arguments, Kind::Map)),
        ("concat", _) if are_collections => Some(joined(arguments, Kind::List)),
        ("setunion", _) if are_collections => Some(joined(arguments, Kind::Set)),
        ("tomap" | "tolist" | "toset", [value]) if value.is_null() => Some(Value::Null),
        ("range", _) => range(arguments),
        ("list", _) => Some(Value::list(arguments.to_vec())),
        ("map", _) if arguments.len().is_multiple_of(2) => {
            let entries =
                arguments.chunks(2).map(|pair| Entry::new(pair[0].clone(), pair[1].clone()));
            Some(Builder { entries: entries.collect(), gap: None }.finish(Kind::Map))
        }
        ("setproduct", _) => product(arguments),
        (_, [collection]) if collection.is_iterable() => of_one(name, collection),
        (_, [collection, rest @ ..]) if collection.is_iterable() => {
            with_arguments(name, collection, rest)
        }
        _ => None,
    }
}

fn joined<'a>(parts: &[Value<'a>], kind: Kind) -> Value<'a> {
    let mut builder = Builder::default();
    for part in parts {
        builder.extend(part);
        if builder.entries.len() > MAX_WEIGHT {
            return Value::too_large();
        }
    }
    builder.finish(kind)
}

fn of_one<'a>(name: &str, collection: &Value<'a>) -> Option<Value<'a>> {
    let converted = |kind: Kind| match collection.plain() {
        // It might be null, and then stays null.
        Value::Unknown(unknown) if kind == Kind::Map || unknown.options.is_empty() => {
            collection.clone()
        }
        _ => unify(collection).regrouped(kind),
    };
    Some(match name {
        "tolist" => converted(Kind::List),
        "toset" => converted(Kind::Set),
        "tomap" => converted(Kind::Map),
        "keys" => collection.transformed(Kind::List, |entry| entry.key.clone()),
        "values" => collection.regrouped(Kind::List),
        "length" => match collection.as_exact() {
            Some(exact) => Value::Number(exact.entries.len() as f64),
            None => Value::unknown(collection.key_doubt()?),
        },
        "flatten" => {
            let mut flat = Builder::default();
            flatten(collection, true, &mut flat);
            flat.finish(Kind::List)
        }
        "compact" => filtered(collection, |value| match value.as_text() {
            Some(text) => Some(!text.is_empty()),
            None if value.is_null() => Some(false),
            None => (!value.prefix().is_empty()).then_some(true),
        }),
        "distinct" => {
            let mut seen = HashSet::new();
            filtered(&unify(collection), |value| value.as_text().map(|text| seen.insert(text)))
        }
        "one" => match collection.as_exact().map(|exact| exact.entries.as_slice()) {
            Some([]) => Value::Null,
            Some([only]) => only.value.clone(),
            Some(_) => Value::Failed,
            None => {
                let options = collection.entries().into_iter().map(|entry| entry.value);
                Value::one_of(collection.key_doubt()?, options.chain([Value::Null]).collect())
            }
        },
        "reverse" => Value::list(
            collection.as_exact()?.entries.iter().rev().map(|entry| entry.value.clone()),
        ),
        "sort" => {
            let mut texts = collection
                .as_exact()?
                .values()
                .map(|value| value.as_text())
                .collect::<Option<Vec<_>>>()?;
            texts.sort();
            Value::list(texts.into_iter().map(Value::String))
        }
        "alltrue" | "anytrue" => {
            let values = collection
                .as_exact()?
                .values()
                .map(|value| value.as_bool())
                .collect::<Option<Vec<_>>>()?;
            Value::Bool(if name == "anytrue" {
                values.contains(&true)
            } else {
                !values.contains(&false)
            })
        }
        _ => return None,
    })
}

fn with_arguments<'a>(name: &str, collection: &Value<'a>, rest: &[Value<'a>]) -> Option<Value<'a>> {
    Some(match (name, rest) {
        ("element", [index]) => match (collection.as_exact(), index.as_index()) {
            (Some(exact), _) if exact.entries.is_empty() => Value::Failed,
            (Some(exact), Some(index)) => exact.entries[index % exact.entries.len()].value.clone(),
            _ => {
                let doubt =
                    Doubt::combine(index.doubt().into_iter().chain(collection.key_doubt()))?;
                Value::one_of(
                    doubt,
                    collection.entries().into_iter().map(|entry| entry.value).collect(),
                )
            }
        },
        ("contains", [wanted]) => {
            let matches: Vec<Option<bool>> =
                collection.as_exact()?.values().map(|value| value.equals(wanted)).collect();
            let is_found = matches.contains(&Some(true));
            (is_found || !matches.contains(&None)).then_some(Value::Bool(is_found))?
        }
        ("index", [wanted]) if collection.is_known() && wanted.as_text().is_some() => {
            let position = collection
                .as_exact()?
                .values()
                .position(|value| value.equals(wanted) == Some(true));
            position.map_or(Value::Failed, |position| Value::Number(position as f64))
        }
        // The bounds give the length, even where nothing is known of the list.
        ("slice", [start, end]) if collection.as_exact().is_none() => {
            let indexes = start.as_index()?..end.as_index().filter(|end| *end <= 256)?;
            Value::list(indexes.map(|index| collection.index(&Value::Number(index as f64))))
        }
        ("slice", [start, end]) => {
            let entries = collection.as_exact()?.entries.get(start.as_index()?..end.as_index()?);
            entries.map_or(Value::Failed, |entries| {
                Value::list(entries.iter().map(|entry| entry.value.clone()))
            })
        }
        ("zipmap", [values]) => {
            let pairs = collection.entries().into_iter().map(|key| Entry {
                value: values.index(&key.key),
                key: key.value,
                ..key
            });
            let gap = Doubt::combine(collection.key_doubt().into_iter().chain(values.key_doubt()));
            Builder { entries: pairs.collect(), gap }.finish(Kind::Map)
        }
        ("setsubtract" | "setintersection", [other]) => {
            let others = other
                .as_exact()?
                .values()
                .map(|value| value.as_text())
                .collect::<Option<HashSet<_>>>()?;
            let keeps_shared = name == "setintersection";
            filtered(collection, |value| Some(others.contains(&value.as_text()?) == keeps_shared))
                .regrouped(Kind::Set)
        }
        _ => return None,
    })
}

/// Numbers and bools become strings in a collection that holds a string.
fn unify<'a>(collection: &Value<'a>) -> Value<'a> {
    match collection.as_exact() {
        Some(exact) if exact.values().any(|value| matches!(value.plain(), Value::String(_))) => {
            collection.transformed(exact.kind, |entry| {
                match (&entry.value, entry.value.as_text()) {
                    (Value::Number(_) | Value::Bool(_), Some(text)) => Value::String(text),
                    (other, _) => other.clone(),
                }
            })
        }
        _ => collection.clone(),
    }
}

fn filtered<'a>(
    collection: &Value<'a>,
    mut keeps: impl FnMut(&Value<'a>) -> Option<bool>,
) -> Value<'a> {
    let mut kept = Builder { entries: Vec::new(), gap: collection.key_doubt() };
    for entry in collection.entries() {
        match keeps(&entry.value) {
            Some(true) => kept.entries.push(entry),
            Some(false) => {}
            None => {
                kept.add_doubt(entry.value.doubt().or(Some(Doubt::new("a comparison of objects"))));
                kept.entries.push(Entry { certain: false, ..entry });
            }
        }
    }
    kept.finish(Kind::List)
}

fn flatten<'a>(list: &Value<'a>, certain: bool, flat: &mut Builder<'a>) {
    flat.add_doubt(list.key_doubt());
    for entry in list.entries() {
        let certain = certain && entry.certain;
        let is_list = |value: &Value<'a>| matches!(value.plain(), Value::Collection(inner) if inner.kind != Kind::Map);
        if entry.value.alternatives().iter().any(is_list) {
            flatten(&entry.value, certain, flat);
        } else {
            // An unknown value might be a list of any length, unless it is an ID or ARN.
            let is_scalar = entry
                .value
                .origin()
                .is_some_and(|origin| matches!(origin.attribute.as_deref(), Some("id" | "arn")));
            let doubt = entry
                .value
                .key_doubt()
                .filter(|_| matches!(entry.value.plain(), Value::Unknown(_)) && !is_scalar);
            flat.entries.push(Entry { certain: certain && doubt.is_none(), ..entry });
            flat.add_doubt(doubt);
        }
    }
}

fn range<'a>(arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let numbers: Vec<f64> = arguments.iter().map(Value::as_number).collect::<Option<_>>()?;
    let (start, end, step) = match *numbers.as_slice() {
        [end] => (0.0, end, if end < 0.0 { -1.0 } else { 1.0 }),
        [start, end] => (start, end, if end < start { -1.0 } else { 1.0 }),
        [start, end, step] if step != 0.0 && step.fract() == 0.0 => (start, end, step),
        _ => return None,
    };
    let length = ((end - start) / step).ceil();
    (0.0..=MAX_RANGE as f64).contains(&length).then(|| {
        Value::list((0..length as usize).map(|index| Value::Number(start + index as f64 * step)))
    })
}

fn product<'a>(arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let mut rows: Vec<Vec<Value<'a>>> = vec![Vec::new()];
    let mut kind = Kind::List;
    for argument in arguments {
        let factor = argument.as_exact()?;
        if rows.len() * factor.entries.len() * arguments.len() > MAX_WEIGHT {
            return Some(Value::too_large());
        }
        if factor.kind == Kind::Set {
            kind = Kind::Set;
        }
        rows = rows
            .iter()
            .flat_map(|row| factor.values().map(|value| [row.as_slice(), &[value]].concat()))
            .collect();
    }
    Some(Value::list(rows.into_iter().map(Value::list)).regrouped(kind))
}
