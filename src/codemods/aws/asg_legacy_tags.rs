//! asg-legacy-tags: provider 5 removed the `tags = [...]` list of a group.

use super::groups::{self, GROUP};
use crate::codemods::aws::provider::AWS;
use crate::edit::code::{self, Code};
use crate::kit::Refusal;
use crate::kit::{Context, Finding, Fix, Site, readers};
use crate::syntax::ast::{self, ExprKind};
use crate::syntax::{Attribute, Expr, Span, trivia};
use crate::terraform::{Declaration, Value};

pub const TRIGGERS: &[&[&str]] = &[&[GROUP, "tags"]];

const FIELDS: [&str; 3] = ["key", "value", "propagate_at_launch"];
const BY_HAND: &str = "write a `tag` block with key, value and propagate_at_launch for each tag";

pub fn check<'a>(context: &Context<'a>) -> Vec<Finding<'a>> {
    context
        .resources_holding(GROUP, "tags")
        .into_iter()
        .filter_map(|group| check_group(context, group))
        .collect()
}

fn check_group<'a>(context: &Context<'a>, group: &'a Declaration<'a>) -> Option<Finding<'a>> {
    let is_listed = group.ignores_any_of("tags") && !group.ignores_all();
    let triggers = legacy_triggers(context, group);
    let (site, fix): (Site<'a>, _) = match (group.attribute("tags"), triggers.first()) {
        (Some(tags), _) => (tags.into(), rewrite(context, group, tags)),
        (None, _) if is_listed => {
            // It ignores nothing, so `tag` in its place would start to hide real changes.
            let mut fix = Fix::new("take `tags` out of ignore_changes");
            fix.edits.stop_ignoring(group.block, &["tags"]);
            (group.lifecycle("ignore_changes")?.into(), Ok(fix))
        }
        (None, Some(&trigger)) => {
            let mut fix = Fix::new("make the instance refresh follow `tag`");
            fix.caveats
                .push("from now on, an edit to the group's tags replaces its instances".to_owned());
            (trigger.into(), Ok(fix))
        }
        (None, None) => return None,
    };
    let fix = fix.and_then(|fix| retarget_refresh(context, group, &triggers, fix));
    let held = context.provider_held_below(AWS, [5, 0, 0]);
    let cause = match &held {
        Some(held) => format!(
            "a group's `tags` works while the AWS provider is held at \"{held}\", but version 5 rejects it"
        ),
        None => "AWS provider 5 removed a group's `tags`, so the plan fails".to_owned(),
    };
    Some(Finding { drifts: held.is_none(), ..Finding::new(group, site, cause, fix) })
}

/// Each `"tags"` that is written out in `instance_refresh.triggers`.
fn legacy_triggers<'a>(context: &Context<'a>, group: &'a Declaration<'a>) -> Vec<Expr<'a>> {
    fn collect<'a>(expr: Expr<'a>, found: &mut Vec<Expr<'a>>) {
        found.extend((expr.node.as_string() == Some("tags")).then(|| expr.unwrapped()));
        if matches!(expr.node.kind, ExprKind::Tuple(_) | ExprKind::Conditional(_)) {
            let results = expr.node.children().into_iter();
            results.for_each(|child| collect(expr.child(child), found));
        }
    }
    let mut found = Vec::new();
    let lists =
        group.nested("instance_refresh").into_iter().filter_map(|it| it.content.value("triggers"));
    lists.for_each(|list| collect(context.module.through_locals(list), &mut found));
    found
}

fn retarget_refresh<'a>(
    context: &Context<'a>,
    group: &'a Declaration<'a>,
    triggers: &[Expr<'a>],
    mut fix: Fix<'a>,
) -> Result<Fix<'a>, Refusal> {
    let is_triggered = groups::refreshes_on(&context.instances(group), "tags");
    if is_triggered && triggers.is_empty() {
        let why = "`instance_refresh.triggers` gets \"tags\" from elsewhere, and version 5 rejects that too";
        return Err(Refusal::new(why, "make it \"tag\" first"));
    }
    if is_triggered && !fix.writes.is_empty() {
        let why = "`instance_refresh` is triggered by the tags, and before version 5 this rewrite would replace the group's instances";
        return Err(Refusal::new(why, "rewrite it together with the upgrade"));
    }
    triggers.iter().for_each(|it| fix.edits.replace_text(it.file, it.span, "\"tag\""));
    Ok(fix)
}

fn rewrite<'a>(
    context: &Context<'a>,
    group: &'a Declaration<'a>,
    tags: Attribute<'a>,
) -> Result<Fix<'a>, Refusal> {
    let by_hand = |obstacle: Refusal| obstacle.or_advise(BY_HAND);
    let exported = readers::require_unread(context, group, "tags").map_err(by_hand)?;
    let list = tags.value();
    let instances = [context.detached_instances(group), context.instances(group)].concat();
    let values: Vec<Value<'a>> =
        instances.iter().flat_map(|it| it.env.eval(list).alternatives()).collect();
    values.iter().try_for_each(check_entries).map_err(by_hand)?;

    let mut fix = Fix::new("write the list as `tag` blocks");
    fix.caveats.extend(exported);
    // From version 5 on, the provider reads the live tags into `tag`, and so sees no change.
    if context.provider_held_below(AWS, [5, 0, 0]).is_some() {
        ["tag", "tags"].into_iter().for_each(|name| fix.may_write(group, name));
    }
    let is_empty = list.text() == "null" || list.canonical() == trivia::canonical("[]");
    if is_empty {
        fix.summary = "remove the empty list".to_owned();
        fix.edits.remove(tags);
    } else {
        let blocks = static_blocks(list).unwrap_or_else(|| dynamic_block(context, list, &values));
        fix.edits.remove(tags);
        fix.edits.add_block(group.block, &code::with_comments(tags.into(), &blocks));
        fix.caveats.push(
            "from provider 5 on, a group removes any tag that it does not declare or ignore"
                .to_owned(),
        );
    }
    if is_empty || group.ignores("tag") {
        fix.edits.stop_ignoring(group.block, &["tags"]);
    } else if group.ignores_any_of("tags") && !group.ignores("tags") {
        return Err(Refusal::new(
            "ignore_changes names a part of `tags`, which `tag` cannot",
            BY_HAND,
        ));
    } else {
        fix.edits.rename_ignored(group.block, "tags", "tag");
    }
    Ok(fix)
}

/// Fails if what is known of the list would not make valid blocks.
fn check_entries(list: &Value<'_>) -> Result<(), Refusal> {
    if list.key_doubt().is_some_and(|doubt| doubt.sensitive) {
        return Err(Refusal::because(
            "the list is sensitive, so a dynamic block cannot go over it",
        ));
    }
    if list.is_map() {
        return Err(Refusal::because("`tags` is a map, which a group never took"));
    }
    for entry in list.entries().iter().flat_map(|entry| entry.value.alternatives()) {
        if !entry.is_map() && entry.as_exact().is_some() {
            check_entries(&entry)?;
        } else if let Some(field) = FIELDS.iter().find(|it| entry.attribute(it).is_failed()) {
            return Err(Refusal::because(format!("an entry of the list has no `{field}`")));
        } else if let Some(flag) = entry.attribute(FIELDS[2]).as_text()
            && !matches!(&*flag, "true" | "false" | "1" | "0")
        {
            return Err(Refusal::because(format!(
                "a block does not take \"{flag}\" as true or false"
            )));
        }
    }
    Ok(())
}

/// One block for each entry, with the list's comments, if every entry is written out in full.
fn static_blocks(list: Expr<'_>) -> Option<String> {
    let ExprKind::Tuple(entries) = &list.node.kind else { return None };
    let mut lines: Vec<(Span, String)> = Vec::new();
    for entry in entries {
        let ExprKind::Object(pairs) = &entry.kind else { return None };
        lines.push((Span::at(entry.span.start + 1), "tag {".to_owned()));
        for (key, value) in pairs {
            let name = key.as_string().filter(|it| FIELDS.contains(it))?;
            lines.push((value.span, format!("{name} = {}", Code::of(list.child(value)).value())));
        }
        lines.push((Span::at(entry.span.end), "}".to_owned()));
        if pairs.len() != FIELDS.len() {
            return None;
        }
    }
    lines.push((Span::at(list.span.end), String::new()));

    let text = &list.file.text;
    let (mut code, mut copied) = (String::new(), list.span.start);
    for (span, line) in lines {
        let mut gap = if code.ends_with('}') && line == "tag {" { "\n\n" } else { "\n" };
        for comment in trivia::comments(text, Span::new(copied, span.start)) {
            let is_trailing = !text[copied..comment.start].contains('\n');
            code += if is_trailing { " " } else { std::mem::replace(&mut gap, "\n") };
            code += comment.of(text);
        }
        code.extend([gap, &line]);
        copied = span.end;
    }
    Some(code.trim().to_owned())
}

fn dynamic_block<'a>(context: &Context<'a>, list: Expr<'a>, values: &[Value<'a>]) -> String {
    let mut for_each = Code::of(list);
    // Terraform 0.11 spelled a list as `["${list}"]`, and flattened it.
    let is_written_list = |entry: &ast::Expr| {
        matches!(entry.kind, ExprKind::Wrapped(_))
            && !values.iter().flat_map(Value::entries).all(|it| it.value.is_map())
    };
    let holds_lists = values
        .iter()
        .flat_map(Value::entries)
        .any(|it| matches!(it.value.plain(), Value::Collection(_)) && !it.value.is_map());
    if holds_lists
        || matches!(&list.node.kind, ExprKind::Tuple(it) if it.iter().any(is_written_list))
    {
        for_each = code::call("flatten", &[&for_each]);
    }
    if values.iter().any(Value::is_null) || context.module.defaults_to_null(list) {
        for_each = code::call("coalesce", &[&for_each, &Code::term("[]")]);
    }
    let content = FIELDS.map(|field| format!("{field} = tag.value.{field}")).join("\n");
    format!("dynamic \"tag\" {{\nfor_each = {}\n\ncontent {{\n{content}\n}}\n}}", for_each.value())
}
