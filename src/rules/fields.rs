//! Reads the settings of a rule or case file. An error has the line of the mistake.

use crate::settings::nearest;
use crate::syntax::ast::ExprKind;
use crate::syntax::{Block, Expr, File, Item};

pub struct Fields<'a> {
    file: &'a File,
    start: usize,
    /// What errors call the block.
    title: String,
    items: Vec<Item<'a>>,
}

pub fn error_at(file: &File, offset: usize, message: &str) -> String {
    format!("{}:{}: {message}", file.path.display(), file.position(offset).line)
}

pub fn error_in(expr: Expr<'_>, message: &str) -> String {
    error_at(expr.file, expr.span.start, message)
}

impl<'a> Fields<'a> {
    pub fn of_file(file: &'a File, title: &str) -> Result<Self, String> {
        let items = file.items().map_err(|error| error_at(file, error.offset, &error.message))?;
        Ok(Self { file, start: 0, title: title.to_owned(), items })
    }

    pub fn of_block(block: Block<'a>, settings: &[&str], blocks: &[&str]) -> Result<Self, String> {
        let title = format!("`{}`", block.kind());
        let items = block.items().collect();
        let fields = Self { file: block.file, start: block.span.start, title, items };
        if !block.labels.is_empty() {
            return Err(fields.error("takes no label"));
        }
        fields.allow_only(settings, blocks)?;
        Ok(fields)
    }

    pub fn allow_only(&self, settings: &[&str], blocks: &[&str]) -> Result<(), String> {
        for (index, item) in self.items.iter().enumerate() {
            let name = item.as_block().map_or(item.name(), Block::kind);
            let is_repeated = || self.items[..index].iter().any(|other| other.name() == name);
            let message = match item {
                Item::Attribute(_) if is_repeated() && settings.contains(&name) => {
                    format!("`{name}` is set twice")
                }
                Item::Attribute(_) if settings.contains(&name) => continue,
                Item::Block(_) if blocks.contains(&name) => continue,
                _ if settings.contains(&name) => format!("write `{name} = ...`, not a block"),
                _ if blocks.contains(&name) => format!("`{name}` is a block: `{name} {{ ... }}`"),
                _ => {
                    let known = [settings, blocks].concat();
                    let advice = match nearest(name, known.iter().copied()) {
                        Some(near) => format!("did you mean `{near}`?"),
                        None => format!("it takes {}", known.join(", ")),
                    };
                    format!("{} has no `{name}`; {advice}", self.title)
                }
            };
            return Err(error_at(self.file, item.span().start, &message));
        }
        Ok(())
    }

    /// An error about the block as a whole, which is the subject of `predicate`.
    pub fn error(&self, predicate: &str) -> String {
        error_at(self.file, self.start, &format!("{} {predicate}", self.title))
    }

    pub fn blocks(&self) -> impl Iterator<Item = Block<'a>> {
        self.items.iter().filter_map(|item| item.as_block())
    }

    pub fn get(&self, name: &str) -> Option<Expr<'a>> {
        let mut attributes = self.items.iter().filter_map(|item| item.as_attribute());
        attributes.find(|it| it.name() == name).map(|it| it.value())
    }

    pub fn require(&self, name: &str) -> Result<Expr<'a>, String> {
        self.get(name).ok_or_else(|| self.error(&format!("needs `{name}`")))
    }

    /// A setting that holds one value or a list of them. Empty if it is not set.
    pub fn list<T>(
        &self,
        name: &str,
        read: impl Fn(Expr<'a>) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        let Some(expr) = self.get(name) else { return Ok(Vec::new()) };
        match &expr.node.kind {
            ExprKind::Tuple(items) if items.is_empty() => {
                Err(error_in(expr, &format!("`{name}` is empty")))
            }
            ExprKind::Tuple(items) => items.iter().map(|item| read(expr.child(item))).collect(),
            _ => Ok(vec![read(expr)?]),
        }
    }
}

/// One line of text, which cannot break out of a comment or a report.
pub fn line(expr: Expr<'_>) -> Result<String, String> {
    match expr.node.as_string() {
        None => Err(error_in(expr, "expected plain text in quotes")),
        Some(text) if text.trim().is_empty() => Err(error_in(expr, "this text is empty")),
        Some(text) if text.contains(char::is_control) => {
            Err(error_in(expr, "this text must be one line, without control characters"))
        }
        Some(text) => Ok(text.to_owned()),
    }
}

pub fn lines(expr: Expr<'_>) -> Result<Vec<String>, String> {
    match &expr.node.kind {
        ExprKind::Tuple(items) => items.iter().map(|item| line(expr.child(item))).collect(),
        _ => Err(error_in(expr, "expected a list of strings")),
    }
}

/// Names joined by dots.
pub fn path(expr: Expr<'_>) -> Result<Vec<String>, String> {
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

pub fn name(expr: Expr<'_>) -> Result<String, String> {
    let [name] = <[String; 1]>::try_from(path(expr)?).map_err(|_| {
        error_in(expr, "expected a name without dots; a rule's `block` reaches into nested blocks")
    })?;
    Ok(name)
}

/// The text of a string, number or bool, which is how Terraform compares them to an argument.
pub fn literal(expr: Expr<'_>) -> Result<String, String> {
    match &expr.node.kind {
        ExprKind::String(text) => Ok(text.to_string()),
        ExprKind::Bool(value) => Ok(value.to_string()),
        ExprKind::Number(number) => Ok(number.to_string()),
        _ => (expr.text().parse::<f64>().ok().filter(|number| number.is_finite()))
            .map(|negative| negative.to_string())
            .ok_or_else(|| error_in(expr, "expected a string, a number, true or false")),
    }
}

pub fn flag(expr: Expr<'_>) -> Result<bool, String> {
    expr.text().parse().map_err(|_| error_in(expr, "expected true or false"))
}
