//! Turns a rule file into rules, or into an error with the line of its first mistake.

use super::format::{Action, Change, Condition, Pattern, Rule, RuleFile, Test, VERSION};
use crate::syntax::fields::{self, Fields, error_at, error_in};
use crate::syntax::{Block, Expr, File, SyntaxError};
use std::collections::HashSet;

const ACTIONS: [&str; 5] = ["remove", "rename", "move", "set", "ignore"];
const PATTERNS: [&str; 3] = ["equals", "starts_with", "refers_to"];
/// A change to one of these moves or destroys instances, which no rule can account for.
const META_ARGUMENTS: [&str; 6] =
    ["count", "for_each", "provider", "depends_on", "lifecycle", "dynamic"];

pub fn rule_file(file: &File) -> Result<RuleFile, SyntaxError> {
    let fields = Fields::of_file(file, "a rule file")?;
    // First, as a later version may have settings that this one would call mistakes.
    let version = fields
        .get("version")
        .ok_or_else(|| fields.error(&format!("starts with `version = {VERSION}`")))?;
    if version.text() != VERSION {
        let message = format!(
            "this tfsettle reads version {VERSION} of the rule format, not {}",
            version.text()
        );
        return Err(error_in(version, &message));
    }
    fields.allow_only(&["version", "opt_in"], &["rule", "pair"])?;
    let rules: Vec<Rule> = fields.blocks_of("rule").map(rule).collect::<Result<_, _>>()?;
    let pairs: Vec<_> =
        fields.blocks_of("pair").map(super::pairs::pair).collect::<Result<_, _>>()?;
    if rules.is_empty() && pairs.is_empty() {
        return Err(fields.error("needs a `rule` block or a `pair` block"));
    }
    let opt_in = fields.flag("opt_in")?;
    Ok(RuleFile {
        is_opt_in: opt_in.unwrap_or(pairs.is_empty() && rules.iter().all(Rule::only_ignores)),
        rules,
        pairs,
    })
}

fn rule(block: Block<'_>) -> Result<Rule, SyntaxError> {
    let blocks = [&["when", "unless"][..], &ACTIONS].concat();
    let fields = Fields::of_block(block, &["resource", "block", "cause", "caveat"], &blocks)?;
    fields.require("resource")?;
    let conditions = |kind: &str| -> Result<Vec<Condition>, SyntaxError> {
        fields.blocks_of(kind).map(condition).collect()
    };
    let mut rule = Rule {
        resource_types: fields.list("resource", fields::name)?,
        block: fields.get("block").map(fields::path).transpose()?.unwrap_or_default(),
        cause: fields::line(fields.require("cause")?)?,
        caveat: fields.get("caveat").map(fields::line).transpose()?,
        subject: String::new(),
        when: conditions("when")?,
        unless: conditions("unless")?,
        actions: actions(&fields)?,
    };
    rule.resource_types.sort();
    rule.resource_types.dedup();
    let subject = rule.required_arguments().next().cloned();
    rule.subject =
        subject.ok_or_else(|| fields.error("needs a `when` block with an `argument`"))?;
    Ok(rule)
}

fn condition(block: Block<'_>) -> Result<Condition, SyntaxError> {
    let settings = [&["argument", "referred_by", "fewer_than"][..], &PATTERNS].concat();
    let fields = Fields::of_block(block, &settings, &[])?;
    if fields.get("referred_by").is_some() {
        if block.items().count() > 1 {
            return Err(fields.error("takes `referred_by` alone; give the rest a block of its own"));
        }
        return fields.list("referred_by", referrer).map(Condition::ReferredBy);
    }
    let argument =
        fields.get("argument").ok_or_else(|| fields.error("needs `argument` or `referred_by`"))?;
    let has_pattern = PATTERNS.iter().any(|name| fields.get(name).is_some());
    let test = match fields.get("fewer_than") {
        Some(_) if has_pattern => {
            return Err(fields.error("takes no other test beside `fewer_than`"));
        }
        Some(limit) => Test::FewerThan(
            (limit.text().parse().ok().filter(|limit| *limit > 1))
                .ok_or_else(|| error_in(limit, "expected a whole number above 1"))?,
        ),
        None if has_pattern => Test::Matches(Pattern {
            texts: fields.list("equals", fields::literal)?,
            prefixes: fields.list("starts_with", fields::line)?,
            references: fields.list("refers_to", reference)?,
        }),
        None => Test::Present,
    };
    Ok(Condition::Argument { name: fields::name(argument)?, test })
}

fn referrer(expr: Expr<'_>) -> Result<(String, String), SyntaxError> {
    match fields::path(expr)?.as_slice() {
        [type_name, path @ ..] if !path.is_empty() => Ok((type_name.clone(), path.join("."))),
        _ => Err(error_in(expr, "expected \"TYPE.ARGUMENT\"")),
    }
}

fn reference(expr: Expr<'_>) -> Result<(String, Option<String>), SyntaxError> {
    match fields::path(expr)?.as_slice() {
        [data, ..] if data == "data" => {
            Err(error_in(expr, "leave out `data.`: a type stands for its data source too"))
        }
        [type_name] => Ok((type_name.clone(), None)),
        [type_name, attribute] => Ok((type_name.clone(), Some(attribute.clone()))),
        _ => Err(error_in(expr, "expected \"TYPE\" or \"TYPE.ATTRIBUTE\"")),
    }
}

fn actions(rule: &Fields<'_>) -> Result<Vec<Action>, SyntaxError> {
    let mut actions = Vec::new();
    let mut changed = HashSet::new();
    for block in rule.blocks().filter(|it| ACTIONS.contains(&it.kind())) {
        let action = action(block)?;
        let destination = match &action.change {
            Change::Rename { to } => Some(to.clone()),
            Change::Move { into, to } => Some(format!("{into}.{to}")),
            _ => None,
        };
        for name in [action.argument.clone()].into_iter().chain(destination) {
            let holds = |outer: &str, inner: &str| inner.split('.').next() == Some(outer);
            let clashes = |it: &String| *it == name || holds(it, &name) || holds(&name, it);
            let problem = match changed.iter().any(clashes) {
                true => "is changed twice by this rule",
                false if META_ARGUMENTS.iter().any(|meta| holds(meta, &name)) => {
                    "belongs to Terraform itself, so a rule may not change it"
                }
                false => {
                    changed.insert(name);
                    continue;
                }
            };
            return Err(error_at(block, format!("`{name}` {problem}")));
        }
        actions.push(action);
    }
    if actions.is_empty() {
        return Err(rule.error(&format!("needs an action: {}", ACTIONS.join(", "))));
    }
    Ok(actions)
}

fn action(block: Block<'_>) -> Result<Action, SyntaxError> {
    let settings: &[&str] = match block.kind() {
        "rename" => &["argument", "to"],
        "move" => &["argument", "into", "to"],
        "set" => &["argument", "value"],
        "ignore" => &["argument", "comment"],
        _ => &["argument"],
    };
    let fields = Fields::of_block(block, settings, &[])?;
    let argument = fields::name(fields.require("argument")?)?;
    let change = match block.kind() {
        "rename" => Change::Rename { to: fields::name(fields.require("to")?)? },
        "move" => Change::Move {
            into: fields::name(fields.require("into")?)?,
            to: fields.get("to").map_or(Ok(argument.clone()), fields::name)?,
        },
        "set" => Change::Set { code: fields.require("value")?.text().replace("\r\n", "\n") },
        "ignore" => Change::Ignore { comment: fields::line(fields.require("comment")?)? },
        _ => Change::Remove,
    };
    Ok(Action { argument, change })
}
