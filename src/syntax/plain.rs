//! Lines such as `name = var.x`, `name = "${var.x}-text"` and `name = f([a, b])`.
//!
//! Most lines are like these: one term, with no operator, escape or line break in it. The mask
//! blanks them and they are put back into the tree afterwards, which spares the parser most of
//! its work. Anything else, valid or not, is left to the parser.

use super::Span;
use super::ast::{Call, Expr, ExprKind, Step, StepKind};
use super::lexer::is_word_byte;

/// Any whole number of up to this many digits is exact as an `f64`.
const MAX_DIGITS: usize = 15;
const MAX_DEPTH: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Within {
    Block,
    Object,
}

pub struct PlainLine {
    /// A string in an object, and of no use in a block but for its span.
    pub name: Expr,
    pub value: Expr,
}

impl PlainLine {
    /// The line that starts at `start`, if it is plain, and where the next one starts.
    pub fn read(text: &str, start: usize, within: Within) -> Option<(Self, usize)> {
        let mut line = Reader { text, at: start, depth: 0 };
        line.skip_blanks();
        let name = match within {
            Within::Object if line.peek() == Some(b'"') => line.term()?,
            _ => {
                let span = line.word()?;
                let name = if within == Within::Object { span.of(text) } else { "" };
                Expr { span, kind: ExprKind::String(name.to_owned()) }
            }
        };
        line.take(b'=')?;
        let value = line.term()?;
        if within == Within::Object {
            line.take(b',');
        }
        line.skip_blanks();
        let rest = &text.as_bytes()[line.at..];
        let ends = matches!(rest, [b'\n' | b'#', ..] | [b'\r', b'\n', ..] | [b'/', b'/', ..]);
        let length = ends.then(|| memchr::memchr(b'\n', rest))??;
        Some((Self { name, value }, line.at + length + 1))
    }
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
}

impl Reader<'_> {
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn run(&mut self, holds: impl Fn(u8) -> bool) -> Span {
        let start = self.at;
        self.at += self.text.as_bytes()[start..].iter().take_while(|&&byte| holds(byte)).count();
        Span::new(start, self.at)
    }

    fn skip_blanks(&mut self) {
        self.run(|byte| matches!(byte, b' ' | b'\t'));
    }

    fn take(&mut self, byte: u8) -> Option<()> {
        self.skip_blanks();
        (self.peek() == Some(byte)).then(|| self.at += 1)
    }

    fn word(&mut self) -> Option<Span> {
        self.peek().filter(|byte| byte.is_ascii_alphabetic() || *byte == b'_')?;
        Some(self.run(is_word_byte))
    }

    fn term(&mut self) -> Option<Expr> {
        self.skip_blanks();
        let start = self.at;
        self.depth = Some(self.depth + 1).filter(|depth| *depth <= MAX_DEPTH)?;
        let kind = match self.peek()? {
            b'"' => self.string()?,
            b'[' => ExprKind::Tuple(self.list(b']')?),
            b'0'..=b'9' => {
                let digits = self.run(|byte| byte.is_ascii_digit()).of(self.text);
                ExprKind::Number(digits.parse().ok().filter(|_| digits.len() <= MAX_DIGITS)?)
            }
            _ => self.reference()?,
        };
        self.depth -= 1;
        Some(Expr { span: Span::new(start, self.at), kind })
    }

    /// The terms after an opening bracket, up to `close`.
    fn list(&mut self, close: u8) -> Option<Vec<Expr>> {
        self.at += 1;
        let mut items = Vec::new();
        while self.take(close).is_none() {
            if !items.is_empty() {
                self.take(b',')?;
            }
            items.push(self.term()?);
        }
        Some(items)
    }

    fn reference(&mut self) -> Option<ExprKind> {
        let span = self.word()?;
        let kind = match span.of(self.text) {
            "for" => return None,
            name if self.peek() == Some(b'(') => {
                let arguments = self.list(b')')?;
                ExprKind::Call(Box::new(Call {
                    name: name.to_owned(),
                    arguments,
                    expands_last: false,
                }))
            }
            "null" => ExprKind::Null,
            name @ ("true" | "false") => ExprKind::Bool(name == "true"),
            name => ExprKind::Variable(name.to_owned()),
        };
        let root = Expr { span: Span::new(span.start, self.at), kind };
        // Most have one step, and an empty vector would grow straight to four.
        let mut steps = Vec::with_capacity(usize::from(self.peek() == Some(b'.')));
        while let Some(opener @ (b'.' | b'[')) = self.peek() {
            self.at += 1;
            let kind = if opener == b'.' {
                StepKind::Attribute(self.word()?.of(self.text).to_owned())
            } else {
                let index = self.term()?;
                self.take(b']')?;
                StepKind::Index(Box::new(index))
            };
            steps.push(Step { end: self.at, kind });
        }
        Some(if steps.is_empty() { root.kind } else { ExprKind::Traversal(Box::new(root), steps) })
    }

    fn string(&mut self) -> Option<ExprKind> {
        self.at += 1;
        let mut parts = Vec::new();
        loop {
            let span = self.run(|byte| !matches!(byte, b'"' | b'\\' | b'$' | b'%' | b'\n' | b'\r'));
            let literal = ExprKind::String(span.of(self.text).to_owned());
            let is_closed = self.take(b'"').is_some();
            if is_closed && parts.is_empty() {
                return Some(literal);
            }
            parts.extend((span.start < span.end).then_some(Expr { span, kind: literal }));
            if is_closed {
                return Some(match parts.len() {
                    1 => ExprKind::Wrapped(Box::new(parts.pop()?)),
                    _ => ExprKind::Template(parts),
                });
            }
            self.text[self.at..].starts_with("${").then(|| self.at += 2)?;
            parts.push(self.term()?);
            self.take(b'}')?;
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::syntax::File;
    use std::path::Path;

    fn file(text: String) -> File {
        File::new(Path::new("main.tf"), text)
    }

    #[test]
    fn a_plain_line_yields_the_tree_that_the_parser_would() {
        let values = [
            "var.x-y.z",
            "\t\"é {x}\"",
            "007",
            "true",
            "null.x",
            "inf",
            "\"\"",
            "\"${ a }\"",
            "\"a ${b[\"c\"]}${f(1)} d\"",
            "[]",
            "[ a , [1] ]",
            "f()[0].a[ b ]",
            "\"a\"[0]",
            "[for a in b : a]",
        ];
        // A block comment at the end sends the same line through the parser, at the same offsets.
        let tree = |ending: &str| {
            let line = |(index, value)| format!("a{index} = {value}{ending}\n");
            let lines: String = values.into_iter().enumerate().map(line).collect();
            let object =
                format!("{{\nfirst = (1)\n\"b ${{c}}\" = 1,{ending}\n{lines}last = -1\n}}");
            let file =
                file(format!("block {{\n{lines}inner {{\n{lines}}}\nobject = {object}\n}}\n"));
            format!("{:?}", file.items().unwrap()[0].as_block().unwrap().node)
        };
        assert_eq!(tree("    "), tree("/**/"));
        assert_eq!(tree(" # x"), tree("/**/"));
    }

    #[test]
    fn a_line_that_is_nearly_plain_is_still_checked() {
        for line in
            ["a = 1,", "a = b.", "a = [b c]", "a = [,]", "a = \"${}\"", "\"a\" = 1", "a == 1"]
        {
            assert!(file(format!("block {{\n{line}\n}}\n")).check().is_err(), "{line}");
        }
    }

    #[test]
    fn a_repeated_argument_is_an_error_whichever_line_is_plain() {
        for body in ["a = 1\na = 2", "a = (1)\na = 2", "a = 1\na = (2)"] {
            let text = format!("block {{\n{body}\n}}\n");
            assert_eq!(file(text.clone()).check().unwrap_err().offset, text.rfind("a =").unwrap());
        }
    }
}
