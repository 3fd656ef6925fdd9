//! Finds a file's top-level items without parsing them, so that only the needed ones are parsed.

use super::lexer::{Kind, Lexer, is_word_byte, unexpected};
use super::{Span, SyntaxError};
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
            (Kind::Newline, _) if lexer.depth() == 0 => headings.extend(current.take()),
            (Kind::Comment, _) => {}
            (Kind::Word, None) => {
                next_word = 1;
                current = Some(Outlined {
                    span: token.span,
                    words: [token.span, Span::default(), Span::default()],
                });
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
        lexer.skip_filler();
    }
    headings.extend(current);
    Ok(headings)
}

/// The blocks of Terraform, and of Terragrunt, that are ever looked for.
pub const TOP_LEVEL_KINDS: [&str; 10] = [
    "data",
    "generate",
    "include",
    "locals",
    "module",
    "output",
    "provider",
    "resource",
    "terraform",
    "variable",
];

/// Stands for the blocks of one kind and first label. An empty label stands for them all.
pub fn opener_key(kind: &[u8], label: &[u8]) -> u64 {
    foldhash::fast::FixedState::default().hash_one((kind, label))
}

/// The sorted keys of every line that could open such a block, found without lexing. `None` if the
/// text is odd enough to hide one.
pub fn block_openers(text: &str) -> Option<Vec<u64>> {
    let bytes = text.as_bytes();
    let run = |from: usize, holds: fn(&u8) -> bool| {
        from + bytes[from..].iter().take_while(|byte| holds(byte)).count()
    };
    let word = |from: usize| Span::new(from, run(from, |byte| is_word_byte(*byte)));
    let has_code_after_comment =
        |at: usize| !matches!(bytes.get(at + 2), None | Some(b'\n' | b'\r' | b'*' | b'"'));
    let is_lone_return = |at: usize| bytes.get(at + 1) != Some(&b'\n');
    if memchr::memmem::find_iter(bytes, b"*/").any(has_code_after_comment)
        || memchr::memchr_iter(b'\r', bytes).any(is_lone_return)
    {
        return None;
    }
    let mut openers = Vec::new();
    for start in std::iter::once(0).chain(memchr::memchr_iter(b'\n', bytes).map(|at| at + 1)) {
        let first = run(start, |byte| matches!(byte, b' ' | b'\t'));
        // Nearly every line is ruled out by its first three bytes.
        let is_candidate = match &bytes[first..] {
            [0x80..=0xFF, ..] => return None,
            [a, b, c, ..] => {
                TOP_LEVEL_KINDS.iter().any(|kind| kind.as_bytes()[..3] == [*a, *b, *c])
            }
            _ => false,
        };
        if is_candidate {
            let kind = word(first);
            let label = word(run(kind.end, |byte| matches!(byte, b' ' | b'\t' | b'"')));
            match bytes.get(label.end) {
                Some(0x80..) => return None,
                Some(b'=') => {}
                _ => {
                    let [kind, label] = [kind, label].map(|it| &bytes[it.start..it.end]);
                    openers.extend([opener_key(kind, b""), opener_key(kind, label)]);
                }
            }
        }
    }
    openers.sort_unstable();
    openers.dedup();
    Some(openers)
}
