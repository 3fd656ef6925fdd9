//! Replaces a bare syntax error with its cause, for the causes that people really meet.

use super::SyntaxError;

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
        Some('\'') => "Terraform strings take double quotes, not single ones",
        _ if is_legacy_argument(line) && error.message.starts_with("unexpected") => {
            "a quoted or dotted argument name is Terraform 0.11 syntax; \
             write `name = { ... }`, or run `terraform 0.12upgrade`"
        }
        Some(',') if line.contains('=') && line.trim_end().ends_with(',') => {
            "a comma after an argument is Terraform 0.11 syntax; remove it, or run `terraform 0.12upgrade`"
        }
        _ => return error,
    };
    SyntaxError::new(error.offset, cause)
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
