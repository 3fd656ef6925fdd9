//! Escapes in HCL strings, both ways.

use super::{Span, SyntaxError};
use compact_str::CompactString;
use std::fmt::Write;

/// `text` as an HCL string that evaluates to exactly `text`.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            '$' | '%' if characters.peek() == Some(&'{') => quoted.extend([character; 2]),
            _ if character.is_control() => {
                let _ = write!(quoted, "\\u{:04x}", u32::from(character));
            }
            _ => quoted.push(character),
        }
    }
    quoted.push('"');
    quoted
}

pub(super) fn check_escapes(text: &str, literal: Span) -> Result<(), SyntaxError> {
    let raw = literal.of(text);
    if raw.contains('\\') && unescape(raw).is_none() {
        let message = "this string has an invalid escape; a backslash is written `\\\\`";
        return Err(SyntaxError::new(literal.start, message));
    }
    Ok(())
}

/// The value of text inside a heredoc.
pub(super) fn unescape_markers(raw: &str) -> String {
    if !raw.contains('{') {
        return raw.to_owned();
    }
    raw.replace("$${", "${").replace("%%{", "%{")
}

/// The value of a whole heredoc that has no interpolation.
pub(super) fn heredoc(source: &str) -> CompactString {
    let line_after = |newline: Option<usize>| newline.map_or(source.len(), |at| at + 1);
    let body =
        unescape_markers(&source[line_after(source.find('\n'))..line_after(source.rfind('\n'))]);
    if !source.starts_with("<<-") {
        return body.into();
    }
    let has_text = |line: &&str| !line.trim().is_empty();
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let shared = body.lines().filter(has_text).map(indentation).min().unwrap_or(0);
    let lines = body.split_inclusive('\n');
    lines.map(|line| if has_text(&line) { &line[shared..] } else { line }).collect()
}

/// The value of text between quotes.
pub(super) fn unescape(raw: &str) -> Option<CompactString> {
    if !raw.bytes().any(|byte| matches!(byte, b'\\' | b'{')) {
        return Some(raw.into());
    }
    let raw = unescape_markers(raw);
    let mut value = CompactString::with_capacity(raw.len());
    let mut rest = raw.as_str();
    while let Some((plain, escape)) = rest.split_once('\\') {
        let code = |end: usize| {
            let digits = escape.get(1..end).filter(|digits| !digits.starts_with('+'))?;
            char::from_u32(u32::from_str_radix(digits, 16).ok()?)
        };
        let (character, length) = match escape.chars().next()? {
            'n' => ('\n', 1),
            'r' => ('\r', 1),
            't' => ('\t', 1),
            'u' => (code(5)?, 5),
            'U' => (code(9)?, 9),
            character @ ('"' | '\\') => (character, 1),
            _ => return None,
        };
        value.push_str(plain);
        value.push(character);
        rest = &escape[length..];
    }
    Some(value + rest)
}
