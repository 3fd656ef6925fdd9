//! `# tfsettle-ignore: NAME[, NAME] reason` and `# tfsettle-ignore-file` comments.

use super::Site;
use crate::syntax::{File, Span, trivia};

pub const MARKER: &str = "tfsettle-ignore";

pub struct Directive<'a> {
    pub span: Span,
    pub covers_file: bool,
    /// Empty in a file-wide directive means every codemod.
    pub names: Vec<&'a str>,
}

impl<'a> Directive<'a> {
    fn parse(text: &'a str, span: Span) -> Option<Self> {
        let comment =
            span.of(text).trim_start_matches(['#', '/', '*']).trim_end_matches("*/").trim();
        let rest = comment.strip_prefix(MARKER)?;
        let (covers_file, rest) =
            rest.strip_prefix("-file").map_or((false, rest), |rest| (true, rest));
        if rest.starts_with(|next: char| next != ':' && !next.is_whitespace()) {
            return None;
        }
        let mut names = Vec::new();
        for part in rest.trim_start().strip_prefix(':').into_iter().flat_map(|list| list.split(','))
        {
            let mut words = part.split_whitespace();
            names.extend(words.next());
            if words.next().is_some() {
                break;
            }
        }
        Some(Self { span, covers_file, names })
    }

    fn applies_to(&self, codemod: &str) -> bool {
        self.names.contains(&codemod) || (self.covers_file && self.names.is_empty())
    }
}

pub fn directives(file: &File) -> Vec<Directive<'_>> {
    if !file.may_mention(MARKER) {
        return Vec::new();
    }
    let start = if file.text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    let comments = trivia::comments(&file.text, Span::new(start, file.text.len()));
    comments.into_iter().filter_map(|span| Directive::parse(&file.text, span)).collect()
}

/// Whether one of the file's `directives` is file-wide, or stands at an item around `site`.
pub fn is_suppressed(directives: &[Directive<'_>], codemod: &str, site: Site<'_>) -> bool {
    let mut relevant =
        directives.iter().filter(|directive| directive.applies_to(codemod)).peekable();
    if relevant.peek().is_none() {
        return false;
    }
    let mut comments = Vec::new();
    for item in site.file.items_around(site.span) {
        let first_line_end = item.as_block().map_or(item.span().end, |block| block.open + 1);
        comments.extend(item.leading_comments());
        comments.extend(trivia::trailing_comments(&site.file.text, first_line_end));
    }
    relevant.any(|directive| directive.covers_file || comments.contains(&directive.span))
}
