//! Numbers, strings and heredocs.

use super::Reader;
use crate::syntax::ast::{Expr, ExprKind};
use crate::syntax::lexer::{Kind, Lexer};
use crate::syntax::template::Literals;
use crate::syntax::{Span, runs, strings};

/// Any whole number of up to this many digits is exact as an `f64`.
const MAX_DIGITS: usize = 15;

impl Reader<'_> {
    pub(super) fn number(&mut self) -> Option<ExprKind> {
        let start = self.at;
        self.take(b'-');
        self.digits()?;
        if self.peek() == Some(b'.') {
            self.at += 1;
            self.digits()?;
        }
        let text = &self.text[start..self.at];
        let number: f64 = text.parse().ok().filter(|_| text.len() <= MAX_DIGITS)?;
        (number != 0.0 || !text.starts_with('-')).then_some(ExprKind::Number(number))
    }

    fn digits(&mut self) -> Option<()> {
        let digits = self.run(|rest| rest.iter().take_while(|it| it.is_ascii_digit()).count());
        (digits.start < digits.end).then_some(())
    }

    pub(super) fn heredoc(&mut self) -> Option<ExprKind> {
        let start = self.at;
        let mut tokens = Lexer::over(self.text, Span::new(start, self.text.len()));
        tokens.next()?.ok().filter(|it| it.kind == Kind::HeredocOpen)?;
        // The texts around the interpolations have the spans that the mask would give them.
        let (mut text_start, mut parts) = (start + 1, Vec::new());
        let close = loop {
            let token = tokens.next()?.ok()?;
            match (token.kind, token.span.of(self.text)) {
                (Kind::Literal, _) => continue,
                (Kind::HeredocClose, line) if line.is_ascii() => break token.span,
                (Kind::TemplateOpen, "${") => self.at = token.span.end,
                _ => return None,
            }
            let value = self.within(false, Self::expression)?;
            self.take(b'}')?;
            parts.push((Span::new(text_start, token.span.start), Some(value)));
            text_start = self.at;
            tokens.skip_to(self.at - 1);
            tokens.next();
        };
        self.at = close.end;
        let whole = Span::new(start, close.end);
        if parts.is_empty() {
            return Some(ExprKind::String(strings::heredoc(whole.of(self.text))));
        }
        parts.push((Span::new(text_start, close.end - 1), None));
        let literals = Literals::of(self.text, whole);
        let parts = parts.into_iter().flat_map(|(text, value)| {
            (text.start < text.end).then(|| literals.read(self.text, text)).into_iter().chain(value)
        });
        Some(ExprKind::Template(parts.collect()))
    }

    pub(super) fn string(&mut self) -> Option<ExprKind> {
        self.at += 1;
        let length = runs::text(self.rest());
        if self.rest().get(length) == Some(&b'"') {
            self.at += length + 1;
            return Some(ExprKind::String(self.text[self.at - 1 - length..self.at - 1].into()));
        }
        let first = self.open.values.len();
        loop {
            let span = self.literal()?;
            let literal = ExprKind::String(strings::unescape(span.of(self.text))?);
            let is_closed = self.take(b'"').is_some();
            if is_closed && self.open.values.len() == first {
                return Some(literal);
            }
            self.open
                .values
                .extend((span.start < span.end).then_some(Expr { span, kind: literal }));
            if is_closed {
                return Some(match self.open.values.len() - first {
                    1 => ExprKind::Wrapped(Box::new(self.open.values.pop()?)),
                    _ => ExprKind::Template(self.open.values.split_off(first)),
                });
            }
            self.at += "${".len();
            let part = self.within(false, Self::expression)?;
            self.open.values.push(part);
            self.take(b'}')?;
        }
    }

    /// The text of a string up to its end or its next `${`.
    fn literal(&mut self) -> Option<Span> {
        let start = self.at;
        loop {
            self.run(runs::text);
            self.at += match self.rest() {
                [b'"', ..] | [b'$', b'{', ..] => return Some(Span::new(start, self.at)),
                [b'%', b'{', ..] => return None,
                [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => 3,
                [b'\\', b'"' | b'\\', ..] => 2,
                [b'\\' | b'$' | b'%', ..] => 1,
                _ => return None,
            };
        }
    }
}
