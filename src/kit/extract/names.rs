//! Names a new resource after its block.

use super::keys::key_arguments;
use crate::kit::slug;
use crate::syntax::Expr;
use crate::syntax::ast::{self, ExprKind};
use crate::terraform::Nested;

/// Words from the text in the block's key, or the name of its collection, or else `noun`.
pub fn label(block: Nested<'_>, key: &[&str], noun: &str) -> String {
    let key = key_arguments(block, key).first().map(|it| it.node);
    let (source, fallback) = match block.dynamic {
        None => (key, noun.to_owned()),
        Some(dynamic) => (Some(dynamic.for_each.node), format!("{noun}s")),
    };
    key.and_then(words).or_else(|| last_name(source?)).unwrap_or(fallback)
}

/// What a reference to a collection calls it.
pub fn collection_name(expr: Expr<'_>) -> Option<String> {
    referent(expr.node).or_else(|| last_name(expr.node))
}

/// The resource that an element is read from, or the last part of its text.
pub fn element_name(expr: Expr<'_>) -> Option<String> {
    let text = match &expr.node.unwrapped().kind {
        ExprKind::Template(parts) => parts.last()?.as_string(),
        _ => expr.node.as_string(),
    };
    let ending = text.and_then(|it| it.rsplit(['/', ':']).next()).map(slug);
    ending.filter(|it| !it.is_empty()).or_else(|| collection_name(expr))
}

fn referent(expr: &ast::Expr) -> Option<String> {
    match expr.as_reference()? {
        ("data", [_, name, ..]) | ("module", [name, ..]) => name.name().map(slug),
        (root, [name, ..]) if root.contains('_') && name.name() != Some("value") => {
            name.name().map(slug)
        }
        _ => None,
    }
}

fn words(expr: &ast::Expr) -> Option<String> {
    let text = match &expr.unwrapped().kind {
        ExprKind::String(text) => text.to_string(),
        ExprKind::Template(parts) => {
            parts.iter().filter_map(ast::Expr::as_string).collect::<Vec<_>>().join(" ")
        }
        ExprKind::Call(call) if call.name == "format" => {
            call.arguments.first()?.as_string()?.replace("%s", " ").replace("%d", " ")
        }
        _ => return None,
    };
    Some(slug(&text)).filter(|slug| !slug.is_empty())
}

fn last_name(expr: &ast::Expr) -> Option<String> {
    let last = expr.as_reference()?.1.iter().rev().find_map(ast::Step::name);
    last.map(slug).filter(|name| !name.is_empty() && name != "value")
}
