//! Reads tfsettle's own files: the configuration, rules and cases. They hold only literals.

use super::ast::ExprKind;
use super::{Attribute, Block, Expr, File, Item, SyntaxError};

/// The settings and blocks of one file or block.
pub struct Fields<'a> {
    start: usize,
    /// What errors call it.
    title: String,
    items: Vec<Item<'a>>,
}

/// An item that does not belong where it stands.
enum Stray<'k> {
    Repeated,
    NotASetting,
    NotABlock,
    Unknown { near: Option<&'k str> },
}

pub fn error_in(expr: Expr<'_>, message: &str) -> SyntaxError {
    SyntaxError::new(expr.span.start, message)
}

pub fn error_at<'a>(item: impl Into<Item<'a>>, message: impl ToString) -> SyntaxError {
    SyntaxError::new(item.into().span().start, message.to_string())
}

/// The candidate that `word` is probably a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let scored = candidates.map(|candidate| (strsim::jaro_winkler(word, candidate), candidate));
    scored
        .filter(|(score, _)| *score > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

impl<'a> Fields<'a> {
    pub fn of_file(file: &'a File, title: &str) -> Result<Self, SyntaxError> {
        Ok(Self { start: 0, title: title.to_owned(), items: file.items()? })
    }

    pub fn inside(block: Block<'a>) -> Self {
        let title = format!("`{}`", block.kind());
        Self { start: block.span.start, title, items: block.items().collect() }
    }

    /// A block without a label, which may hold only these settings and blocks.
    pub fn of_block(
        block: Block<'a>,
        settings: &[&str],
        blocks: &[&str],
    ) -> Result<Self, SyntaxError> {
        let fields = Self::inside(block);
        if !block.labels.is_empty() {
            return Err(fields.error("takes no label"));
        }
        fields.allow_only(settings, blocks)?;
        Ok(fields)
    }

    /// Refuses anything but these settings, once each, and these blocks.
    pub fn allow_only(&self, settings: &[&str], blocks: &[&str]) -> Result<(), SyntaxError> {
        let Some((item, name, stray)) = self.stray(settings, blocks, |_| true) else {
            return Ok(());
        };
        let title = &self.title;
        Err(error_at(
            item,
            match stray {
                Stray::Repeated => format!("`{name}` is set twice"),
                Stray::NotASetting => format!("write `{name} = ...`, not a block"),
                Stray::NotABlock => format!("`{name}` is a block: `{name} {{ ... }}`"),
                Stray::Unknown { near: Some(near) } => {
                    format!("{title} has no `{name}`; did you mean `{near}`?")
                }
                Stray::Unknown { near: None } => format!(
                    "{title} has no `{name}`; it takes {}",
                    [settings, blocks].concat().join(", ")
                ),
            },
        ))
    }

    /// As `allow_only`, where each block has one label.
    pub fn allow_keys(&self, settings: &[&str], blocks: &[&str]) -> Result<(), SyntaxError> {
        let stray = self.stray(settings, blocks, |block| block.labels.len() == 1);
        let Some((item, name, stray)) = stray else { return Ok(()) };
        let known = [settings, blocks].concat().join(", ");
        Err(error_at(
            item,
            match stray {
                Stray::Repeated => format!("`{name}` is set twice"),
                Stray::NotASetting => format!("`{name}` is an argument: write `{name} = ...`"),
                Stray::NotABlock => {
                    format!("`{name}` is a block with one label: write `{name} \"...\" {{ ... }}`")
                }
                Stray::Unknown { near: Some(near) } => {
                    format!("unknown key `{name}`; did you mean `{near}`?")
                }
                Stray::Unknown { .. } if known.is_empty() => {
                    format!("unknown key `{name}`; this block takes none")
                }
                Stray::Unknown { .. } => format!("unknown key `{name}`; the keys here are {known}"),
            },
        ))
    }

    fn stray<'k>(
        &self,
        settings: &[&'k str],
        blocks: &[&'k str],
        is_well_formed: impl Fn(Block<'a>) -> bool,
    ) -> Option<(Item<'a>, &'a str, Stray<'k>)> {
        let mut seen = std::collections::HashSet::new();
        self.items.iter().find_map(|&item| {
            let name = item.as_block().map_or(item.name(), Block::kind);
            let stray = match item {
                Item::Attribute(_) if settings.contains(&name) => {
                    (!seen.insert(name)).then_some(Stray::Repeated)?
                }
                Item::Block(block) if blocks.contains(&name) && is_well_formed(block) => {
                    return None;
                }
                _ if settings.contains(&name) => Stray::NotASetting,
                _ if blocks.contains(&name) => Stray::NotABlock,
                _ => Stray::Unknown { near: nearest(name, settings.iter().chain(blocks).copied()) },
            };
            Some((item, name, stray))
        })
    }

    /// An error about the block as a whole, which is the subject of `predicate`.
    pub fn error(&self, predicate: &str) -> SyntaxError {
        SyntaxError::new(self.start, format!("{} {predicate}", self.title))
    }

    pub fn blocks(&self) -> impl Iterator<Item = Block<'a>> {
        self.items.iter().filter_map(|item| item.as_block())
    }

    pub fn blocks_of(&self, kind: &str) -> impl Iterator<Item = Block<'a>> {
        self.blocks().filter(move |block| block.kind() == kind)
    }

    pub fn attribute(&self, name: &str) -> Option<Attribute<'a>> {
        self.items.iter().filter_map(|item| item.as_attribute()).find(|it| it.name() == name)
    }

    pub fn get(&self, name: &str) -> Option<Expr<'a>> {
        self.attribute(name).map(Attribute::value)
    }

    pub fn require(&self, name: &str) -> Result<Expr<'a>, SyntaxError> {
        self.get(name).ok_or_else(|| self.error(&format!("needs `{name}`")))
    }

    pub fn flag(&self, name: &str) -> Result<Option<bool>, SyntaxError> {
        let read = |expr: Expr<'a>| {
            expr.text().parse().map_err(|_| error_in(expr, "expected true or false"))
        };
        self.get(name).map(read).transpose()
    }

    /// A setting that holds one value or a list of them. Empty if it is not set.
    pub fn list<T>(
        &self,
        name: &str,
        read: impl Fn(Expr<'a>) -> Result<T, SyntaxError>,
    ) -> Result<Vec<T>, SyntaxError> {
        let Some(expr) = self.get(name) else { return Ok(Vec::new()) };
        match &expr.node.kind {
            ExprKind::Tuple(items) if items.is_empty() => {
                Err(error_in(expr, &format!("`{name}` is empty")))
            }
            ExprKind::Tuple(items) => items.iter().map(|item| read(expr.child(item))).collect(),
            _ => Ok(vec![read(expr)?]),
        }
    }

    /// Converts each string of the list `name`, which may be absent. An error points at its string.
    pub fn strings<T, E: ToString>(
        &self,
        name: &str,
        mut convert: impl FnMut(&str) -> Result<T, E>,
    ) -> Result<Vec<T>, SyntaxError> {
        let Some(attribute) = self.attribute(name) else { return Ok(Vec::new()) };
        let expected = format!("`{name}` must be a list of literal strings, as in [\"a\", \"b\"]");
        let ExprKind::Tuple(elements) = &attribute.node.value.kind else {
            return Err(error_at(attribute, expected));
        };
        let converted = elements.iter().map(|element| {
            let at = |message: String| SyntaxError::new(element.span.start, message);
            let text = element.as_string().ok_or_else(|| at(expected.clone()))?;
            convert(text).map_err(|error| at(error.to_string()))
        });
        converted.collect()
    }
}

/// One line of text, which cannot break out of a comment or a report.
pub fn line(expr: Expr<'_>) -> Result<String, SyntaxError> {
    match expr.node.as_string() {
        None => Err(error_in(expr, "expected literal text in quotes")),
        Some(text) if text.trim().is_empty() => Err(error_in(expr, "this text is empty")),
        Some(text) if text.contains(char::is_control) => {
            Err(error_in(expr, "this text must be one line, without control characters"))
        }
        Some(text) => Ok(text.to_owned()),
    }
}

pub fn lines(expr: Expr<'_>) -> Result<Vec<String>, SyntaxError> {
    match &expr.node.kind {
        ExprKind::Tuple(items) => items.iter().map(|item| line(expr.child(item))).collect(),
        _ => Err(error_in(expr, "expected a list of strings")),
    }
}

/// Names joined by dots.
pub fn path(expr: Expr<'_>) -> Result<Vec<String>, SyntaxError> {
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
    };
    let text = line(expr)?;
    match text.split('.').all(is_name) {
        true => Ok(text.split('.').map(str::to_owned).collect()),
        false => Err(error_in(expr, &format!("`{text}` is not a Terraform name"))),
    }
}

pub fn name(expr: Expr<'_>) -> Result<String, SyntaxError> {
    let [name] = <[String; 1]>::try_from(path(expr)?).map_err(|_| {
        error_in(expr, "expected a name without dots; a rule's `block` reaches into nested blocks")
    })?;
    Ok(name)
}

/// The text of a string, number or bool, which is how Terraform compares them to an argument.
pub fn literal(expr: Expr<'_>) -> Result<String, SyntaxError> {
    match &expr.node.kind {
        ExprKind::String(text) => Ok(text.to_string()),
        ExprKind::Bool(value) => Ok(value.to_string()),
        ExprKind::Number(number) => Ok(number.to_string()),
        _ => (expr.text().parse::<f64>().ok().filter(|number| number.is_finite()))
            .map(|negative| negative.to_string())
            .ok_or_else(|| error_in(expr, "expected a string, a number, true or false")),
    }
}
