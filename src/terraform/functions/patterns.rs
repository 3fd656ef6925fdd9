//! `regex`, `regexall` and `replace`, for the part of Go's syntax that can be said to the regex crate.

use crate::terraform::types::Type;
use crate::terraform::value::Value;
use regex::{Captures, Regex, RegexBuilder};
use std::fmt::Write;
use std::sync::LazyLock;

const MAX_PATTERN: usize = 1024;
const MAX_SUBJECT: usize = 4096;

fn tokens(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid pattern")
}

/// An escape, a class, the start of a group, a repetition, or one character.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    tokens(
        r"(?s)\\.|\[\^?\]?(?:\[:[a-z]+:\]|\\.|[^\]\\])*\]|\(\?(?:P<[A-Za-z][A-Za-z0-9_]*>|[ims]*[:)])|(?:[*+?]|\{[1-9]?[0-9](?:,(?:[1-9]?[0-9]|[12][0-9][0-9])?)?\})\??|.",
    )
});
/// In a class: a named class, a range, or one member.
static MEMBER: LazyLock<Regex> =
    LazyLock::new(|| tokens(r"(?s)(\[:[a-z]+:\]|\\[dwsDWS])|(\\.|.)(?:-(\\.|.))?"));
static SUBSTITUTION: LazyLock<Regex> =
    LazyLock::new(|| tokens(r"\$(?:\$|\{(?:0|[1-9A-Za-z][A-Za-z0-9_]*)\}|0(?-u:\b)|[1-9A-Za-z_])"));

pub fn replace(subject: &str, pattern: &str, replacement: &str) -> Option<String> {
    let is_clear = !replacement.contains('$')
        || (replacement.is_ascii() && !SUBSTITUTION.replace_all(replacement, "").contains('$'));
    is_clear.then_some(compile(pattern, subject)?.replace_all(subject, replacement).into_owned())
}

/// As `regexall`.
pub fn find_all<'a>(pattern: &str, subject: &str) -> Option<Value<'a>> {
    let regex = compile(pattern, subject)?;
    let names: Vec<&str> = regex.capture_names().flatten().collect();
    let groups = regex.captures_len() - 1;
    if !names.is_empty() && names.len() != groups {
        return Some(Value::Failed);
    }
    let found = |captures: Option<&Captures<'_>>| {
        let group = |index: usize| {
            let text = captures.and_then(|it| it.get(index));
            text.map_or(Value::null_of(Type::String), |it| Value::string(it.as_str()))
        };
        match groups {
            0 => group(0),
            _ if names.is_empty() => Value::list((1..=groups).map(group)),
            _ => Value::map(names.iter().copied().zip((1..).map(group))),
        }
    };
    let all = Value::list(regex.captures_iter(subject).map(|captures| found(Some(&captures))));
    Some(all.with_element(Some(found(None).type_of())))
}

fn compile(pattern: &str, subject: &str) -> Option<Regex> {
    let is_small = subject.len() <= MAX_SUBJECT && pattern.len() <= MAX_PATTERN;
    // Go's word boundaries and case folding are not the crate's outside ASCII.
    let is_plain = subject.is_ascii() || !(pattern.contains("\\B") || pattern.contains("(?"));
    build(&translate((is_small && is_plain).then_some(pattern)?)?)
}

fn build(pattern: &str) -> Option<Regex> {
    RegexBuilder::new(pattern).size_limit(1 << 20).build().ok()
}

fn translate(pattern: &str) -> Option<String> {
    let mut translated = String::new();
    let mut open_groups = Vec::new();
    // Where the thing starts that a repetition would repeat.
    let mut repeatable = None;
    for token in TOKEN.find_iter(pattern).map(|token| token.as_str()) {
        let start = translated.len();
        let previous = repeatable.replace(start);
        let as_it_is = match token.as_bytes() {
            [b'{'] | [b'['] | [b'\\'] | b"(?)" => return None,
            [b'*' | b'+' | b'?' | b'{', ..] => {
                // The two disagree on loops over nothing, and Go limits nested counts.
                let repeated = &translated[previous?..];
                let is_loop = repeated.starts_with('(') && !token.starts_with('?');
                let is_nested = token.starts_with('{') && repeated.contains('{');
                if is_loop && (is_nested || build(repeated)?.is_match("")) {
                    return None;
                }
                repeatable = None;
                token
            }
            [b'(', .., b')'] | b"|" | b"^" | b"$" | br"\A" | br"\z" => {
                repeatable = None;
                token
            }
            [b'(', ..] => {
                open_groups.push(start);
                repeatable = None;
                token
            }
            b")" => {
                repeatable = Some(open_groups.pop()?);
                token
            }
            br"\b" | br"\B" => {
                repeatable = None;
                &format!("(?-u:{token})")
            }
            b"." => token,
            [b'[', ..] => &class(&token[1..token.len() - 1])?,
            _ => &named_class(token).map(str::to_owned).or_else(|| character(token))?,
        };
        translated.push_str(as_it_is);
    }
    Some(translated)
}

/// Every member is escaped, as the crate gives `&&`, `--`, `~~` and `[` a meaning in a class.
fn class(inside: &str) -> Option<String> {
    let members = inside.strip_prefix('^').unwrap_or(inside);
    let mut class = String::from(if members.len() < inside.len() { "[^" } else { "[" });
    for member in MEMBER.captures_iter(members) {
        let text = |index: usize| member.get(index).map(|it| it.as_str());
        match (text(1), text(2), text(3)) {
            (Some(name), ..) => class.push_str(named_class(name)?),
            (_, Some("["), _) if members.contains("[:") => return None,
            (_, first, None) => class.push_str(&character(first?)?),
            (_, first, Some(last)) => {
                write!(class, "{}-{}", character(first?)?, character(last)?).ok()?
            }
        }
    }
    (!members.is_empty()).then(|| class + "]")
}

/// Go's classes hold only ASCII.
fn named_class(token: &str) -> Option<&str> {
    Some(match token {
        r"\d" => "[0-9]",
        r"\D" => "[^0-9]",
        r"\w" => "[0-9A-Za-z_]",
        r"\W" => "[^0-9A-Za-z_]",
        r"\s" => r"[\t\n\f\r ]",
        r"\S" => r"[^\t\n\f\r ]",
        "[:alnum:]" | "[:alpha:]" | "[:blank:]" | "[:digit:]" | "[:lower:]" | "[:punct:]"
        | "[:space:]" | "[:upper:]" | "[:word:]" | "[:xdigit:]" => token,
        _ => return None,
    })
}

fn character(token: &str) -> Option<String> {
    let character = match token.strip_prefix('\\') {
        None => token.chars().next()?,
        Some("n") => '\n',
        Some("r") => '\r',
        Some("t") => '\t',
        Some(escaped) => escaped.chars().next().filter(char::is_ascii_punctuation)?,
    };
    Some(format!("\\U{:08x}", u32::from(character)))
}
