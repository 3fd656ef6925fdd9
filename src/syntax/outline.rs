//! Finds a file's top-level items without parsing them, so that only the needed ones are parsed.

use super::lexer::{Kind, Lexer, unexpected};
use super::{Span, SyntaxError};

pub struct Heading {
    pub span: Span,
    /// The block type and first label, or an attribute's name.
    pub words: [Span; 2],
}

pub fn outline(text: &str) -> Result<Vec<Heading>, SyntaxError> {
    let mut headings: Vec<Heading> = Vec::new();
    let mut current: Option<Heading> = None;
    let mut wants_label = false;
    let mut lexer = Lexer::new(text);
    while let Some(token) = lexer.next() {
        let token = token?;
        match (token.kind, &mut current) {
            (Kind::Newline, _) if lexer.depth() == 0 => headings.extend(current.take()),
            (Kind::Comment, _) => {}
            (Kind::Word, None) => {
                wants_label = true;
                current = Some(Heading { span: token.span, words: [token.span, Span::default()] });
            }
            (_, None) => return Err(unexpected(text, token.span.start)),
            (kind, Some(heading)) => {
                heading.span.end = token.span.end;
                if wants_label && kind != Kind::QuoteOpen {
                    wants_label = false;
                    if matches!(kind, Kind::Word | Kind::Literal) {
                        heading.words[1] = token.span;
                    }
                }
            }
        }
    }
    headings.extend(current);
    Ok(headings)
}
