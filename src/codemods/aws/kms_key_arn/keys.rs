//! Tells a key's ID or alias from its ARN.

use crate::kit::survey::Verdict;
use crate::syntax::Expr;
use crate::syntax::ast::ExprKind;
use crate::terraform::{Declaration, Env, Module, Origin, Value};

pub const ALIAS: &str = "aws_kms_alias";
const KEY_TYPES: [&str; 4] =
    ["aws_kms_key", "aws_kms_external_key", "aws_kms_replica_key", "aws_kms_replica_external_key"];
/// Bounds the search through locals, which may refer to each other in a circle.
pub const MAX_PARTS: usize = 200;

/// The attribute that has the key's ARN, and those that name the key some other way.
type Attributes = (&'static str, &'static [&'static str]);

pub fn attributes(holder: &Declaration<'_>) -> Option<Attributes> {
    let is_kms_module = |source: Expr<'_>| {
        ["terraform-aws-modules/kms/aws", "terraform-aws-modules/terraform-aws-kms"]
            .iter()
            .any(|name| source.text().contains(name))
    };
    match holder.type_name() {
        "module" if holder.value("source").is_some_and(is_kms_module) => {
            Some(("key_arn", &["key_id"]))
        }
        other => attributes_of_type(other),
    }
}

fn attributes_of_type(type_name: &str) -> Option<Attributes> {
    match type_name {
        ALIAS => Some(("target_key_arn", &["arn", "id", "name", "target_key_id"])),
        _ => KEY_TYPES.contains(&type_name).then_some(("arn", &["id", "key_id"])),
    }
}

/// The parts of `expr` that it may yield unchanged. `None` if it does not pick among others.
pub fn choices(expr: Expr<'_>) -> Option<Vec<Expr<'_>>> {
    let parts = match &expr.node.kind {
        ExprKind::Wrapped(inner) => vec![&**inner],
        ExprKind::Conditional(parts) => parts[1..].iter().collect(),
        ExprKind::Tuple(items) => items.iter().collect(),
        ExprKind::Traversal(list, steps)
            if expr.node.as_reference().is_none()
                && steps.iter().all(|step| step.name().is_none()) =>
        {
            vec![&**list]
        }
        ExprKind::Call(call) => match (call.name.as_str(), call.arguments.as_slice()) {
            ("try" | "coalesce" | "coalescelist" | "concat" | "compact" | "one", all) => {
                all.iter().collect()
            }
            ("element", [list, _]) => vec![list],
            // `join("", key[*].id)` is the older spelling of `one`.
            ("join", [separator, list])
                if separator.as_string() == Some("") && list.as_reference().is_some() =>
            {
                vec![list]
            }
            _ => return None,
        },
        _ => return None,
    };
    Some(parts.into_iter().map(|part| expr.child(part)).collect())
}

/// The expressions that the value of `expr` comes from, through choices and locals.
pub fn sources<'a>(module: &Module<'a>, expr: Expr<'a>) -> Vec<Expr<'a>> {
    let (mut pending, mut found) = (vec![expr], Vec::new());
    for _ in 0..MAX_PARTS {
        let Some(next) = pending.pop().map(|it| module.through_locals(it)) else { break };
        match choices(next) {
            Some(parts) => pending.extend(parts),
            None => found.push(next),
        }
    }
    found
}

/// The verdict that the text alone gives, which spares evaluating most arguments.
pub fn judge_text<'a>(module: &Module<'a>, source: Expr<'a>) -> Option<Verdict> {
    if spells_alias_arn(source) {
        return Some(Verdict::Yes);
    }
    let (root, steps) = source.node.as_reference()?;
    let name = |index: usize| steps.get(index)?.name();
    let type_name = if root == "data" { name(0)? } else { root };
    let (arn, others) = attributes_of_type(type_name)?;
    let is_after_name = steps.len() > 1 + usize::from(root == "data");
    match steps.last()?.name().filter(|_| is_after_name)? {
        "key_id" if root == "data" => {
            let asked = module.declaration("data", type_name, name(1)?)?.value("key_id")?;
            spells_alias_arn(asked).then_some(Verdict::Yes)
        }
        attribute if attribute == arn => Some(Verdict::No),
        attribute => others.contains(&attribute).then_some(Verdict::Yes),
    }
}

/// Whether `expr` names a key by its ID or an alias.
pub fn judge<'a>(env: &Env<'a>, expr: Expr<'a>) -> Verdict {
    let module = env.scope.module;
    let of = |it: Expr<'a>| judge_text(module, it).unwrap_or_else(|| judge_value(&env.eval(it)));
    match of(expr) {
        Verdict::Unknown => {
            Verdict::across(sources(module, expr).into_iter().map(of)).min(Verdict::Unknown)
        }
        verdict => verdict,
    }
}

fn spells_alias_arn(expr: Expr<'_>) -> bool {
    matches!(&expr.node.kind, ExprKind::Template(parts)
        if parts.iter().filter_map(|it| it.as_string()).any(is_alias_arn))
}

fn is_alias_arn(text: &str) -> bool {
    text.contains(":alias/")
}

fn judge_value(value: &Value<'_>) -> Verdict {
    match value {
        Value::Traced(traced) => judge_origin(&traced.0).unwrap_or_else(|| judge_value(&traced.1)),
        Value::Collection(list) => Verdict::across(list.values().map(|it| judge_value(&it))),
        Value::Unknown(unknown) if !unknown.options.is_empty() => {
            Verdict::across(unknown.options.iter().map(judge_value))
        }
        _ if value.is_null() || value.is_failed() => Verdict::Unset,
        _ => match value.prefix() {
            text if text.starts_with("alias/") || is_alias_arn(&text) => Verdict::Yes,
            text if value.is_known() => Verdict::of(is_key_id(&text)),
            _ => Verdict::Unknown,
        },
    }
}

fn judge_origin(origin: &Origin<'_>) -> Option<Verdict> {
    let (holder, attribute) = (origin.instance.declaration, origin.attribute.as_deref()?);
    let (arn, others) = attributes(holder)?;
    match holder.value("key_id") {
        // The data source hands back whatever it was asked for, which may be the ARN.
        Some(asked) if holder.kind() == "data" && attribute == "key_id" => {
            let env = &origin.instance.env;
            let is_lookup = |it: &Origin<'_>| {
                it.instance.declaration.kind() == "data" && it.is("aws_kms_key", "key_id")
            };
            let mut sources = sources(env.scope.module, asked).into_iter().chain([asked]);
            let may_loop = sources.any(|source| env.eval(source).origins().iter().any(is_lookup));
            Some(if may_loop { Verdict::Unknown } else { judge(env, asked) })
        }
        _ if attribute == arn => Some(Verdict::No),
        _ => others.contains(&attribute).then_some(Verdict::Yes),
    }
}

/// A UUID, or the ID of a multi-Region key.
fn is_key_id(text: &str) -> bool {
    let digits = text.strip_prefix("mrk-").unwrap_or(text).replace('-', "");
    digits.len() == 32 && digits.chars().all(|c| c.is_ascii_hexdigit())
}
