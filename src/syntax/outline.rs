//! Finds a file's top-level items without parsing them, so that only the needed ones are parsed.

use super::lexer::{Kind, Lexer, unexpected};
use super::{Span, SyntaxError};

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
    }
    headings.extend(current);
    Ok(headings)
}
