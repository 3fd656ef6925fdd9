//! The expressions around terms: operators, conditionals and `for`.

use super::Reader;
use crate::syntax::Span;
use crate::syntax::ast::{BinaryOperator, Expr, ExprKind, For, UnaryOperator};

/// A longer chain is left to hcl-edit, which has the limit.
const MAX_OPERATORS: usize = 16;

impl Reader<'_> {
    pub(super) fn expression(&mut self) -> Option<Expr> {
        let first = self.operand()?;
        // Most expressions are a single term.
        match self.peek() {
            Some(b',' | b')' | b']' | b'}') => return Some(first),
            Some(b'\n') if !self.is_free => return Some(first),
            _ => {}
        }
        let condition = self.operation(first, 0, &mut 0)?;
        if !self.skip_to_sign("?") {
            return Some(condition);
        }
        let yes = self.deeper(Self::expression)?;
        self.skip_to_sign(":").then_some(())?;
        let no = self.deeper(Self::expression)?;
        let span = Span::new(condition.span.start, no.span.end);
        Some(Expr { span, kind: ExprKind::Conditional(Box::new([condition, yes, no])) })
    }

    /// Takes only the operators that bind more tightly than `floor`.
    fn operation(&mut self, mut left: Expr, floor: u8, count: &mut usize) -> Option<Expr> {
        loop {
            let end = self.at;
            self.skip_gap();
            let Some((operator, length, rank)) = operator_at(self.rest()).filter(|it| it.2 > floor)
            else {
                self.at = end;
                return Some(left);
            };
            (self.at, *count) = (self.at + length, *count + 1);
            (*count <= MAX_OPERATORS).then_some(())?;
            let right = self.operand().and_then(|it| self.operation(it, rank, count))?;
            let span = Span::new(left.span.start, right.span.end);
            left = Expr { span, kind: ExprKind::Binary(operator, Box::new([left, right])) };
        }
    }

    fn operand(&mut self) -> Option<Expr> {
        self.skip_gap();
        let start = self.at;
        if self.take(b'!').is_none() {
            return self.term();
        }
        let kind = ExprKind::Unary(UnaryOperator::Not, Box::new(self.term()?));
        Some(Expr { span: Span::new(start, self.at), kind })
    }

    /// Goes past `sign` if it comes next, and else stays.
    #[inline(always)]
    pub(super) fn skip_to_sign(&mut self, sign: &str) -> bool {
        let end = self.at;
        self.skip_gap();
        let is_next = self.rest().starts_with(sign.as_bytes());
        self.at = if is_next { self.at + sign.len() } else { end };
        is_next
    }

    /// As `skip_to_sign`, for a word that a space follows.
    pub(super) fn skip_to_keyword(&mut self, keyword: &str) -> bool {
        let end = self.at;
        let is_next =
            self.skip_to_sign(keyword) && matches!(self.peek(), Some(b' ' | b'\n' | b'\r'));
        self.at = if is_next { self.at } else { end };
        is_next
    }

    /// What follows the word `for`, up to and with `close`.
    pub(super) fn for_expression(&mut self, close: &str) -> Option<ExprKind> {
        let name = |this: &mut Self| {
            this.skip_gap();
            Some(this.word()?.of(this.text).to_owned())
        };
        let first = name(self)?;
        let (key_name, value_name) =
            if self.skip_to_sign(",") { (Some(first), name(self)?) } else { (None, first) };
        self.skip_to_keyword("in").then_some(())?;
        let collection = self.expression()?;
        self.skip_to_sign(":").then_some(())?;
        let (mut key, mut value) = (None, self.expression()?);
        if close == "}" {
            self.skip_to_sign("=>").then_some(())?;
            key = Some(std::mem::replace(&mut value, self.expression()?));
        }
        let groups = key.is_some() && self.skip_to_sign("...");
        let condition = if self.skip_to_keyword("if") { Some(self.expression()?) } else { None };
        let each = For { key_name, value_name, collection, key, value, groups, condition };
        self.skip_to_sign(close).then(|| ExprKind::For(Box::new(each)))
    }
}

/// The operator, its length, and how tightly it binds.
fn operator_at(code: &[u8]) -> Option<(BinaryOperator, usize, u8)> {
    use BinaryOperator::*;
    Some(match code {
        [b'|', b'|', ..] => (Or, 2, 1),
        [b'&', b'&', ..] => (And, 2, 2),
        [b'=', b'=', ..] => (Eq, 2, 3),
        [b'!', b'=', ..] => (NotEq, 2, 3),
        [b'<', b'=', ..] => (LessEq, 2, 4),
        [b'>', b'=', ..] => (GreaterEq, 2, 4),
        [b'<', b' ', ..] => (Less, 1, 4),
        [b'>', b' ', ..] => (Greater, 1, 4),
        [b'+', b' ', ..] => (Plus, 1, 5),
        [b'-', b' ', ..] => (Minus, 1, 5),
        [b'*', b' ', ..] => (Mul, 1, 6),
        [b'/', b' ', ..] => (Div, 1, 6),
        [b'%', b' ', ..] => (Mod, 1, 6),
        _ => return None,
    })
}
