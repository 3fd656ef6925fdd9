//! Whether a rule's conditions hold for one instance of a resource.

use super::format::{Change, Condition, Pattern, Rule, Test};
use crate::kit::Context;
use crate::kit::survey::Verdict;
use crate::syntax::{Block, Item};
use crate::terraform::{Declaration, Env, Instance, Nested, Origin, Value};

/// The body that a rule looks at: a resource, or a block in it.
#[derive(Clone)]
pub struct Place<'a> {
    pub resource: &'a Declaration<'a>,
    /// The blocks that lead to it, outermost first.
    pub nesting: Vec<Nested<'a>>,
}

impl<'a> Place<'a> {
    pub fn all(resource: &'a Declaration<'a>, path: &[String]) -> Vec<Self> {
        path.iter().fold(vec![Self { resource, nesting: Vec::new() }], |places, name| {
            let inner = |place: Self| {
                place.nested(name).into_iter().map(move |nested| Self {
                    resource,
                    nesting: [&place.nesting[..], &[nested]].concat(),
                })
            };
            places.into_iter().flat_map(inner).collect()
        })
    }

    pub fn body(&self) -> Block<'a> {
        self.nesting.last().map_or(self.resource.block, |nested| nested.content)
    }

    pub fn nested(&self, name: &str) -> Vec<Nested<'a>> {
        match self.nesting.last() {
            Some(outer) => Nested::all_in(outer.content, name),
            None => self.resource.nested(name),
        }
    }

    /// The attribute of this name, or else the blocks.
    pub fn items(&self, name: &str) -> Vec<Item<'a>> {
        let attribute = match self.nesting.last() {
            Some(outer) => outer.content.attribute(name),
            None => self.resource.attribute(name),
        };
        match attribute {
            Some(attribute) => vec![attribute.into()],
            None => self.nested(name).iter().map(|nested| nested.outer.into()).collect(),
        }
    }

    fn value(&self, env: &Env<'a>, name: &str) -> Value<'a> {
        let attribute = self.items(name).first().and_then(|item| item.as_attribute());
        env.eval_or_null(attribute.map(|it| it.value()))
    }

    fn presence(&self, env: &Env<'a>, name: &str) -> Verdict {
        let of_block = |nested: &Nested<'a>| {
            let Some(dynamic) = nested.dynamic else { return Verdict::Yes };
            let entries = env.eval(dynamic.for_each).entries();
            let each =
                entries.iter().map(|it| if it.certain { Verdict::Yes } else { Verdict::Unknown });
            each.min().unwrap_or(Verdict::No)
        };
        let of_blocks = self.nested(name).iter().map(of_block).min();
        of_blocks.unwrap_or_else(|| match self.value(env, name) {
            value if value.is_null() => Verdict::No,
            value if value.alternatives().iter().any(Value::is_null) => Verdict::Likely,
            value if !value.is_known() && self.is_optional_input(env, name) => Verdict::Likely,
            _ => Verdict::Yes,
        })
    }

    /// Whether the argument is a variable that no caller in sight sets, and whose default is null.
    fn is_optional_input(&self, env: &Env<'a>, name: &str) -> bool {
        let attribute = self.items(name).first().and_then(|item| item.as_attribute());
        env.scope.call().is_none()
            && attribute.is_some_and(|it| env.scope.module.defaults_to_null(it.value()))
    }
}

pub fn judge<'a>(
    context: &Context<'a>,
    rule: &Rule,
    place: &Place<'a>,
    instance: &Instance<'a>,
) -> Verdict {
    let envs = place.nesting.iter().fold(vec![instance.env.clone()], |envs, nested| {
        envs.iter().flat_map(|env| env.expand(nested)).collect()
    });
    Verdict::across(envs.iter().map(|env| {
        let holds = |condition: &Condition| match condition {
            Condition::Argument { name, test } => passes(test, place, env, name),
            Condition::ReferredBy(sources) if !referrers(instance, sources).is_empty() => {
                Verdict::Yes
            }
            Condition::ReferredBy(_) => context.unreferred(instance),
        };
        let exceptions = rule.unless.iter().map(|condition| match holds(condition) {
            Verdict::Yes => Verdict::No,
            Verdict::Mixed => Verdict::Mixed,
            Verdict::Likely | Verdict::Unknown => Verdict::Likely,
            Verdict::No | Verdict::Unset => Verdict::Yes,
        });
        let requirements = rule.when.iter().map(|condition| match (condition, holds(condition)) {
            // If it turns out to be absent, changing it does no harm.
            (
                Condition::Argument { name, test: Test::Present },
                Verdict::Likely | Verdict::Unknown,
            ) if rule.changes_only(name) => Verdict::Yes,
            (_, verdict) => verdict,
        });
        let mut verdict = Verdict::Yes;
        for next in requirements.chain(exceptions) {
            if next >= Verdict::No {
                return if is_untouched(rule, place, env) { Verdict::Unset } else { Verdict::No };
            }
            verdict = verdict.max(next);
        }
        verdict
    }))
}

/// Whether the rule's actions would make no difference here.
fn is_untouched<'a>(rule: &Rule, place: &Place<'a>, env: &Env<'a>) -> bool {
    rule.actions.iter().all(|action| match action.change {
        Change::Set { .. } => false,
        Change::Rename { .. } if place.nested(&action.argument).is_empty() => {
            is_blank(&place.value(env, &action.argument))
        }
        _ => place.presence(env, &action.argument) == Verdict::No,
    })
}

/// Null, `""` or `[]`, which providers take as not set.
pub fn is_blank(value: &Value<'_>) -> bool {
    value.is_empty() || value.as_text().is_some_and(|text| text.is_empty())
}

/// The resources that refer to `instance` through one of `sources`, each with that argument's path.
pub fn referrers<'a, 's>(
    instance: &Instance<'a>,
    sources: &'s [(String, String)],
) -> Vec<(&'a Declaration<'a>, &'s str)> {
    let of_source = |(type_name, path): &'s (String, String)| {
        instance.referrers(type_name, path).into_iter().map(|it| (it.declaration, path.as_str()))
    };
    sources.iter().flat_map(of_source).collect()
}

fn passes<'a>(test: &Test, place: &Place<'a>, env: &Env<'a>, name: &str) -> Verdict {
    let options = || place.value(env, name).alternatives().into_iter();
    match test {
        Test::Present => place.presence(env, name),
        Test::Matches(pattern) => matches(pattern, &place.value(env, name)),
        Test::FewerThan(limit) => Verdict::across(options().map(|list| match list.as_exact() {
            _ if list.is_empty() => Verdict::Unset,
            Some(exact) => Verdict::of(exact.entries.len() < *limit),
            None => Verdict::Unknown,
        })),
    }
}

fn matches(pattern: &Pattern, value: &Value<'_>) -> Verdict {
    let is_wanted = |origin: &Origin<'_>| {
        pattern.references.iter().any(|(type_name, attribute)| match attribute {
            Some(attribute) => origin.is(type_name, attribute),
            None => origin.instance.declaration.type_name() == type_name,
        })
    };
    let (text, prefix) = (value.as_text(), value.prefix());
    if value.origin().is_some_and(is_wanted)
        || pattern.texts.iter().any(|wanted| text.as_deref() == Some(wanted))
        || pattern.prefixes.iter().any(|wanted| prefix.starts_with(wanted))
    {
        return Verdict::Yes;
    }
    match value {
        Value::Traced(traced) => match matches(pattern, &traced.1) {
            // Another resource's own ID or name is not the one that the rule asks for.
            Verdict::Unknown
                if !pattern.references.is_empty()
                    && traced.0.instance.declaration.kind() != "module"
                    && matches!(traced.0.attribute.as_deref(), Some("id" | "name" | "arn")) =>
            {
                Verdict::No
            }
            verdict => verdict,
        },
        // The elements of a list are of one kind, so a known one speaks for the unknown ones.
        Value::Collection(list) => {
            let elements: Vec<Verdict> = list.values().map(|it| matches(pattern, &it)).collect();
            match Verdict::across(elements) {
                Verdict::Likely => Verdict::Yes,
                Verdict::Unset if list.gap.is_some() => Verdict::Unknown,
                verdict => verdict,
            }
        }
        Value::Unknown(unknown) if !unknown.options.is_empty() => {
            Verdict::across(unknown.options.iter().map(|option| matches(pattern, option)))
        }
        Value::Unknown(unknown) if !unknown.origins.is_empty() && prefix.is_empty() => {
            let of_origin = |it| if is_wanted(it) { Verdict::Yes } else { Verdict::Unknown };
            Verdict::across(unknown.origins.iter().map(of_origin))
        }
        _ if is_blank(value) => Verdict::Unset,
        _ if value.is_known() => Verdict::No,
        _ => Verdict::Unknown,
    }
}
