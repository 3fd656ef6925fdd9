//! The two rules of `terraform fmt` that an edit can break: indentation and column alignment.

use super::splice::{Splice, join};
use crate::syntax::lexer::{Kind, NO_BREAK_SPACE, tokens};
use crate::syntax::{Span, trivia};
use foldhash::HashSet;
use unicode_segmentation::UnicodeSegmentation;

/// A line as the formatter counts them: a heredoc or block comment is part of the line it starts on.
#[derive(Clone, Copy, Default)]
struct Line {
    /// From the first token to the last. Empty for a blank line.
    code: Span,
    opened: isize,
    /// The space before an `=` whose value ends on this line.
    before_equals: Option<Span>,
    /// The space before a line comment that follows code.
    before_comment: Option<Span>,
}

fn lines(text: &str) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut line = Line::default();
    let mut opened_at_equals = 0;
    let mut heredocs = 0;
    let mut finish = |line: &mut Line, opened_at_equals: isize| {
        if line.opened != opened_at_equals {
            line.before_equals = None;
        }
        lines.push(std::mem::take(line));
    };
    for token in tokens(text) {
        let is_first = line.code.start == line.code.end;
        let gap = Span::new(line.code.end, token.span.start);
        match token.kind {
            Kind::HeredocOpen => heredocs += 1,
            Kind::HeredocClose => heredocs -= 1,
            _ if heredocs > 0 => {}
            Kind::Newline => {
                finish(&mut line, opened_at_equals);
                continue;
            }
            Kind::Open(_) | Kind::TemplateOpen => line.opened += 1,
            Kind::Close(_) | Kind::TemplateClose => line.opened -= 1,
            Kind::Equals if !is_first && line.before_equals.is_none() => {
                line.before_equals = Some(gap);
                opened_at_equals = line.opened;
            }
            Kind::Comment if !is_first && !token.span.of(text).starts_with("/*") => {
                line.before_comment = Some(gap)
            }
            _ => {}
        }
        line.code =
            Span::new(if is_first { token.span.start } else { line.code.start }, token.span.end);
    }
    finish(&mut line, opened_at_equals);
    lines
}

/// How code is laid out at one place in a file.
pub struct Style<'a> {
    pub indentation: String,
    pub unit: &'a str,
    pub line_end: &'a str,
}

impl Style<'_> {
    /// Lays out `code`, with no line end after it. Heredoc bodies and block comments stay as they are.
    pub fn lay_out(&self, code: &str) -> String {
        let code = &hug_parentheses(code.trim_end_matches('\n'));
        let lines = lines(code);
        let laid_out = with_depths(&lines).map(|(line, depth)| match line.code.of(code) {
            "" => String::new(),
            text => {
                let indentation = self.indentation.clone() + &self.unit.repeat(depth);
                indentation.replace(NO_BREAK_SPACE, " ") + text
            }
        });
        laid_out.collect::<Vec<_>>().join(self.line_end)
    }
}

/// The formatter takes `in (` and `if (` for calls, and leaves no space in them.
fn hug_parentheses(code: &str) -> String {
    let mut hugged = String::with_capacity(code.len());
    let (mut copied, mut heredocs, mut keyword_end) = (0, 0, None);
    for token in tokens(code) {
        match (token.kind, keyword_end) {
            (Kind::HeredocOpen, _) => heredocs += 1,
            (Kind::HeredocClose, _) => heredocs -= 1,
            (Kind::Open(b'('), Some(end)) if heredocs == 0 => {
                hugged.push_str(&code[copied..end]);
                copied = token.span.start;
            }
            _ => {}
        }
        keyword_end = (token.kind == Kind::Word).then_some(token.span.end);
    }
    hugged + &code[copied..]
}

/// Each line with the number of levels that the formatter indents it by.
fn with_depths(lines: &[Line]) -> impl Iterator<Item = (&Line, usize)> {
    let mut levels: Vec<isize> = Vec::new();
    lines.iter().map(move |line| {
        let mut closed = -line.opened;
        while let Some(open) = levels.last_mut().filter(|_| closed > 0) {
            let matched = closed.min(*open);
            closed -= matched;
            *open -= matched;
            levels.pop_if(|open| *open == 0);
        }
        let depth = levels.len();
        if line.opened > 0 {
            levels.push(line.opened);
        }
        (line, depth)
    })
}

/// The splices that would indent every line as the formatter does, with `unit` for a level.
fn reindent(text: &str, lines: &[Line], unit: &str) -> impl Iterator<Item = Splice> {
    with_depths(lines).filter_map(move |(line, depth)| {
        let start = text[..line.code.start].trim_end_matches([' ', '\t']).len();
        let found = &text[start..line.code.start];
        let is_right =
            found.len() == unit.len() * depth && found.trim_start_matches(unit).is_empty();
        (!is_right && line.code.start < line.code.end)
            .then(|| Splice::new(Span::new(start, line.code.start), unit.repeat(depth)))
    })
}

/// The text's unit of indentation, if every line is indented as the formatter would with it.
fn regular_unit<'a>(text: &'a str, lines: &[Line]) -> Option<&'a str> {
    let indented = with_depths(lines).find(|(line, depth)| *depth == 1 && line.code.end > 0);
    let unit = indented.map_or("  ", |(line, _)| trivia::indentation(text, line.code.start));
    (!unit.is_empty() && reindent(text, lines, unit).next().is_none()).then_some(unit)
}

/// Keeps regular indentation regular, and aligns `=` and trailing comments in each group of lines
/// that `original` does not have.
pub fn realign(original: &str, mut edited: String) -> Option<String> {
    let old_lines = lines(original);
    let mut new_lines = lines(&edited);
    if let Some(unit) = regular_unit(original, &old_lines) {
        let splices: Vec<Splice> = reindent(&edited, &new_lines, unit).collect();
        if !splices.is_empty() {
            edited = join(&edited, &splices)?.0;
            new_lines = lines(&edited);
        }
    }
    let columns: [fn(&Line) -> Option<Span>; 2] =
        [|line| line.before_equals, |line| line.before_comment];
    for column in columns {
        let untouched: HashSet<Vec<&str>> =
            groups(&old_lines, column).map(|group| texts(original, group)).collect();
        let splices: Vec<Splice> = groups(&new_lines, column)
            .filter(|group| !untouched.contains(&texts(&edited, group)))
            .flat_map(|group| align(&edited, group, column))
            .collect();
        if !splices.is_empty() {
            edited = join(&edited, &splices)?.0;
            new_lines = lines(&edited);
        }
    }
    Some(edited)
}

fn groups(lines: &[Line], column: fn(&Line) -> Option<Span>) -> impl Iterator<Item = &[Line]> {
    lines.split(move |line| column(line).is_none()).filter(|group| !group.is_empty())
}

fn texts<'a>(text: &'a str, group: &[Line]) -> Vec<&'a str> {
    group.iter().map(|line| line.code.of(text)).collect()
}

fn align(text: &str, group: &[Line], column: fn(&Line) -> Option<Span>) -> Vec<Splice> {
    // The formatter counts the indentation too, and it can differ within a group.
    let width = |line: &Line, gap: Span| {
        let start = trivia::line_start(text, line.code.start);
        text[start..gap.start].graphemes(true).count()
    };
    let cells: Vec<(Span, usize)> =
        group.iter().filter_map(|line| column(line).map(|gap| (gap, width(line, gap)))).collect();
    let widest = cells.iter().map(|&(_, width)| width).max().unwrap_or(0);
    let padded =
        cells.into_iter().map(|(gap, width)| Splice::new(gap, " ".repeat(widest - width + 1)));
    padded.filter(|splice| splice.span.of(text) != splice.text).collect()
}
