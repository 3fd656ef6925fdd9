//! Turns each ID or alias in an argument into a reference to the key's ARN.

use super::Argument;
use super::keys::{self, ALIAS};
use crate::edit::code::{Code, Renames};
use crate::kit::Refusal;
use crate::kit::survey::Survey;
use crate::kit::{Context, Fix, extract};
use crate::syntax::ast::{ExprKind, StepKind};
use crate::syntax::{Expr, Span};
use crate::terraform::{Declaration, Env, Origin, Repetition};
use std::collections::HashMap;
use std::rc::Rc;

/// New text for a span in the file of an expression.
type Replacement<'a> = (Expr<'a>, Span, String);

pub struct Rewriter<'c, 'a> {
    context: &'c Context<'a>,
    resource: &'a Declaration<'a>,
    fix: Fix<'a>,
    /// The new data sources, by the text of what they look up.
    lookups: HashMap<String, String>,
    /// Where the argument in hand is evaluated, on the instances that are affected.
    envs: Vec<Env<'a>>,
    /// Whether the argument in hand is used whatever the inputs are.
    is_unconditional: bool,
    /// How many parts of the argument in hand have been looked at. The first is the whole of it.
    visited: usize,
}

impl<'c, 'a> Rewriter<'c, 'a> {
    pub fn new(context: &'c Context<'a>, resource: &'a Declaration<'a>) -> Self {
        Self {
            context,
            resource,
            fix: Fix::new("give it the key's ARN"),
            lookups: HashMap::new(),
            envs: Vec::new(),
            is_unconditional: false,
            visited: 0,
        }
    }

    pub fn rewrite(mut self, affected: &[(Argument<'a>, Survey<'a>)]) -> Result<Fix<'a>, Refusal> {
        for (argument, survey) in affected {
            let value = argument.attribute.value();
            let detached = self.context.detached_instances(self.resource);
            self.envs =
                survey.affected().chain(&detached).flat_map(|it| argument.envs(it)).collect();
            self.is_unconditional = matches!(self.resource.repetition(), Repetition::Single)
                && argument.block.is_none_or(|block| block.dynamic.is_none())
                && keys::sources(self.context.module, value).len() == 1;
            self.visited = 0;
            let replacements = self.replacements(value, true)?;
            if replacements.is_empty() {
                return Err(advice(value));
            }
            for (expr, span, text) in replacements {
                self.fix.edits.replace_text(expr.file, span, text);
            }
        }
        self.fix.caveats.sort();
        self.fix.caveats.dedup();
        Ok(self.fix)
    }

    /// Only if `may_edit_locals` can a replacement lie outside `expr`.
    fn replacements(
        &mut self,
        expr: Expr<'a>,
        may_edit_locals: bool,
    ) -> Result<Vec<Replacement<'a>>, Refusal> {
        self.visited += 1;
        if self.visited > keys::MAX_PARTS {
            return Err(advice(expr));
        }
        if let Some(parts) = keys::choices(expr) {
            let each = parts.into_iter().map(|part| self.replacements(part, may_edit_locals));
            return Ok(each.collect::<Result<Vec<_>, _>>()?.concat());
        }
        let local = expr.node.as_member_of("local");
        if let Some((name, value)) = local.and_then(|it| Some((it, self.context.module.local(it)?)))
        {
            if may_edit_locals && self.is_used_once(name) {
                return self.replacements(value, true);
            }
            // Its other readers may want the ID, so the local stays as it is.
            let needs_parentheses =
                self.visited > 1 && matches!(value.node.kind, ExprKind::Conditional(_));
            let inner = self.replacements(value, false)?;
            let copy = (!inner.is_empty()).then(|| copy_with(value, inner));
            let copy = copy.map(|it| if needs_parentheses { format!("({it})") } else { it });
            return Ok(Vec::from_iter(copy.map(|text| (expr, expr.span, text))));
        }
        if !self.envs.iter().any(|env| keys::judge(env, expr).is_affected()) {
            return Ok(Vec::new());
        }
        let replacement = match expr.node.kind {
            ExprKind::String(_) | ExprKind::Template(_) => {
                self.look_up(expr).map(|reference| (expr, expr.span, reference))
            }
            _ => self.switch_attribute(expr),
        };
        Ok(vec![replacement.ok_or_else(|| advice(expr))?])
    }

    fn is_used_once(&self, local: &str) -> bool {
        let is_name = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
        let reference = format!("local.{local}");
        let uses = self.context.module.files().flat_map(|file| {
            let after =
                file.text.match_indices(&reference).map(|(at, it)| &file.text[at + it.len()..]);
            after.filter(|rest| !rest.starts_with(is_name))
        });
        uses.count() == 1
    }

    /// `aws_kms_key.main.id` becomes `aws_kms_key.main.arn`, and so on.
    fn switch_attribute(&mut self, expr: Expr<'a>) -> Option<Replacement<'a>> {
        let (root, steps) = expr.node.as_reference()?;
        let module = self.context.module;
        let name = |index: usize| steps.get(index)?.name();
        let (holder, length) = match root {
            "data" => (module.declaration("data", name(0)?, name(1)?)?, 2),
            "module" => (module.declaration("module", "", name(0)?)?, 1),
            _ => (module.declaration("resource", root, name(0)?)?, 1),
        };
        let is_attribute = |index: &usize| matches!(steps[*index].kind, StepKind::Attribute(_));
        let [at] = (length..steps.len()).filter(is_attribute).collect::<Vec<_>>()[..] else {
            return None;
        };
        let arn = match keys::attributes(holder) {
            Some((arn, others)) => others.contains(&name(at)?).then_some(arn)?,
            None => self.arn_output(holder, name(at)?)?,
        };
        if holder.type_name() == ALIAS {
            self.warn_of_alias();
        }
        Some((expr, Span::new(steps[at - 1].end, steps[at].end), format!(".{arn}")))
    }

    /// The output of a local module that has the ARN of the key which `output` names.
    fn arn_output(&self, call: &'a Declaration<'a>, output: &str) -> Option<&'a str> {
        let scope = *self.context.detached.children(call).first()?;
        let inner = scope.module;
        let origins_of = |output: &Declaration<'a>| -> Option<Vec<Origin<'a>>> {
            let sources = keys::sources(inner, output.value("value")?).into_iter();
            let values = sources.map(|source| scope.env().eval(source));
            let set = values.filter(|it| !it.is_null() && it.as_text().as_deref() != Some(""));
            let each = set.flat_map(|it| it.alternatives()).map(|it| it.origins());
            each.map(|it| (!it.is_empty()).then_some(it))
                .collect::<Option<Vec<_>>>()
                .map(|it| it.concat())
        };
        let wanted = origins_of(inner.declaration("output", "", output)?)?;
        let is_arn_of = |(found, wanted): (&Origin<'a>, &Origin<'a>)| {
            let arn = keys::attributes(found.instance.declaration).map(|(arn, _)| arn);
            Rc::ptr_eq(&found.instance, &wanted.instance) && found.attribute.as_deref() == arn
        };
        let outputs = inner.declarations("output", "");
        let twin = outputs.iter().find(|candidate| {
            origins_of(candidate).is_some_and(|found| {
                !found.is_empty()
                    && found.len() == wanted.len()
                    && found.iter().zip(&wanted).all(is_arn_of)
            })
        });
        twin.map(|output| output.name())
    }

    /// A reference to the ARN of the key that the string `expr` names.
    fn look_up(&mut self, expr: Expr<'a>) -> Option<String> {
        let context = self.context;
        let placement = |it: &Declaration<'a>| extract::placement(it, &Renames::default());
        let is_beside = |other: &Declaration<'a>, argument: &str| {
            matches!(other.repetition(), Repetition::Single)
                && placement(other) == placement(self.resource)
                && other.value(argument).is_some_and(|it| it.canonical() == expr.canonical())
        };
        let mut moved = [expr].into_iter().chain(self.resource.value("region"));
        let is_global = |root: &str| matches!(root, "var" | "local" | "data" | "terraform");
        let stands_alone = moved.all(|it| {
            it.node
                .references()
                .iter()
                .all(|it| it.as_reference().is_some_and(|it| is_global(it.0)))
        });
        let aliases = context.module.resources(ALIAS);
        let lookups = context.module.declarations("data", "aws_kms_key");
        let reference = if !stands_alone {
            return None;
        } else if let Some(alias) = aliases.iter().find(|it| is_beside(it, "name")) {
            format!("{}.target_key_arn", alias.address())
        } else if let Some(key) = lookups.iter().find(|it| is_beside(it, "key_id")) {
            format!("{}.arn", key.address())
        } else {
            format!("data.aws_kms_key.{}.arn", self.add_lookup(expr)?)
        };
        if expr.text().contains("alias/") && !expr.text().contains("alias/aws/") {
            self.warn_of_alias();
        }
        Some(reference)
    }

    /// A data source is read while planning, and fails the plan if the key is not there by then.
    fn add_lookup(&mut self, expr: Expr<'a>) -> Option<String> {
        if let Some(name) = self.lookups.get(&expr.canonical()) {
            return Some(name.clone());
        }
        let context = self.context;
        let is_from_aws = expr.text().starts_with("\"alias/aws/");
        // A trail's key is in the Region of its bucket, where the lookup may not be.
        let is_elsewhere = self.resource.type_name() == "aws_cloudtrail";
        let may_be_missing = || !self.is_unconditional || self.may_be_created_here(expr);
        if is_elsewhere || self.may_be_deferred(expr) || (!is_from_aws && may_be_missing()) {
            return None;
        }
        let is_free =
            |name: &String| context.module.declaration("data", "aws_kms_key", name).is_none();
        let name =
            std::iter::repeat_with(|| context.new_name("data.aws_kms_key", self.resource.name()))
                .find(is_free)?;
        let key_id = format!("key_id = {}", Code::of(expr).value());
        let lines = extract::placement(self.resource, &Renames::default()).into_iter().flatten();
        let body = lines.chain([key_id]).collect::<Vec<_>>().join("\n");
        let lookup = format!("data \"aws_kms_key\" \"{name}\" {{\n{body}\n}}");
        self.fix.edits.insert_paragraph_after(self.resource.block, &lookup);
        self.fix
            .caveats
            .push("every plan now looks the key up, which needs kms:DescribeKey".to_owned());
        self.lookups.insert(expr.canonical(), name.clone());
        Some(name)
    }

    /// A lookup that waits for the apply leaves the key unknown, which plans a replacement.
    fn may_be_deferred(&self, expr: Expr<'a>) -> bool {
        let scopes = self.context.scopes().iter().flat_map(|scope| scope.ancestry());
        let mut calls = scopes.filter_map(|scope| scope.call());
        calls.any(|call| call.declaration.value("depends_on").is_some())
            || self.envs.iter().any(|env| env.eval(expr).doubt().is_some_and(|it| it.apply_time))
    }

    fn may_be_created_here(&self, expr: Expr<'a>) -> bool {
        self.envs.iter().any(|env| {
            let wanted = env.eval(expr);
            let is_arn = wanted.prefix().starts_with("arn:");
            env.scope.tree().iter().any(|scope| {
                let calls = scope.module.declarations("module", "");
                let aliases = scope.module.resources(ALIAS).into_iter();
                let mut names = aliases.flat_map(|it| scope.instances(it).all.clone());
                names.any(|alias| is_arn || alias.argument("name").may_equal(&wanted))
                    || calls
                        .iter()
                        .filter_map(|call| call.value("source"))
                        .any(|it| it.text().contains("kms"))
            })
        })
    }

    fn warn_of_alias(&mut self) {
        self.fix.caveats.push(
            "if the alias is pointed at another key, or has been since this was created, an apply may replace the resource".to_owned(),
        );
    }
}

fn advice(expr: Expr<'_>) -> Refusal {
    let text = expr.text().split_whitespace().collect::<Vec<_>>().join(" ");
    Refusal::new(
        format!("`{text}` gives the key's ID or alias, and no reference to its ARN is at hand"),
        "make it the key's `arn`, or the alias's `target_key_arn`",
    )
}

/// The text of `expr` with `replacements` made.
fn copy_with(expr: Expr<'_>, mut replacements: Vec<Replacement<'_>>) -> String {
    let mut text = expr.text().to_owned();
    replacements.sort_by_key(|(_, span, _)| std::cmp::Reverse(*span));
    for (_, span, new) in replacements {
        text.replace_range(span.start - expr.span.start..span.end - expr.span.start, &new);
    }
    text
}
