//! Which `provider` block configures a resource, and what its `ignore_tags` hides.

use super::{Declaration, Nested, Scope, Value};
use crate::syntax::ast::ExprKind;
use crate::syntax::{Block, Expr};

pub struct Provider<'a> {
    scope: &'a Scope<'a>,
    /// The block, then its overrides.
    blocks: Vec<Block<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Certainty {
    No,
    Maybe,
    Yes,
}

impl<'a> Provider<'a> {
    /// `None` if no configuration for the resource is in sight.
    pub fn of(scope: &'a Scope<'a>, resource: &Declaration<'a>) -> Option<Self> {
        let mut reference = resource.value("provider").map_or("aws", provider_name);
        let mut scope = scope;
        loop {
            let blocks: Vec<Block<'a>> = scope
                .module
                .providers()
                .iter()
                .copied()
                .filter(|block| is_named(*block, reference))
                .collect();
            let is_configured = blocks
                .iter()
                .flat_map(|block| block.items())
                .any(|item| !matches!(item.name(), "alias" | "version"));
            let Some(call) = scope.call().filter(|_| !is_configured) else {
                return (!blocks.is_empty()).then_some(Self { scope, blocks });
            };
            reference =
                match call.declaration.value("providers").and_then(|map| passed_as(map, reference))
                {
                    Some(outer) => outer,
                    None if reference.contains('.') => return None,
                    None => reference,
                };
            scope = call.env.scope;
        }
    }

    pub fn ignore_tags(&self) -> Vec<Nested<'a>> {
        self.blocks
            .iter()
            .rev()
            .map(|block| Nested::all_in(*block, "ignore_tags"))
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    /// Whether `ignore_tags` hides the tag `key`.
    pub fn hides(&self, key: &Value<'a>) -> Certainty {
        let mut hides = Certainty::No;
        for nested in self.ignore_tags() {
            let outer = self.scope.env();
            let is_present = nested
                .dynamic
                .is_none_or(|dynamic| outer.eval(dynamic.for_each).key_doubt().is_none());
            for env in outer.expand(&nested) {
                for (argument, is_prefix) in [("keys", false), ("key_prefixes", true)] {
                    for entry in env.eval_or_null(nested.content.value(argument)).entries() {
                        let limit = if is_present && entry.certain {
                            Certainty::Yes
                        } else {
                            Certainty::Maybe
                        };
                        hides = hides.max(matches(key, &entry.value, is_prefix).min(limit));
                    }
                }
            }
        }
        hides
    }
}

fn matches<'a>(key: &Value<'a>, pattern: &Value<'a>, is_prefix: bool) -> Certainty {
    let (start, wanted) = (key.prefix(), pattern.prefix());
    if key.same_as(pattern) || (is_prefix && pattern.is_known() && start.starts_with(&wanted)) {
        Certainty::Yes
    } else if key.may_equal(pattern) || (is_prefix && start.starts_with(&wanted)) {
        Certainty::Maybe
    } else {
        Certainty::No
    }
}

/// `aws.east`, without OpenTofu's instance key.
fn provider_name(reference: Expr<'_>) -> &str {
    reference.bare_text().split('[').next().unwrap_or_default()
}

fn is_named(block: Block<'_>, reference: &str) -> bool {
    let (name, alias) =
        reference.split_once('.').map_or((reference, None), |(name, alias)| (name, Some(alias)));
    block.label(0) == name && block.value("alias").map(Expr::bare_text) == alias
}

fn passed_as<'a>(map: Expr<'a>, reference: &str) -> Option<&'a str> {
    let ExprKind::Object(pairs) = &map.node.kind else { return None };
    let (_, outer) = pairs.iter().find(|(inner, _)| map.child(inner).bare_text() == reference)?;
    Some(provider_name(map.child(outer)))
}
