//! Lines such as `name = var.x`, `name = "text"` and `name = 1`.
//!
//! Most lines are like these, and they have no grammar to check. The mask blanks them and they
//! are put back into the tree afterwards, which halves the parser's work.

use super::Span;
use super::ast::{Expr, ExprKind, Step, StepKind};

/// Any whole number of up to this many digits is exact as an `f64`.
const MAX_DIGITS: usize = 15;

#[derive(Clone, Copy)]
pub struct PlainLine {
    /// The offset of the `{` around it.
    pub parent: usize,
    pub name: Span,
    pub value: Span,
}

impl PlainLine {
    /// The line that starts at `start`, if it is plain, and where the next one starts.
    pub fn read(text: &str, start: usize, parent: usize) -> Option<(Self, usize)> {
        let bytes = text.as_bytes();
        let run = |from: usize, holds: fn(&u8) -> bool| {
            from + bytes[from..].iter().take_while(|byte| holds(byte)).count()
        };
        let blanks = |from: usize| run(from, |byte| matches!(byte, b' ' | b'\t'));
        let word = |from: usize| {
            let starts =
                bytes.get(from).is_some_and(|byte| byte.is_ascii_alphabetic() || *byte == b'_');
            starts.then(|| {
                run(from, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
            })
        };
        let name_start = blanks(start);
        let name = Span::new(name_start, word(name_start)?);
        let equals = Some(blanks(name.end)).filter(|&at| bytes.get(at) == Some(&b'='))?;
        let from = blanks(equals + 1);
        let end = match bytes.get(from)? {
            b'"' => {
                let close = run(from + 1, |byte| {
                    !matches!(byte, b'"' | b'\\' | b'$' | b'%' | b'\n' | b'\r')
                });
                (bytes.get(close) == Some(&b'"')).then_some(close + 1)?
            }
            b'0'..=b'9' => {
                Some(run(from, u8::is_ascii_digit)).filter(|end| end - from <= MAX_DIGITS)?
            }
            _ => {
                let mut end = word(from)?;
                while bytes.get(end) == Some(&b'.') {
                    end = word(end + 1)?;
                }
                end
            }
        };
        let line_end = blanks(end);
        let next = match &bytes[line_end..] {
            [b'\n', ..] => line_end + 1,
            [b'\r', b'\n', ..] => line_end + 2,
            _ => return None,
        };
        Some((Self { parent, name, value: Span::new(from, end) }, next))
    }

    pub fn value(&self, text: &str) -> Expr {
        let source = self.value.of(text);
        if let Some(quoted) = source.strip_prefix('"') {
            return Expr {
                span: self.value,
                kind: ExprKind::String(quoted[..quoted.len() - 1].to_owned()),
            };
        }
        let mut names = source.split('.');
        let first = names.next().unwrap_or_default();
        let kind = match first {
            "null" => ExprKind::Null,
            "true" | "false" => ExprKind::Bool(first == "true"),
            _ if first.starts_with(|c: char| c.is_ascii_digit()) => {
                first.parse().map_or(ExprKind::Opaque, ExprKind::Number)
            }
            _ => ExprKind::Variable(first.to_owned()),
        };
        let mut end = self.value.start + first.len();
        let root = Expr { span: Span::new(self.value.start, end), kind };
        let steps = names.map(|name| {
            end += 1 + name.len();
            Step { end, kind: StepKind::Attribute(name.to_owned()) }
        });
        match steps.collect::<Vec<Step>>() {
            none if none.is_empty() => root,
            steps => Expr { span: self.value, kind: ExprKind::Traversal(Box::new(root), steps) },
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::syntax::File;
    use std::path::Path;

    #[test]
    fn a_plain_line_yields_the_tree_that_the_parser_would() {
        // A trailing comment sends the same line through the parser, at the same offsets.
        let tree = |ending: &str| {
            let lines = [
                "a = var.x-y.z",
                "b\t=\t\"é {x}\"",
                "c = 007",
                "d = true",
                "e = null.x",
                "f = inf",
                "g = \"\"",
            ];
            let lines = lines.map(|line| format!("{line}{ending}\n")).concat();
            let text = format!(
                "block {{\n{lines}inner {{\n{lines}}}\nobject = {{\nfirst = [1]\n{lines}last = f()\n}}\n}}\n"
            );
            let file = File::new(Path::new("main.tf"), text);
            format!("{:?}", file.items().unwrap()[0].as_block().unwrap().node)
        };
        assert_eq!(tree("  "), tree(" #"));
    }

    #[test]
    fn a_repeated_argument_is_an_error_whichever_line_is_plain() {
        for body in ["a = 1\na = 2", "a = [1]\na = 2", "a = 1\na = [2]"] {
            let text = format!("block {{\n{body}\n}}\n");
            let error = File::new(Path::new("main.tf"), text.clone()).check().unwrap_err();
            assert_eq!(error.offset, text.rfind("a =").unwrap());
        }
    }
}
