//! Functions over strings. They keep the known start of a partly known string where they can.

use super::format::format;
use crate::terraform::value::{MAX_WEIGHT, Value};
use regex::{Regex, RegexBuilder};
use std::rc::Rc;
use unicode_segmentation::UnicodeSegmentation;

/// Joins the parts of a template.
pub fn concatenate<'a>(parts: &[Value<'a>]) -> Value<'a> {
    if parts.iter().any(Value::is_null) {
        return Value::Failed;
    }
    let mut text = String::new();
    for part in parts {
        text.push_str(&part.prefix());
        if text.len() > MAX_WEIGHT {
            return Value::too_large();
        }
        if part.as_text().is_none() {
            return Value::derived(parts, text);
        }
    }
    Value::string(&text)
}

pub fn call<'a>(name: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    match (name, arguments) {
        ("format", [template, rest @ ..]) => format(&template.as_text()?, rest),
        ("formatlist", [template, rest @ ..]) => format_list(&template.as_text()?, rest),
        ("join", [separator, list]) => {
            let parts: Vec<Value<'a>> = list
                .as_exact()?
                .values()
                .flat_map(|value| [separator.clone(), value])
                .skip(1)
                .collect();
            // `join("", aws_instance.x.*.id)` is the 0.11 way to write `one(...)`.
            Some(match parts.as_slice() {
                [only] if only.origin().is_some() => only.clone(),
                _ => concatenate(&parts),
            })
        }
        ("tostring" | "tobool" | "tonumber", [value]) if value.is_null() || !value.is_known() => {
            Some(value.clone())
        }
        ("tobool", [value]) => Some(value.as_bool().map_or(Value::Failed, Value::Bool)),
        ("lower", [value]) if !value.is_known() && value.prefix().is_ascii() => {
            Some(Value::derived(arguments, value.prefix().to_lowercase()))
        }
        _ => {
            let texts: Vec<Rc<str>> =
                arguments.iter().map(Value::as_text).collect::<Option<_>>()?;
            of_known(name, &texts.iter().map(|text| &**text).collect::<Vec<_>>())
        }
    }
}

fn of_known<'a>(name: &str, arguments: &[&str]) -> Option<Value<'a>> {
    let text = |result: &str| Some(Value::string(result));
    // Terraform maps case one character to one, unlike Unicode's full rules.
    let recased = |value: &str, case: fn(char) -> String| {
        value
            .chars()
            .map(|c| Some(case(c)).filter(|new| new.chars().count() == 1))
            .collect::<Option<String>>()
    };
    match (name, arguments) {
        ("tostring", [value]) => text(value),
        ("lower", [value]) => text(&recased(value, |c| c.to_lowercase().collect())?),
        ("upper", [value]) => text(&recased(value, |c| c.to_uppercase().collect())?),
        ("title", [value]) if value.is_ascii() => text(&title(value)),
        ("trimspace", [value]) => text(value.trim()),
        ("chomp", [value]) => text(value.trim_end_matches(['\r', '\n'])),
        ("trim", [value, set]) => text(value.trim_matches(|c| set.contains(c))),
        ("trimprefix", [value, prefix]) => text(value.strip_prefix(prefix).unwrap_or(value)),
        ("trimsuffix", [value, suffix]) => text(value.strip_suffix(suffix).unwrap_or(value)),
        ("startswith", [value, prefix]) => Some(Value::Bool(value.starts_with(prefix))),
        ("endswith", [value, suffix]) => Some(Value::Bool(value.ends_with(suffix))),
        ("strcontains", [value, part]) => Some(Value::Bool(value.contains(part))),
        ("length", [value]) => Some(Value::Number(value.graphemes(true).count() as f64)),
        ("split", [separator, value]) if !separator.is_empty() => {
            Some(Value::list(value.split(separator).map(Value::string)))
        }
        ("substr", [value, offset, length]) => {
            text(&substring(value, offset.parse().ok()?, length.parse().ok()?)?)
        }
        ("basename", [path]) => text(std::path::Path::new(path).file_name()?.to_str()?),
        ("dirname", [path]) => text(
            std::path::Path::new(path).parent()?.to_str().filter(|parent| !parent.is_empty())?,
        ),
        ("replace", [value, _, new]) if value.len().saturating_mul(new.len()) > 64 * MAX_WEIGHT => {
            Some(Value::too_large())
        }
        ("replace", [value, old, new]) => {
            match old.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
                Some(pattern) => text(&compile(pattern, value)?.replace_all(value, *new)),
                None => text(&value.replace(old, new)),
            }
        }
        ("regex", [pattern, value]) => Some(
            matches(&compile(pattern, value)?, value)?.into_iter().next().unwrap_or(Value::Failed),
        ),
        ("regexall", [pattern, value]) => {
            Some(Value::list(matches(&compile(pattern, value)?, value)?))
        }
        _ => None,
    }
}

/// Terraform's character classes are ASCII and the regex crate's are not, so only ASCII is searched.
fn compile(pattern: &str, subject: &str) -> Option<Regex> {
    let is_small = subject.is_ascii() && subject.len() <= 4096 && pattern.len() <= 1024;
    let ascii = |class: &str| {
        class.replace("\\\\", "\\x5c").replace("\\w", "[[:word:]]").replace("\\d", "[[:digit:]]")
    };
    RegexBuilder::new(&ascii(is_small.then_some(pattern)?)).size_limit(1 << 18).build().ok()
}

fn matches<'a>(regex: &Regex, subject: &str) -> Option<Vec<Value<'a>>> {
    if regex.capture_names().flatten().next().is_some() {
        return None;
    }
    let group = |found: Option<regex::Match<'_>>| {
        found.map_or(Value::Null, |found| Value::string(found.as_str()))
    };
    let found = regex.captures_iter(subject).map(|groups| match groups.len() {
        1 => group(groups.get(0)),
        _ => Value::list(groups.iter().skip(1).map(group)),
    });
    Some(found.collect())
}

fn title(text: &str) -> String {
    let previous = std::iter::once(' ').chain(text.chars());
    let starts_word = |before: char| !before.is_ascii_alphanumeric() && before != '_';
    text.chars()
        .zip(previous)
        .map(|(c, before)| if starts_word(before) { c.to_ascii_uppercase() } else { c })
        .collect()
}

fn substring(text: &str, offset: isize, length: isize) -> Option<String> {
    let start = if offset < 0 {
        text.graphemes(true).count().checked_add_signed(offset)?
    } else {
        offset.unsigned_abs()
    };
    Some(
        text.graphemes(true)
            .skip(start)
            .take(usize::try_from(length).unwrap_or(usize::MAX))
            .collect(),
    )
}

fn format_list<'a>(template: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    if arguments.iter().any(|argument| argument.key_doubt().is_some()) {
        return None;
    }
    let length = arguments
        .iter()
        .filter_map(Value::as_exact)
        .map(|list| list.entries.len())
        .max()
        .unwrap_or(1);
    if length.saturating_mul(template.len()) > 16 * MAX_WEIGHT {
        return Some(Value::too_large());
    }
    let row = |index: usize| {
        let pick = |argument: &Value<'a>| {
            argument
                .as_exact()
                .map_or(Some(argument.clone()), |list| Some(list.entries.get(index)?.value.clone()))
        };
        format(template, &arguments.iter().map(pick).collect::<Option<Vec<_>>>()?)
    };
    Some(Value::list((0..length).map(row).collect::<Option<Vec<_>>>()?))
}
