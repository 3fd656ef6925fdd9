//! What the AWS provider's own settings do to tags.

use crate::terraform::Value;
use crate::terraform::providers::Provider;

pub const AWS: &str = "aws";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Certainty {
    No,
    Maybe,
    Yes,
}

/// Whether `ignore_tags` hides the tag `key`.
pub fn hides<'a>(provider: &Provider<'a>, key: &Value<'a>) -> Certainty {
    let mut hides = Certainty::No;
    for nested in provider.nested("ignore_tags") {
        let outer = provider.scope.env();
        let is_present =
            nested.dynamic.is_none_or(|dynamic| outer.eval(dynamic.for_each).key_doubt().is_none());
        for env in outer.expand(&nested) {
            for (argument, is_prefix) in [("keys", false), ("key_prefixes", true)] {
                for entry in env.eval_or_null(nested.content.value(argument)).entries() {
                    let limit =
                        if is_present && entry.certain { Certainty::Yes } else { Certainty::Maybe };
                    hides = hides.max(matches(key, &entry.value, is_prefix).min(limit));
                }
            }
        }
    }
    hides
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
