//! `format` and `formatlist`, for the verbs that names use: `%s`, `%d` and `%v`, with a width and `0` or `-`.

use super::concatenate;
use crate::terraform::collection::Kind;
use crate::terraform::types::Type;
use crate::terraform::value::{MAX_WEIGHT, Value};

const MAX_WIDTH: usize = 256;

pub fn format<'a>(template: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let mut parts = Vec::new();
    let mut arguments = arguments.iter();
    let mut rest = template;
    while let Some((plain, directive)) = rest.split_once('%') {
        let (options, from_verb) =
            directive.split_at(directive.find(|c: char| !c.is_ascii_digit() && c != '-')?);
        let verb = from_verb.chars().next()?;
        parts.push(Value::string(plain));
        parts.push(if verb == '%' && options.is_empty() {
            Value::string("%")
        } else {
            formatted(verb, options, arguments.next()?)?
        });
        rest = &from_verb[1..];
    }
    parts.push(Value::string(rest));
    arguments.next().is_none().then(|| concatenate(&parts))
}

pub fn format_list<'a>(template: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    if arguments.iter().any(|argument| argument.key_doubt().is_some()) {
        return None;
    }
    let lists = arguments.iter().filter_map(Value::as_exact).filter(|it| it.kind != Kind::Map);
    let mut lengths = lists.map(|list| list.entries.len());
    let length = lengths.next().unwrap_or(1);
    if lengths.any(|other| other != length) {
        return Some(Value::Failed);
    }
    if length.saturating_mul(template.len()) > 16 * MAX_WEIGHT {
        return Some(Value::too_large());
    }
    let row = |index: usize| {
        let pick = |argument: &Value<'a>| match argument.as_exact() {
            Some(list) if list.kind != Kind::Map => list.entries[index].value.clone(),
            _ => argument.clone(),
        };
        format(template, &arguments.iter().map(pick).collect::<Vec<_>>())
    };
    let rows: Vec<_> = (0..length).map(row).collect::<Option<_>>()?;
    Some(Value::list(rows).with_element(Some(Type::String)))
}

fn formatted<'a>(verb: char, options: &str, argument: &Value<'a>) -> Option<Value<'a>> {
    if !matches!(verb, 's' | 'd' | 'v')
        || matches!(argument.plain(), Value::Null | Value::Collection(_))
    {
        return None;
    }
    if !argument.is_known() {
        let keeps_prefix = verb != 'd' && options.is_empty();
        return Some(if keeps_prefix {
            argument.clone()
        } else {
            Value::derived(std::slice::from_ref(argument), String::new())
        });
    }
    let text = match (verb, argument.plain()) {
        ('d', _) => {
            Value::Number(argument.as_number().filter(|number| number.fract() == 0.0)?).as_text()?
        }
        // `%v` switches to an exponent for large and tiny numbers.
        ('v', Value::Number(number)) if number.fract() != 0.0 || number.abs() >= 1e6 => {
            return None;
        }
        _ => argument.as_text()?,
    };
    if options.is_empty() {
        return Some(Value::String(text));
    }
    let width: usize =
        options.trim_start_matches(['-', '0']).parse().ok().filter(|width| *width <= MAX_WIDTH)?;
    Some(Value::string(&match options.as_bytes() {
        _ if !text.is_ascii() || text.contains('\r') || text.starts_with('-') => return None,
        [b'-', b'0', ..] | [b'0', b'-', ..] => return None,
        [b'-', ..] => format!("{text:<width$}"),
        [b'0', ..] => format!("{text:0>width$}"),
        _ => format!("{text:>width$}"),
    }))
}
