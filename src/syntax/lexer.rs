//! Tokens with checked brackets, for the jobs that need no tree: outlines, masks and layout.

use super::{Span, SyntaxError, runs, skim};

/// hcl-edit's own limit.
pub const MAX_NESTING: usize = 64;

/// Terraform rejects it, but code pasted from a web page is full of it, and its meaning is clear.
pub const NO_BREAK_SPACE: char = '\u{a0}';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Newline,
    Comment,
    /// `{`, `[` or `(`.
    Open(u8),
    Close(u8),
    Equals,
    Colon,
    Question,
    Comma,
    Dot,
    Operator,
    QuoteOpen,
    QuoteClose,
    /// `<<EOF` with its line end.
    HeredocOpen,
    /// The closing delimiter with its indentation.
    HeredocClose,
    Literal,
    /// `${` or `%{`.
    TemplateOpen,
    TemplateClose,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, Copy)]
enum Frame {
    Bracket(u8),
    Quote,
    Heredoc(Span),
    Template,
}

pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
    /// What is open, and where it opened.
    frames: Vec<(Frame, usize)>,
    failed: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        let bom = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
        Self::over(text, Span::new(bom, text.len()))
    }

    pub fn over(text: &'a str, span: Span) -> Self {
        Self { text: &text[..span.end], at: span.start, frames: Vec::new(), failed: false }
    }

    /// How many brackets, strings and interpolations are open after the last token.
    pub fn depth(&self) -> usize {
        self.frames.len()
    }

    /// Goes on from `offset`, which must be at the same depth.
    pub fn skip_to(&mut self, offset: usize) {
        self.at = offset;
    }

    /// Goes past empty lines and `#` comments. Nothing may be open.
    pub fn skip_idle_lines(&mut self) {
        loop {
            self.at += match self.rest() {
                [b'\n', ..] => 1,
                comment @ [b'#', ..] => line_length(comment),
                _ => return,
            };
        }
    }

    /// Goes past a space and a string with nothing special in it, and says where its text is.
    pub fn simple_label(&mut self) -> Option<Span> {
        let inside = self.rest().strip_prefix(b" \"")?;
        let length =
            Some(runs::text(inside)).filter(|it| *it > 0 && inside.get(*it) == Some(&b'"'))?;
        self.at += length + 3;
        Some(Span::new(self.at - 1 - length, self.at - 1))
    }

    /// Goes past a space and a `{ }` that can be skimmed, and says where that ends.
    pub fn skip_body(&mut self) -> Option<usize> {
        self.rest().starts_with(b" {").then_some(())?;
        self.at = skim::closer(self.text, self.at + 1)? + 1;
        Some(self.at)
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn take(&mut self, kind: Kind, length: usize) -> Token {
        self.at += length;
        let span = Span::new(self.at - length, self.at);
        Token { kind, span }
    }

    fn open(&mut self, frame: Frame, kind: Kind, length: usize) -> Result<Token, SyntaxError> {
        // The innermost string of a full stack costs the parser nothing.
        if self.frames.len() >= MAX_NESTING + usize::from(matches!(frame, Frame::Quote)) {
            return Err(too_deep(self.at));
        }
        self.frames.push((frame, self.at));
        Ok(self.take(kind, length))
    }

    fn close(&mut self, kind: Kind, length: usize) -> Token {
        self.frames.pop();
        self.take(kind, length)
    }

    fn unclosed(&self) -> Option<SyntaxError> {
        let &(frame, offset) = self.frames.last()?;
        let what = match frame {
            Frame::Bracket(bracket) => format!("`{}`", char::from(bracket)),
            Frame::Quote => "string".to_owned(),
            Frame::Heredoc(_) => "heredoc".to_owned(),
            Frame::Template => "interpolation".to_owned(),
        };
        let message = format!("this {what} is never closed");
        Some(SyntaxError::new(offset, message))
    }

    #[inline]
    fn code(&mut self) -> Option<Result<Token, SyntaxError>> {
        loop {
            self.at += self.rest().iter().take_while(|b| matches!(b, b' ' | b'\t')).count();
            match self.rest() {
                [0xC2, 0xA0, ..] => self.at += NO_BREAK_SPACE.len_utf8(),
                _ => break,
            }
        }
        let rest = self.rest();
        Some(Ok(match rest {
            [] => return self.unclosed().map(Err),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => self.take(Kind::Word, self.word(self.at)),
            [b'\n', ..] => self.take(Kind::Newline, 1),
            [b'\r', b'\n', ..] => self.take(Kind::Newline, 2),
            [b'"', ..] => return Some(self.open(Frame::Quote, Kind::QuoteOpen, 1)),
            [b'0'..=b'9', ..] => {
                let digits = rest.iter().take_while(|b| b.is_ascii_digit()).count();
                self.take(Kind::Number, digits)
            }
            [b'#', ..] | [b'/', b'/', ..] => self.take(Kind::Comment, line_length(rest)),
            [b'/', b'*', body @ ..] => match memchr::memmem::find(body, b"*/") {
                Some(length) => self.take(Kind::Comment, length + 4),
                None => {
                    return Some(Err(SyntaxError::new(self.at, "this comment is never closed")));
                }
            },
            &[bracket @ (b'{' | b'[' | b'('), ..] => {
                return Some(self.open(Frame::Bracket(bracket), Kind::Open(bracket), 1));
            }
            &[bracket @ (b'}' | b']' | b')'), ..] => match (self.frames.last(), bracket) {
                (Some((Frame::Template, _)), b'}') => self.close(Kind::TemplateClose, 1),
                (Some((Frame::Bracket(open), _)), _) if bracket == closer(*open) => {
                    self.close(Kind::Close(bracket), 1)
                }
                _ => return Some(Err(self.unclosed().unwrap_or(unexpected(self.text, self.at)))),
            },
            [b'<', b'<', ..] => return Some(self.heredoc_open()),
            [b'=' | b'!' | b'<' | b'>', b'=', ..]
            | [b'=', b'>', ..]
            | [b':', b':', ..]
            | [b'&', b'&', ..]
            | [b'|', b'|', ..] => self.take(Kind::Operator, 2),
            [b'=', ..] => self.take(Kind::Equals, 1),
            [b':', ..] => self.take(Kind::Colon, 1),
            [b'?', ..] => self.take(Kind::Question, 1),
            [b',', ..] => self.take(Kind::Comma, 1),
            [b'.', ..] => self.take(Kind::Dot, 1),
            [b'+' | b'-' | b'*' | b'/' | b'%' | b'!' | b'<' | b'>' | b'~', ..] => {
                self.take(Kind::Operator, 1)
            }
            _ => match self.word(self.at) {
                0 => return Some(Err(unexpected(self.text, self.at))),
                length => self.take(Kind::Word, length),
            },
        }))
    }

    #[inline]
    fn word(&self, start: usize) -> usize {
        let bytes = &self.text.as_bytes()[start..];
        let plain = runs::word(bytes);
        if bytes.get(plain).is_none_or(u8::is_ascii) {
            return plain;
        }
        let rest = &self.text[start..];
        rest.find(|c| !is_word_character(c)).unwrap_or(rest.len())
    }

    fn heredoc_open(&mut self) -> Result<Token, SyntaxError> {
        let start = self.at + if self.rest().starts_with(b"<<-") { 3 } else { 2 };
        let delimiter = Span::new(start, start + self.word(start));
        let line_end = match &self.text.as_bytes()[delimiter.end..] {
            _ if delimiter.end == start => return Err(unexpected(self.text, self.at)),
            [b'\n', ..] => 1,
            [b'\r', b'\n', ..] => 2,
            _ => return Err(unexpected(self.text, delimiter.end)),
        };
        let length = delimiter.end + line_end - self.at;
        self.open(Frame::Heredoc(delimiter), Kind::HeredocOpen, length)
    }

    /// The next token inside a string, or inside the heredoc that `delimiter` ends.
    #[inline]
    fn template(&mut self, delimiter: Option<Span>) -> Option<Result<Token, SyntaxError>> {
        let rest = self.rest();
        if let Some(delimiter) = delimiter
            && self.text.as_bytes()[self.at - 1] == b'\n'
        {
            let line = &self.text[self.at..self.at + line_length(rest)];
            if line.trim() == delimiter.of(self.text) {
                return Some(Ok(self.close(Kind::HeredocClose, line.len())));
            }
        }
        let quoted = delimiter.is_none();
        let mut length = 0;
        loop {
            length += runs::text(&rest[length..]);
            match &rest[length..] {
                [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => length += 3,
                [b'\\', b'"' | b'\\', ..] if quoted => length += 2,
                [b'$' | b'%', b'{', ..] if length == 0 => {
                    return Some(self.open(Frame::Template, Kind::TemplateOpen, 2));
                }
                [b'"', ..] if quoted && length == 0 => {
                    return Some(Ok(self.close(Kind::QuoteClose, 1)));
                }
                [b'$' | b'%', b'{', ..] => break,
                [b'"', ..] if quoted => break,
                [b'\n', ..] if !quoted => {
                    length += 1;
                    break;
                }
                [] | [b'\n', ..] => return self.unclosed().map(Err),
                _ => length += 1,
            }
        }
        Some(Ok(self.take(Kind::Literal, length)))
    }
}

impl Iterator for Lexer<'_> {
    type Item = Result<Token, SyntaxError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let token = match self.frames.last() {
            Some((Frame::Quote, _)) => self.template(None),
            Some(&(Frame::Heredoc(delimiter), _)) => self.template(Some(delimiter)),
            _ => self.code(),
        };
        self.failed = matches!(token, Some(Err(_)));
        token
    }
}

/// The tokens of text that is known to be well formed.
pub fn tokens(text: &str) -> impl Iterator<Item = Token> + '_ {
    Lexer::new(text).map_while(Result::ok)
}

fn closer(bracket: u8) -> u8 {
    match bracket {
        b'{' => b'}',
        b'[' => b']',
        _ => b')',
    }
}

fn is_word_character(character: char) -> bool {
    character == '-' || unicode_ident::is_xid_continue(character)
}

/// The length of the first line, without its line end.
fn line_length(bytes: &[u8]) -> usize {
    match memchr::memchr(b'\n', bytes) {
        Some(end) => end - usize::from(bytes[..end].ends_with(b"\r")),
        None => bytes.len(),
    }
}

pub(super) fn too_deep(offset: usize) -> SyntaxError {
    let message = format!("nesting is deeper than the limit of {MAX_NESTING} levels");
    SyntaxError::new(offset, message)
}

pub(super) fn unexpected(text: &str, offset: usize) -> SyntaxError {
    let what = match text[offset..].chars().next() {
        None => "end of file".to_owned(),
        Some('\n') => "end of line".to_owned(),
        Some('\r') if text[offset..].starts_with("\r\n") => "end of line".to_owned(),
        Some(character) if character.is_ascii_graphic() => format!("`{character}`"),
        Some(character) => format!("character U+{:04X}", u32::from(character)),
    };
    SyntaxError::new(offset, format!("unexpected {what}"))
}
