//! The Terraform functions that names, tags and references pass through.
//!
//! A function answers only where it is sure. Anything else is unknown, never a guess.

mod collections;
mod fallbacks;
mod format;
mod strings;

use super::collection::{Builder, Entry, Kind};
use super::value::Value;
use super::{Doubt, Hint};
pub use strings::concatenate;

pub fn call<'a>(name: &str, arguments: &[Value<'a>]) -> Value<'a> {
    if !matches!(name, "try" | "can") && arguments.iter().any(Value::is_failed) {
        return Value::Failed;
    }
    let result = match (name, arguments) {
        ("timestamp" | "uuid" | "bcrypt", _) => {
            Some(Value::unknown(Doubt::at_apply(format!("{name}()"))))
        }
        ("sensitive", _) => {
            Some(Value::unknown(Doubt { sensitive: true, ..Doubt::new("a sensitive value") }))
        }
        ("nonsensitive", [value]) => Some(
            value
                .doubt()
                .filter(|doubt| doubt.sensitive)
                .map_or(value.clone(), |doubt| Value::unknown(Doubt { sensitive: false, ..doubt })),
        ),
        _ => fallbacks::call(name, arguments)
            .or_else(|| collections::call(name, arguments))
            .or_else(|| strings::call(name, arguments))
            .or_else(|| numbers(name, arguments)),
    };
    result.unwrap_or_else(|| {
        let unsupported = Value::unknown(
            Doubt::new(format!("{name}(), which tfsettle does not evaluate here"))
                .with_hint(Hint::State),
        );
        Value::derived(&[arguments, &[unsupported]].concat(), String::new())
    })
}

impl<'a> Value<'a> {
    /// As `merge(...)`.
    pub fn merged(maps: &[Self]) -> Self {
        call("merge", maps)
    }

    /// As `try(...)`.
    pub fn first_that_works(values: &[Self]) -> Self {
        call("try", values)
    }
}

/// A call that ends in `list...`, where the length of the list is not known.
pub fn call_with_vague_arguments<'a>(
    name: &str,
    mut arguments: Vec<Value<'a>>,
    list: Value<'a>,
) -> Value<'a> {
    let kind = match name {
        "merge" if list.is_iterable() => Kind::Map,
        "concat" if list.is_iterable() => Kind::List,
        _ => {
            arguments.push(list);
            return Value::derived(&arguments, String::new());
        }
    };
    let mut joined = Builder { entries: Vec::new(), gap: list.key_doubt() };
    arguments.iter().for_each(|argument| joined.extend(argument));
    for part in list.entries() {
        joined.add_doubt(part.value.key_doubt());
        let entries = part.value.entries().into_iter();
        joined
            .entries
            .extend(entries.map(|entry| Entry { certain: entry.certain && part.certain, ..entry }));
    }
    joined.finish(kind)
}

/// False for the calls that pick from a collection, whose cost does not grow with its size.
pub fn reads_whole_arguments(name: &str, arguments: &[Value<'_>]) -> bool {
    let picks = matches!(name, "lookup" | "element" | "length" | "try" | "can");
    !picks || arguments.iter().any(|argument| argument.key_doubt().is_some())
}

fn numbers<'a>(name: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let numbers: Vec<f64> = arguments.iter().map(Value::as_number).collect::<Option<_>>()?;
    Some(Value::Number(match (name, numbers.as_slice()) {
        ("min", _) => numbers.into_iter().reduce(f64::min)?,
        ("max", _) => numbers.into_iter().reduce(f64::max)?,
        ("abs", [number]) => number.abs(),
        ("ceil", [number]) => number.ceil(),
        ("floor", [number]) => number.floor(),
        ("tonumber", [number]) => *number,
        _ => return None,
    }))
}
