//! How to turn a rewritten file back, so that later edits to its other blocks can stay.
//!
//! The old text is spelt as pieces of the new, so only the words that a fix took out are stored.
//! The new text counts without its spacing, so `terraform fmt` does not get in the way.

use crate::outcome::digest;
use crate::syntax::lexer::{self, Kind};
use crate::syntax::{File, Span, SyntaxError, trivia};
use regex::Regex;
use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+|\W").expect("a valid pattern"));
static PIECE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"%%|%\{(\d+)\+(\d+)\}").expect("a valid pattern"));

/// A run of top-level blocks that a rewrite changed or added, with the lines between them.
#[derive(Serialize, Deserialize)]
pub struct Region {
    /// The first words of its first block.
    pub block: String,
    /// How many parts come before that block, and how many there are in all.
    lead: usize,
    parts: usize,
    digest: String,
    /// The old text. `%{START+LENGTH}` stands for those bytes of the unspaced new, and `%%` for `%`.
    pub was: String,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it does not parse ({})", .0.message)]
    Syntax(SyntaxError),
    #[error("`{0}`, or a block that was rewritten with it, has been edited or moved since")]
    Edited(String),
    #[error("its record is damaged")]
    Damaged,
}

/// A file as its top-level items, and the single lines between them. Each ends in a line end.
struct Parts {
    text: String,
    spans: Vec<Span>,
    /// The first words of each part that is an item.
    headings: Vec<Option<String>>,
    has_mark: bool,
    is_padded: bool,
}

impl Parts {
    fn of(file: &File) -> Result<Self, SyntaxError> {
        let bare = file.text.trim_start_matches('\u{feff}');
        let is_padded = !bare.ends_with('\n');
        let text = bare.to_owned() + if is_padded { trivia::line_end(bare, 0) } else { "" };
        let (mut spans, mut headings, mut done) = (Vec::new(), Vec::new(), 0);
        let padded = file.with_text(text.clone());
        let items = padded.headings()?.map(|it| {
            let words = [0, 1, 2].map(|index| it.word(index)).join(" ");
            (it.span(), Some(words.trim_end().to_owned()))
        });
        for (span, heading) in items.chain([(Span::at(text.len()), None)]) {
            while done < text.len() && trivia::next_line(&text, done) <= span.start {
                spans.push(Span::new(done, trivia::next_line(&text, done)));
                headings.push(None);
                done = trivia::next_line(&text, done);
            }
            if heading.is_some() {
                spans.push(Span::new(done, trivia::next_line(&text, span.end)));
                headings.push(heading);
                done = trivia::next_line(&text, span.end);
            }
        }
        Ok(Self { has_mark: bare.len() < file.text.len(), text, spans, headings, is_padded })
    }

    fn span(&self, parts: Range<usize>) -> Option<Span> {
        let start = |at: usize| self.spans.get(at).map_or(self.text.len(), |it| it.start);
        (parts.end <= self.spans.len()).then(|| Span::new(start(parts.start), start(parts.end)))
    }

    fn texts(&self) -> Vec<&str> {
        self.spans.iter().map(|span| span.of(&self.text)).collect()
    }
}

/// What turns `new` back into `old`.
pub fn regions(old: &File, new: &File) -> Result<Vec<Region>, SyntaxError> {
    let (old, new) = (Parts::of(old)?, Parts::of(new)?);
    let has_item = |parts: Range<usize>| new.headings[parts].iter().any(Option::is_some);
    let mut changed: Vec<(Range<usize>, Range<usize>)> = Vec::new();
    for operation in similar::capture_diff_slices(Algorithm::Patience, &old.texts(), &new.texts()) {
        let (tag, from, to) = operation.as_tag_tuple();
        match changed.last_mut() {
            _ if tag == DiffTag::Equal => {}
            // A region is found by a block, so one that has none yet reaches on.
            Some(last) if !has_item(last.1.end..to.start) || !has_item(last.1.clone()) => {
                (last.0.end, last.1.end) = (from.end, to.end);
            }
            _ => changed.push((from, to)),
        }
    }
    if let Some((from, to)) = changed.last_mut() {
        while !has_item(to.clone()) && to.start > 0 {
            (from.start, to.start) = (from.start - 1, to.start - 1);
        }
        while !has_item(to.clone()) && to.end < new.spans.len() {
            (from.end, to.end) = (from.end + 1, to.end + 1);
        }
    }
    // The last may have reached back into the one before it.
    changed.dedup_by(|later, kept| {
        let overlaps = later.1.start < kept.1.end;
        if overlaps {
            (kept.0.end, kept.1.end) = (later.0.end, later.1.end);
        }
        overlaps
    });
    let region = |(from, to): (Range<usize>, Range<usize>)| {
        let lead = new.headings[to.clone()].iter().position(Option::is_some).unwrap_or(0);
        let block = new.headings.get(to.start + lead).cloned().flatten().unwrap_or_default();
        let texts = [old.span(from)?.of(&old.text), new.span(to.clone())?.of(&new.text)];
        // Stored with plain line ends, it fits a checkout on any system.
        let is_crlf = texts.iter().all(|it| is_all_crlf(it));
        let was = if is_crlf { with_lf(texts[0]) } else { texts[0].to_owned() };
        let now = unspaced(texts[1]);
        Some(Region {
            block,
            lead,
            parts: to.len(),
            digest: hex(&now),
            was: spelt_from(&was, &now),
        })
    };
    Ok(changed.into_iter().filter_map(region).collect())
}

/// `file` with each region as it was.
pub fn reversed(file: &File, regions: &[Region]) -> Result<File, Error> {
    let parts = Parts::of(file).map_err(Error::Syntax)?;
    let mut by_heading: HashMap<&str, Vec<usize>> = HashMap::from([("", vec![0])]);
    for (at, heading) in parts.headings.iter().enumerate() {
        heading.iter().for_each(|it| by_heading.entry(it).or_default().push(at));
    }
    let mut edits = Vec::new();
    for region in regions {
        let fitting = |&at: &usize| {
            let start = at.checked_sub(region.lead)?;
            let span = parts.span(start..start.checked_add(region.parts)?)?;
            let (written, now) = (span.of(&parts.text), unspaced(span.of(&parts.text)));
            let in_its_style = |was: String| match written.contains('\n') && is_all_crlf(written) {
                true if !was.contains("\r\n") => with_crlf(&was),
                _ => was,
            };
            (hex(&now) == region.digest)
                .then(|| (span, spelt_out(&region.was, &now).map(in_its_style)))
        };
        let found = by_heading.get(&*region.block).into_iter().flatten().find_map(fitting);
        let (span, was) = found.ok_or_else(|| Error::Edited(region.block.clone()))?;
        edits.push((span, was.ok_or(Error::Damaged)?));
    }
    edits.sort();
    let (mut text, mut copied) = (String::from(if parts.has_mark { "\u{feff}" } else { "" }), 0);
    for (span, was) in edits {
        text += parts.text.get(copied..span.start).ok_or(Error::Damaged)?;
        text += &was;
        copied = span.end;
    }
    text += &parts.text[copied..];
    if parts.is_padded && text.ends_with('\n') {
        text.truncate(text.len() - if text.ends_with("\r\n") { 2 } else { 1 });
    }
    let old = file.with_text(text);
    old.check().map_err(Error::Syntax).map(|()| old)
}

/// The tokens of `code`, with a space only between words, and LF for each line end.
fn unspaced(code: &str) -> String {
    let code = with_lf(code);
    let (mut text, mut end, mut follows_word) = (String::new(), 0, false);
    for token in lexer::tokens(&code) {
        let is_word = matches!(token.kind, Kind::Word | Kind::Number);
        text.extend((is_word && follows_word && token.span.start > end).then_some(' '));
        text += token.span.of(&code);
        (end, follows_word) = (token.span.end, is_word);
    }
    // A region may start inside a comment, which is no code to the lexer.
    text + &code[end..]
}

/// `old`, with each word that `new` has too as a piece of `new`.
fn spelt_from(old: &str, new: &str) -> String {
    let offset = |part: &str| part.as_ptr() as usize - new.as_ptr() as usize;
    let words = WORD.find_iter(new).map(|it| it.as_str()).filter(|it| it.len() > 1);
    let mut known: HashMap<&str, usize> = HashMap::new();
    for part in words {
        known.entry(part).or_insert_with(|| offset(part));
    }
    let (mut spelt, mut piece) = (String::new(), 0..0);
    let close = |spelt: &mut String, piece: &mut Range<usize>| {
        if piece.start < piece.end {
            *spelt += &format!("%{{{}+{}}}", piece.start, piece.len());
        }
        *piece = 0..0;
    };
    for part in WORD.find_iter(old).map(|it| it.as_str()) {
        if piece.start < piece.end && new[piece.end..].starts_with(part) {
            piece.end += part.len();
            continue;
        }
        close(&mut spelt, &mut piece);
        match known.get(part) {
            Some(&start) => piece = start..start + part.len(),
            None => spelt += &part.replace('%', "%%"),
        }
    }
    close(&mut spelt, &mut piece);
    spelt
}

fn spelt_out(spelt: &str, new: &str) -> Option<String> {
    let (mut old, mut copied) = (String::new(), 0);
    for piece in PIECE.captures_iter(spelt) {
        let whole = piece.get(0)?;
        old += &spelt[copied..whole.start()];
        old += match piece.get(1) {
            Some(start) => {
                new.get(start.as_str().parse().ok()?..)?.get(..piece[2].parse().ok()?)?
            }
            None => "%",
        };
        copied = whole.end();
    }
    Some(old + &spelt[copied..])
}

fn hex(text: &str) -> String {
    format!("{:016x}", digest(text.as_bytes()))
}

fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n")
}

fn is_all_crlf(text: &str) -> bool {
    with_crlf(&with_lf(text)) == text
}

fn with_crlf(text: &str) -> String {
    text.replace('\n', "\r\n")
}
