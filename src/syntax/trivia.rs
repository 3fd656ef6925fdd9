//! Lines, indentation and comments: the bytes between the spans.

use super::Span;
use super::lexer::{Kind, Lexer, NO_BREAK_SPACE, Token, tokens};

pub fn line_start(text: &str, offset: usize) -> usize {
    memchr::memrchr(b'\n', &text.as_bytes()[..offset]).map_or(0, |at| at + 1)
}

/// The start of the next line, or the end of the text.
pub fn next_line(text: &str, offset: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[offset..]).map_or(text.len(), |at| offset + at + 1)
}

pub fn indentation(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t', NO_BREAK_SPACE]).len()]
}

pub fn starts_line(text: &str, offset: usize) -> bool {
    let before = &text[line_start(text, offset)..offset];
    before.trim_start_matches([' ', '\t', NO_BREAK_SPACE, '\u{feff}']).is_empty()
}

/// The line end in use around `offset`.
pub fn line_end(text: &str, offset: usize) -> &'static str {
    let through = &text[..next_line(text, offset)];
    match through.rfind('\n') {
        Some(at) if through[..at].ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// The comments in a range that starts between tokens.
pub fn comments(text: &str, span: Span) -> Vec<Span> {
    let tokens = Lexer::over(text, span).map_while(Result::ok);
    tokens.filter(|token| token.kind == Kind::Comment).map(|token| token.span).collect()
}

/// The comments at the end of `gap` that belong to what follows it: those on its line, and on the
/// lines right above. A blank line cuts them off, and a comment after other code is not one of them.
pub fn leading_comments(text: &str, gap: Span) -> Vec<Span> {
    let mut on_own_line = gap.start == 0;
    let mut line_is_blank = false;
    let mut attached = Vec::new();
    let bom = if gap.start == 0 && text.starts_with('\u{feff}') { 3 } else { 0 };
    for token in Lexer::over(text, Span::new(gap.start + bom, gap.end)).map_while(Result::ok) {
        match token.kind {
            Kind::Comment => attached.push(token.span),
            Kind::Newline if on_own_line && !line_is_blank => {}
            _ => attached.clear(),
        }
        line_is_blank = token.kind == Kind::Newline;
        on_own_line = line_is_blank || (on_own_line && token.kind == Kind::Comment);
    }
    attached
}

/// The comments between `offset` and the end of its line or the next code.
pub fn trailing_comments(text: &str, offset: usize) -> Vec<Span> {
    let tokens = Lexer::over(text, Span::new(offset, text.len())).map_while(Result::ok);
    let comments = tokens.take_while(|token| token.kind == Kind::Comment);
    comments.map(|token| token.span).collect()
}

/// Where the code after `offset` starts, past any comments and line ends.
pub fn next_code(text: &str, offset: usize) -> usize {
    let mut tokens = Lexer::over(text, Span::new(offset, text.len())).map_while(Result::ok);
    let code = tokens.find(|token| !matches!(token.kind, Kind::Comment | Kind::Newline));
    code.map_or(offset, |token| token.span.start)
}

/// The tokens of `code` that carry meaning.
pub fn significant(code: &str) -> impl Iterator<Item = &str> {
    let matters =
        |token: &Token| !matches!(token.kind, Kind::Comment | Kind::Newline | Kind::Comma);
    tokens(code).filter(matters).map(|token| token.span.of(code))
}

pub fn canonical(code: &str) -> String {
    significant(code).collect::<Vec<_>>().join(" ")
}

/// The first no-break space that stands between tokens, and not in a string or comment.
pub fn stray_no_break_space(text: &str) -> Option<Span> {
    let mut gap_start = 0;
    let mut tokens = (!text.is_ascii() && text.contains(NO_BREAK_SPACE)).then(|| tokens(text))?;
    tokens.find_map(|token| {
        let gap = Span::new(std::mem::replace(&mut gap_start, token.span.end), token.span.start);
        Some(Span::at(gap.start + gap.of(text).find(NO_BREAK_SPACE)?))
    })
}
