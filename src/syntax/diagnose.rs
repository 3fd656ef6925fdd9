//! Replaces a bare syntax error with its cause, for the causes that people really meet.

use super::SyntaxError;
use super::lexer::{Kind, tokens};

pub fn explain(text: &str, error: SyntaxError) -> SyntaxError {
    if let Some(offset) = conflict_marker(text) {
        return SyntaxError::new(offset, "this is a merge-conflict marker; finish the merge first");
    }
    let line_start = text[..error.offset].rfind('\n').map_or(0, |at| at + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    let rest_of_line = text[error.offset..].lines().next().unwrap_or_default();
    // A string that a curly quote was meant to close is reported where it opens.
    let is_the_cause = |at: &usize| *at == 0 || error.message.contains("never closed");
    if let Some(at) = rest_of_line.find(['“', '”', '‘', '’']).filter(is_the_cause) {
        let message =
            "this is a curly quote, as pasted from a web page; Terraform needs a straight one (\")";
        return SyntaxError::new(error.offset + at, message);
    }
    let cause = match text[error.offset..].chars().next() {
        Some('\r') if !text[error.offset..].starts_with("\r\n") => {
            "this line ends in a lone carriage return; Terraform needs LF or CRLF line ends"
        }
        Some('\'') => "Terraform strings take double quotes, not single ones",
        _ if is_legacy_argument(line) && error.message.starts_with("unexpected") => {
            "a quoted or dotted argument name is Terraform 0.11 syntax; \
             write `name = { ... }`, or run `terraform 0.12upgrade`"
        }
        Some(',') if line.contains('=') && line.trim_end().ends_with(',') => {
            "a comma after an argument is Terraform 0.11 syntax; remove it, or run `terraform 0.12upgrade`"
        }
        _ if error.message.starts_with("unexpected") => {
            return unended_directive(text).unwrap_or(error);
        }
        _ => return error,
    };
    SyntaxError::new(error.offset, cause)
}

/// The innermost `%{ if }` or `%{ for }` of the first string that ends before it does.
fn unended_directive(text: &str) -> Option<SyntaxError> {
    // `None` stands for a string, and `Some` for a directive within it.
    let mut open: Vec<Option<(usize, &str)>> = Vec::new();
    let mut directive_start = None;
    for token in tokens(text) {
        let word = token.span.of(text);
        match (token.kind, word) {
            (Kind::QuoteOpen | Kind::HeredocOpen, _) => open.push(None),
            (Kind::QuoteClose | Kind::HeredocClose, _) => {
                if let Some((offset, keyword)) = open.pop().flatten() {
                    let message = format!("this `%{{ {keyword} }}` has no `%{{ end{keyword} }}`");
                    return Some(SyntaxError::new(offset, message));
                }
            }
            (Kind::TemplateOpen, "%{") => directive_start = Some(token.span.start),
            (Kind::Word, _) => match (directive_start.take(), word) {
                (Some(start), "if" | "for") => open.push(Some((start, word))),
                (Some(_), "endif" | "endfor") if matches!(open.last(), Some(Some(_))) => {
                    open.pop();
                }
                _ => {}
            },
            _ => {}
        }
    }
    None
}

fn conflict_marker(text: &str) -> Option<usize> {
    let starts_line = |at: &usize| *at == 0 || text.as_bytes()[at - 1] == b'\n';
    ["<<<<<<< ", ">>>>>>> "]
        .into_iter()
        .find_map(|marker| text.match_indices(marker).map(|(at, _)| at).find(starts_line))
}

fn is_legacy_argument(line: &str) -> bool {
    let Some((name, _)) = line.split_once('=') else {
        return false;
    };
    let name = name.rsplit_once("{ ").map_or(name, |(_, inner)| inner).trim();
    let is_quoted = name.len() > 1 && name.starts_with('"') && name.ends_with('"');
    is_quoted || (name.contains('.') && !name.contains([' ', '(']))
}
