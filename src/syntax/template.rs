//! The text between the interpolations of a string or a heredoc.

use super::ast::{Expr, ExprKind};
use super::{Span, strings};

/// How the text of one template is read.
#[derive(Clone, Copy)]
pub enum Literals {
    Quoted,
    Heredoc { body: Span },
    Opaque,
}

impl Literals {
    pub fn of(text: &str, template: Span) -> Self {
        let source = template.of(text);
        let line_after =
            |newline: Option<usize>| newline.map_or(template.end, |at| template.start + at + 1);
        if source.starts_with('"') {
            Self::Quoted
        } else if source.starts_with("<<-") || source.contains('~') {
            Self::Opaque
        } else {
            let body = Span::new(line_after(source.find('\n')), line_after(source.rfind('\n')));
            Self::Heredoc { body }
        }
    }

    pub fn read(self, text: &str, span: Span) -> Expr {
        let kind = match self {
            Self::Opaque => ExprKind::Opaque,
            Self::Heredoc { body } => {
                let inside = text.get(span.start.max(body.start)..span.end.min(body.end));
                ExprKind::String(strings::unescape_markers(inside.unwrap_or_default()).into())
            }
            Self::Quoted => {
                let decoded = strings::unescape(span.of(text)).unwrap_or_default();
                let mut value = decoded.as_str();
                if text[..span.start].ends_with("~}") {
                    value = value.trim_start();
                }
                if ["${~", "%{~"].iter().any(|strip| text[span.end..].starts_with(strip)) {
                    value = value.trim_end();
                }
                ExprKind::String(value.into())
            }
        };
        Expr { span, kind }
    }
}
