//! The literal values that the configuration file allows, and errors that point at them.

use crate::settings::nearest;
use crate::syntax::ast::ExprKind;
use crate::syntax::{Attribute, Block, Item, SyntaxError};
use std::collections::HashSet;

pub fn error<'a>(item: impl Into<Item<'a>>, message: impl Into<String>) -> SyntaxError {
    SyntaxError::new(item.into().span().start, message)
}

/// Refuses anything but these arguments, once each, and these blocks, with one label each.
pub fn check_keys(
    items: &[Item<'_>],
    arguments: &[&str],
    blocks: &[&str],
) -> Result<(), SyntaxError> {
    let mut seen = HashSet::new();
    for &item in items {
        let (name, block) = (item.name(), item.as_block());
        let problem = if arguments.contains(&name) {
            match block {
                Some(_) => format!("`{name}` is an argument: write `{name} = ...`"),
                None if !seen.insert(name) => format!("`{name}` is set twice"),
                None => continue,
            }
        } else if blocks.contains(&name) {
            if block.is_some_and(|block| block.labels.len() == 1) {
                continue;
            }
            format!("`{name}` is a block with one label: write `{name} \"...\" {{ ... }}`")
        } else {
            let known = [arguments, blocks].concat();
            let advice = match nearest(name, known.iter().copied()) {
                Some(near) => format!("did you mean `{near}`?"),
                None if known.is_empty() => "this block takes none".to_owned(),
                None => format!("the keys here are {}", known.join(", ")),
            };
            format!("unknown key `{name}`; {advice}")
        };
        return Err(error(item, problem));
    }
    Ok(())
}

pub fn attribute<'a>(items: &[Item<'a>], name: &str) -> Option<Attribute<'a>> {
    items.iter().filter_map(|item| item.as_attribute()).find(|it| it.name() == name)
}

pub fn blocks<'a>(items: &[Item<'a>], kind: &str) -> Vec<Block<'a>> {
    items.iter().filter_map(|item| item.as_block()).filter(|it| it.kind() == kind).collect()
}

pub fn boolean(items: &[Item<'_>], name: &str) -> Result<Option<bool>, SyntaxError> {
    let read = |attribute: Attribute<'_>| match attribute.value.kind {
        ExprKind::Bool(value) => Ok(value),
        _ => Err(error(attribute, format!("`{name}` must be true or false"))),
    };
    attribute(items, name).map(read).transpose()
}

/// Converts each string of the list `name`, which may be absent.
pub fn list<T>(
    items: &[Item<'_>],
    name: &str,
    mut convert: impl FnMut(&str) -> Result<T, String>,
) -> Result<Vec<T>, SyntaxError> {
    let Some(attribute) = attribute(items, name) else { return Ok(Vec::new()) };
    let expected = || format!("`{name}` must be a list of plain strings, as in [\"a\", \"b\"]");
    let ExprKind::Tuple(elements) = &attribute.value.kind else {
        return Err(error(attribute, expected()));
    };
    let converted = elements.iter().map(|element| {
        let value = element.as_string().ok_or_else(expected).and_then(&mut convert);
        value.map_err(|message| SyntaxError::new(element.span.start, message))
    });
    converted.collect()
}
