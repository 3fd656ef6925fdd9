//! `# tfsettle-ignore: NAME[, NAME] reason` and `# tfsettle-ignore-file` comments.

use super::Site;
use crate::syntax::{File, Span, trivia};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

pub const MARKER: &str = "tfsettle-ignore";

#[derive(Clone)]
pub struct Directive<'a> {
    pub span: Span,
    pub covers_file: bool,
    /// Empty in a file-wide directive means every codemod.
    pub names: Vec<&'a str>,
    /// May be empty.
    pub reason: &'a str,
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
        let (mut names, mut reason) = (Vec::new(), rest.trim_start());
        let mut list = reason.strip_prefix(':');
        while let Some(text) = list.map(str::trim_start) {
            let end = text.find(|it: char| it == ',' || it.is_whitespace()).unwrap_or(text.len());
            names.extend(Some(&text[..end]).filter(|name| !name.is_empty()));
            reason = text[end..].trim_start();
            list = reason.strip_prefix(',');
        }
        Some(Self { span, covers_file, names, reason })
    }

    pub fn covers_every_codemod(&self) -> bool {
        self.covers_file && self.names.is_empty()
    }

    /// Any other comment may be meant for a value that goes to a resource of another module.
    pub fn is_at_resource(&self, file: &File) -> bool {
        let next =
            file.headings().ok().and_then(|mut all| all.find(|it| it.span().end > self.span.start));
        !self.covers_file && next.is_some_and(|heading| heading.word(0) == "resource")
    }

    fn applies_to(&self, codemod: &str) -> bool {
        self.names.contains(&codemod) || self.covers_every_codemod()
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

/// A codemod, and the file and span of a top-level block.
type Place = (String, *const File, Option<Span>);

/// The comments of the files that an analysis asks about. Each goes by its number in its file.
#[derive(Default)]
pub struct Suppressions<'a> {
    by_file: RefCell<HashMap<*const File, Rc<Comments<'a>>>>,
    /// The comments that stood at the sites asked about.
    met: RefCell<HashMap<Place, BTreeSet<usize>>>,
}

struct Comments<'a> {
    all: Vec<Directive<'a>>,
    file_wide: Vec<usize>,
}

impl<'a> Suppressions<'a> {
    /// Whether a comment for `codemod` is file-wide, or stands at an item around `site`.
    pub fn covers(&self, codemod: &str, site: Site<'a>) -> bool {
        let numbers = self.comments(site.file).at(codemod, site);
        if !numbers.is_empty() {
            self.met.borrow_mut().entry(place(codemod, site)).or_default().extend(&numbers);
        }
        !numbers.is_empty()
    }

    pub fn has_met_any(&self) -> bool {
        !self.met.borrow().is_empty()
    }

    /// The comments at `sites`, then those that the codemod has met anywhere in `resource`.
    pub fn standing_at(
        &self,
        codemod: &str,
        sites: &[Site<'a>],
        resource: Site<'a>,
    ) -> Vec<(&'a File, usize, Directive<'a>)> {
        let own = sites.iter().flat_map(|&site| {
            self.comments(site.file).at(codemod, site).into_iter().map(move |it| (site.file, it))
        });
        let met = self.met.borrow();
        let others = met.get(&place(codemod, resource)).into_iter().flatten();
        let both = own.chain(others.map(|&number| (resource.file, number)));
        both.map(|(file, number)| (file, number, self.comments(file).all[number].clone())).collect()
    }

    fn comments(&self, file: &'a File) -> Rc<Comments<'a>> {
        let read = || {
            let all = directives(file);
            let file_wide = (0..all.len()).filter(|&number| all[number].covers_file).collect();
            Rc::new(Comments { all, file_wide })
        };
        self.by_file.borrow_mut().entry(file).or_insert_with(read).clone()
    }
}

impl Comments<'_> {
    fn at(&self, codemod: &str, site: Site<'_>) -> Vec<usize> {
        if self.all.is_empty() {
            return Vec::new();
        }
        let mut spans = Vec::new();
        for item in site.file.items_around(site.span) {
            let first_line_end = item.as_block().map_or(item.span().end, |block| block.open + 1);
            spans.extend(item.leading_comments());
            spans.extend(trivia::trailing_comments(&site.file.text, first_line_end));
        }
        let number =
            |span: Span| self.all.binary_search_by_key(&span.start, |it| it.span.start).ok();
        let numbers = spans.into_iter().filter_map(number).chain(self.file_wide.iter().copied());
        numbers.filter(|&number| self.all[number].applies_to(codemod)).collect()
    }
}

fn place(codemod: &str, site: Site<'_>) -> Place {
    let block = site.file.items_around(site.span).first().map(|item| item.span());
    (codemod.to_owned(), site.file, block)
}
