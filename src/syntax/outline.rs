//! Finds a file's top-level items without parsing them, so that only the needed ones are parsed.

use super::lexer::{Kind, Lexer, unexpected};
use super::{Span, SyntaxError, runs, skim};
use std::hash::BuildHasher;

pub struct Outlined {
    pub span: Span,
    /// The block type and first two labels, or an attribute's name.
    pub words: [Span; 3],
}

pub fn outline(text: &str) -> Result<Vec<Outlined>, SyntaxError> {
    let mut headings: Vec<Outlined> = Vec::new();
    let mut current: Option<Outlined> = None;
    let mut next_word = 0;
    let mut lexer = Lexer::new(text);
    while let Some(token) = lexer.next() {
        let token = token?;
        match (token.kind, &mut current) {
            (Kind::Newline, _) if lexer.depth() == 0 => {
                headings.extend(current.take());
                lexer.skip_idle_lines();
            }
            (Kind::Comment, _) => {}
            (Kind::Word, None) => {
                let mut heading = Outlined { span: token.span, words: Default::default() };
                (heading.words[0], next_word) = (token.span, 1);
                while let Some(word) = heading.words.get_mut(next_word)
                    && let Some(label) = lexer.simple_label()
                {
                    (*word, heading.span.end) = (label, label.end + 1);
                    next_word += 1;
                }
                if let Some(end) = lexer.skip_body() {
                    (heading.span.end, next_word) = (end, heading.words.len());
                }
                current = Some(heading);
            }
            (_, None) => return Err(unexpected(text, token.span.start)),
            (kind, Some(heading)) => {
                heading.span.end = token.span.end;
                match (kind, heading.words.get_mut(next_word)) {
                    (Kind::Word | Kind::Literal, Some(word)) => {
                        *word = token.span;
                        next_word += 1;
                    }
                    (Kind::QuoteOpen | Kind::QuoteClose, _) => {}
                    _ => next_word = heading.words.len(),
                }
            }
        }
        if matches!(token.kind, Kind::Open(_)) && lexer.depth() == 1 {
            lexer.skip_to(skim::closer(text, token.span.start).unwrap_or(token.span.end));
        }
    }
    headings.extend(current);
    Ok(headings)
}

/// A hash of a kind and a first label. Other words may have the same one.
pub fn key(kind: &str, label: &str) -> u32 {
    foldhash::fast::FixedState::default().hash_one((kind, label)) as u32
}

/// For text that has no outline, whether a line could open a `kind "label"` block.
pub fn may_open(text: &str, kind: &str, label: &str) -> bool {
    let is_gap = |it: char| it == '\u{feff}' || (it.is_whitespace() && !matches!(it, '\n' | '\r'));
    text.match_indices(kind).any(|(at, _)| {
        let before = text[..at].trim_end_matches(is_gap);
        let after = &text[at + kind.len()..];
        let labels = after.trim_start_matches(|it: char| is_gap(it) || it == '"' || !it.is_ascii());
        let first = &labels[..runs::word(labels.as_bytes())];
        (before.is_empty() || before.ends_with(['\n', '\r']) || before.ends_with("*/"))
            && runs::word(after.as_bytes()) == 0
            && !labels.starts_with('=')
            && (label.is_empty() || first == label || labels.starts_with("/*"))
    })
}
