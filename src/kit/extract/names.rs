//! Names a new resource after its block.

use super::keys::key_arguments;
use crate::kit::slug;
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
