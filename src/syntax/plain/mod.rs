//! Reads plain code: blocks, and expressions as they are usually written.
//!
//! Most code is plain, and reading it here is several times quicker than masking and parsing it.
//! Anything else, valid or not, is left to hcl-edit: directives, rare spellings and every error.

mod literals;
mod operations;
mod stacks;

use super::ast::{Attribute, Block, Call, Expr, ExprKind, Item, Step, StepKind};
use super::{Span, runs};
use foldhash::{HashSet, HashSetExt};
use stacks::Stacks;
use std::collections::BTreeSet;

const MAX_DEPTH: usize = 24;

/// A key of an object, and its value.
pub type Pair = (Expr, Expr);

pub struct Reader<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    /// Whether a line end is as good as a space here, as it is inside brackets.
    is_free: bool,
    /// Where items and pairs start that proved not to be plain, so that none is read twice.
    refused: BTreeSet<usize>,
    open: Stacks,
}

impl Drop for Reader<'_> {
    fn drop(&mut self) {
        std::mem::take(&mut self.open).give_back();
    }
}

impl<'a> Reader<'a> {
    /// The end of `text` counts as the end of a line.
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            at: 0,
            depth: 0,
            is_free: false,
            refused: BTreeSet::new(),
            open: Stacks::take(),
        }
    }

    /// The item on the line that starts at `start`, if it is plain, and where the next line starts.
    pub fn item_at(&mut self, start: usize) -> Option<(Item, usize)> {
        self.at = start;
        let item = self.nested(Self::item)?;
        self.end_line().map(|()| (item, self.at))
    }

    /// As `item_at`, within an object.
    pub fn pair_at(&mut self, start: usize) -> Option<(Pair, usize)> {
        self.at = start;
        let pair = self.nested(Self::pair)?;
        self.take(b',');
        self.end_line().map(|()| (pair, self.at))
    }

    fn nested<T>(&mut self, read: fn(&mut Self) -> Option<T>) -> Option<T> {
        self.skip_blanks();
        let start = self.at;
        if self.refused.contains(&start) {
            return None;
        }
        let found = read(self);
        if found.is_none() && self.at > start {
            self.refused.insert(start);
        }
        found
    }

    fn deeper<T>(&mut self, read: fn(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let found = if self.depth <= MAX_DEPTH { read(self) } else { None };
        self.depth -= 1;
        found
    }

    /// Reads with line ends as spaces, or not.
    fn within<T>(&mut self, is_free: bool, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_free, is_free);
        let found = read(self);
        self.is_free = outer;
        found
    }

    fn skip_gap(&mut self) {
        if self.is_free { self.skip_empty_lines() } else { self.skip_blanks() }
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn run(&mut self, length: impl Fn(&[u8]) -> usize) -> Span {
        let start = self.at;
        self.at += length(self.rest());
        Span::new(start, self.at)
    }

    #[inline(always)]
    fn skip_blanks(&mut self) {
        match self.rest() {
            [b' ', b'!'..=b'~', ..] => self.at += 1,
            [b' ' | b'\t', ..] => self.skip_many_blanks(),
            _ => {}
        }
    }

    #[inline(never)]
    fn skip_many_blanks(&mut self) {
        self.run(runs::blanks);
    }

    /// Goes past the line end and any comment before it.
    fn end_line(&mut self) -> Option<()> {
        self.skip_blanks();
        let rest = self.rest();
        self.at += match rest {
            [] => 0,
            [b'\n', ..] => 1,
            [b'#', ..] | [b'\r', b'\n', ..] | [b'/', b'/', ..] => memchr::memchr(b'\n', rest)? + 1,
            _ => return None,
        };
        Some(())
    }

    fn skip_empty_lines(&mut self) {
        while (self.end_line().is_some() || self.skip_comment_lines()) && self.peek().is_some() {}
    }

    /// Goes past a `/* */` comment that ends a line.
    fn skip_comment_lines(&mut self) -> bool {
        let Some(inside) = self.rest().strip_prefix(b"/*") else { return false };
        let end = memchr::memmem::find(inside, b"*/").map(|at| at + "*/".len());
        let end = end.filter(|&end| matches!(inside.get(end), Some(b'\n' | b'\r')));
        end.map(|end| self.at += "/*".len() + end).is_some()
    }

    fn take(&mut self, byte: u8) -> Option<()> {
        self.skip_blanks();
        (self.peek() == Some(byte)).then(|| self.at += 1)
    }

    fn word(&mut self) -> Option<Span> {
        self.peek().filter(|byte| byte.is_ascii_alphabetic() || *byte == b'_')?;
        Some(self.run(runs::word))
    }

    fn item(&mut self) -> Option<Item> {
        let name = self.word()?;
        if self.take(b'=').is_some() {
            let value = self.expression()?;
            let span = Span::new(name.start, value.span.end);
            return Some(Item::Attribute(Attribute::new(span, name, value)));
        }
        let mut labels = Vec::with_capacity(if self.peek() == Some(b'"') { 2 } else { 0 });
        while self.take(b'{').is_none() {
            let ExprKind::String(label) = self.name()?.kind else { return None };
            labels.push(label);
        }
        let open = self.at - 1;
        let items = self.deeper(Self::body)?;
        let span = Span::new(name.start, self.at);
        Some(Item::Block(Block { span, kind: name, labels, open, items }))
    }

    fn body(&mut self) -> Option<Vec<Item>> {
        if self.take(b'}').is_some() {
            return Some(Vec::new());
        }
        if self.end_line().is_none() {
            let only = self.nested(Self::item).filter(|it| matches!(it, Item::Attribute(_)))?;
            return self.take(b'}').map(|()| vec![only]);
        }
        let first = self.open.items.len();
        loop {
            self.skip_empty_lines();
            if self.take(b'}').is_some() {
                let items = self.open.items.split_off(first);
                return (!repeats_a_name(&items, self.text)).then_some(items);
            }
            let item = self.nested(Self::item)?;
            self.open.items.push(item);
            self.end_line()?;
        }
    }

    /// A label or a key, in quotes or not.
    fn name(&mut self) -> Option<Expr> {
        let start = self.at;
        let kind = match self.peek()? {
            b'"' => self.string()?,
            _ => match self.word()?.of(self.text) {
                "for" => return None,
                word => ExprKind::String(word.into()),
            },
        };
        Some(Expr { span: Span::new(start, self.at), kind })
    }

    fn pair(&mut self) -> Option<Pair> {
        let start = self.at;
        let mut key = match self.peek()? {
            b'(' | b'0'..=b'9' => self.term()?,
            _ => self.name()?,
        };
        if self.peek() == Some(b'.') {
            self.at = start;
            key = self.term()?;
        }
        self.take(b'=').or_else(|| self.take(b':'))?;
        Some((key, self.expression()?))
    }

    fn term(&mut self) -> Option<Expr> {
        self.skip_blanks();
        let start = self.at;
        let kind = self.deeper(|this| match this.peek()? {
            b'"' => this.string(),
            bracket @ (b'[' | b'{' | b'(') => this.within(true, |this| this.bracketed(bracket)),
            b'0'..=b'9' | b'-' => this.number(),
            b'<' => this.heredoc(),
            _ => this.reference(),
        })?;
        Some(Expr { span: Span::new(start, self.at), kind })
    }

    fn bracketed(&mut self, bracket: u8) -> Option<ExprKind> {
        self.at += 1;
        match bracket {
            b'(' => {
                let inner = self.expression()?;
                self.skip_to_sign(")").then(|| ExprKind::Wrapped(Box::new(inner)))
            }
            b'[' if self.skip_to_keyword("for") => self.for_expression("]"),
            b'[' => self.list(b']').map(|it| ExprKind::Tuple(it.0)),
            _ if self.skip_to_keyword("for") => self.for_expression("}"),
            _ => self.within(false, Self::object),
        }
    }

    /// The expressions after an opening bracket, up to `close`, and whether `...` ends them.
    fn list(&mut self, close: u8) -> Option<(Vec<Expr>, bool)> {
        let first = self.open.values.len();
        loop {
            self.skip_empty_lines();
            if self.take(close).is_some() {
                return Some((self.open.values.split_off(first), false));
            }
            let value = self.expression()?;
            self.open.values.push(value);
            self.skip_empty_lines();
            if self.peek() == Some(b'.') {
                let expands = self.skip_to_sign("...") && self.skip_to_sign(")") && close == b')';
                return expands.then(|| (self.open.values.split_off(first), true));
            }
            if self.peek() != Some(close) {
                self.take(b',')?;
            }
        }
    }

    fn object(&mut self) -> Option<ExprKind> {
        let first = self.open.pairs.len();
        loop {
            self.skip_empty_lines();
            if self.take(b'}').is_some() {
                return Some(ExprKind::Object(self.open.pairs.split_off(first)));
            }
            let pair = self.nested(Self::pair)?;
            self.open.pairs.push(pair);
            if self.take(b',').is_none() && self.peek() != Some(b'}') {
                self.end_line()?;
            }
        }
    }

    fn reference(&mut self) -> Option<ExprKind> {
        let span = self.word()?;
        let kind = match span.of(self.text) {
            "for" => return None,
            name if self.peek() == Some(b'(') => {
                self.at += 1;
                let (arguments, expands_last) = self.within(true, |this| this.list(b')'))?;
                ExprKind::Call(Box::new(Call { name: name.into(), arguments, expands_last }))
            }
            "null" => ExprKind::Null,
            name @ ("true" | "false") => ExprKind::Bool(name == "true"),
            name => ExprKind::Variable(name.into()),
        };
        let root = Expr { span: Span::new(span.start, self.at), kind };
        let first = self.open.steps.len();
        while let Some(opener @ (b'.' | b'[')) = self.peek()
            && !self.rest().starts_with(b"...")
        {
            self.at += 1;
            let kind = if opener == b'.' && self.peek() == Some(b'*') {
                self.at += 1;
                StepKind::AttributeSplat
            } else if opener == b'.' {
                StepKind::Attribute(self.word()?.of(self.text).into())
            } else if self.rest().starts_with(b"*]") {
                self.at += 2;
                StepKind::FullSplat
            } else {
                let index =
                    self.within(true, |this| this.expression().filter(|_| this.skip_to_sign("]")))?;
                StepKind::Index(Box::new(index))
            };
            self.open.steps.push(Step { end: self.at, kind });
        }
        let steps = self.open.steps.split_off(first);
        Some(if steps.is_empty() { root.kind } else { ExprKind::Traversal(Box::new(root), steps) })
    }
}

fn repeats_a_name(items: &[Item], text: &str) -> bool {
    let name = |item: &Item| match item {
        Item::Attribute(it) => Some(it.name.of(text)),
        Item::Block(_) => None,
    };
    // Comparing each with each is quicker for the few that most blocks have.
    if items.len() <= 16 {
        let names = || items.iter().filter_map(name);
        return names().enumerate().any(|(at, one)| names().take(at).any(|other| one == other));
    }
    let mut seen = HashSet::with_capacity(items.len());
    !items.iter().filter_map(name).all(|it| seen.insert(it))
}

#[cfg(test)]
mod tests;
