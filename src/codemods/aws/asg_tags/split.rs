//! Turns inline tags into `aws_autoscaling_group_tag` resources, one for each key and no more.

use super::dynamic::{self, Taken};
use super::tags::{GroupTags, InlineTag};
use crate::codemods::aws::groups::GROUP_TAG;
use crate::codemods::aws::provider::AWS;
use crate::edit::code::{self, Code, Renames};
use crate::kit::slug;
use crate::kit::{Context, Fix, loops};
use crate::kit::{Refusal, StateStep};
use crate::syntax::ast::{self, ExprKind};
use crate::syntax::{Expr, Item};
use crate::terraform::Address;
use crate::terraform::{Declaration, Repetition};

pub enum Split {
    /// These tags, which `ignore_tags` hides from the group, by index.
    Only(Vec<usize>),
    All {
        keeps_inline: bool,
    },
}

pub fn rewrite<'a>(
    context: &Context<'a>,
    tags: &GroupTags<'a>,
    split: Split,
) -> Result<Fix<'a>, Refusal> {
    let group = tags.group;
    let (mut fix, chosen, keeps_inline) = match &split {
        Split::Only(indexes) => {
            let chosen: Vec<&InlineTag<'a>> =
                indexes.iter().map(|&index| &tags.inline[index]).collect();
            (Fix::new("move the hidden tags to aws_autoscaling_group_tag"), chosen, false)
        }
        Split::All { keeps_inline } => {
            let chosen: Vec<&InlineTag<'a>> =
                tags.inline.iter().filter(|tag| !tag.is_covered).collect();
            let summary = match (chosen.is_empty(), keeps_inline) {
                (true, _) => "add `tag` to ignore_changes",
                (false, true) => {
                    "manage every tag with aws_autoscaling_group_tag, and keep the blocks for launch"
                }
                (false, false) => "move every tag to aws_autoscaling_group_tag",
            };
            (Fix::new(summary), chosen, *keeps_inline)
        }
    };
    check_safety(context, tags, &chosen)?;

    let mut resources = Vec::new();
    for (position, tag) in chosen.iter().enumerate() {
        if !keeps_inline {
            fix.edits.remove(tag.nested.outer);
        }
        let name = context.new_name(GROUP_TAG, &format!("{}_{}", group.name(), label(tag)));
        let body = match tag.nested.dynamic {
            None => static_body(group, tag, keeps_inline),
            Some(dynamic) => dynamic::body(
                group,
                tag,
                dynamic,
                &taken_keys(tags, tag, &chosen[..position], &chosen)?,
                keeps_inline,
            )?,
        };
        resources.push(format!("resource \"{GROUP_TAG}\" \"{name}\" {{\n{body}\n}}"));
        fix.steps.push(StateStep::Import(Address::new(GROUP_TAG, &name)));
    }
    if matches!(split, Split::All { .. }) && !group.ignores("tag") {
        let why = match keeps_inline && !chosen.is_empty() {
            true => {
                "The tag blocks apply only at launch. Change the aws_autoscaling_group_tag resources too."
            }
            false => "The tags are managed by aws_autoscaling_group_tag resources.",
        };
        fix.edits.ignore_changes(group.block, &["tag"], why)?;
    }
    if !resources.is_empty() {
        fix.edits.insert_paragraph_after(group.block, &resources.join("\n\n"));
        add_caveats(&mut fix, &chosen, keeps_inline);
    }
    Ok(fix)
}

fn check_safety<'a>(
    context: &Context<'a>,
    tags: &GroupTags<'a>,
    chosen: &[&InlineTag<'a>],
) -> Result<(), Refusal> {
    let triggers = tags
        .instances
        .iter()
        .flat_map(|instance| instance.arguments_at("instance_refresh.triggers"));
    if triggers
        .flat_map(|list| list.entries())
        .any(|trigger| trigger.value.as_text().as_deref() == Some("tag"))
    {
        return Err(Refusal::new(
            "`instance_refresh` is triggered by `tag`, which would never change again",
            "trigger it another way first",
        ));
    }
    for (position, tag) in chosen.iter().enumerate() {
        let collections = tag
            .nested
            .dynamic
            .into_iter()
            .flat_map(|it| tags.instances.iter().map(move |group| group.env.eval(it.for_each)));
        let mut doubts = collections
            .filter_map(|it| it.key_doubt())
            .chain(tag.keys.iter().filter_map(|key| key.value.doubt()));
        if let Some(doubt) = doubts.find(|doubt| doubt.apply_time || doubt.sensitive) {
            return Err(Refusal::new(
                format!("a tag's key depends on {}", doubt.cause),
                "build the key from variables or locals first",
            ));
        }
        let is_static = |other: &&&InlineTag<'a>| other.nested.dynamic.is_none();
        let is_twice = |other: &&InlineTag<'a>| {
            other.key.canonical() == tag.key.canonical()
                || tag.keys.iter().any(|key| other.has(key))
        };
        let has_resource = tags.resources.iter().any(|resource| {
            resource.has_key_text(tag) || tag.keys.iter().any(|key| resource.keys.contains(key))
        });
        if is_static(&tag)
            && (has_resource || chosen[..position].iter().filter(is_static).any(is_twice))
        {
            return Err(Refusal::new(
                format!("the key {} is set twice, and would get two tag resources", tag.key.text()),
                "keep one",
            ));
        }
    }
    if chosen.is_empty() {
        Ok(())
    } else {
        context.require_provider(AWS, [3, 56, 0], "`aws_autoscaling_group_tag`")
    }
}

/// What else may set the keys of the dynamic `tag`. Static tags win, then earlier dynamic blocks.
fn taken_keys<'t, 'a>(
    tags: &'t GroupTags<'a>,
    tag: &InlineTag<'a>,
    earlier: &[&'t InlineTag<'a>],
    chosen: &[&'t InlineTag<'a>],
) -> Result<Taken<'t, 'a>, Refusal> {
    let collides = |other: &&InlineTag<'a>| tag.may_share_a_key(&other.possible_keys);
    let is_static = |other: &&InlineTag<'a>| other.nested.dynamic.is_none();
    let covered = tags.inline.iter().filter(|other| other.is_covered);
    let rivals = chosen
        .iter()
        .copied()
        .filter(is_static)
        .chain(earlier.iter().copied().filter(|other| !is_static(other)));
    let (statics, dynamics): (Vec<_>, Vec<_>) =
        rivals.chain(covered).filter(collides).partition(is_static);
    let mut taken = Taken {
        keys: statics.iter().map(|other| other.key).collect(),
        literals: Vec::new(),
        dynamics,
    };
    for resource in tags
        .resources
        .iter()
        .filter(|resource| !tags.inline.iter().any(|other| resource.spells_out(other)))
    {
        let values: Vec<_> = resource.keys.iter().map(|key| key.value.clone()).collect();
        if !tag.may_share_a_key(&values) {
            continue;
        }
        let is_portable = |key: &Expr<'a>| {
            resource.is_local
                && !key
                    .node
                    .references()
                    .iter()
                    .any(|it| matches!(it.as_reference(), Some(("each" | "count", _))))
        };
        // A filter applies to every instance, so it may only name keys that each has a resource for.
        let literals = values.iter().map(|value| value.as_text()).collect::<Option<Vec<_>>>();
        match (
            resource.key.filter(|key| resource.is_everywhere && is_portable(key)),
            literals.filter(|_| {
                resource.is_everywhere && resource.keys.are_the_same_on(&tags.instances)
            }),
        ) {
            (Some(key), _) => taken.keys.push(key),
            (None, Some(literals)) => taken.literals.extend(literals),
            (None, None) if !tag.keys.iter().any(|key| resource.keys.may_contain(key)) => {}
            (None, None) => {
                return Err(Refusal::new(
                    format!(
                        "{} may set the same keys as the dynamic `tag` block",
                        resource.declaration.address()
                    ),
                    "move the block's tags into it by hand",
                ));
            }
        }
    }
    Ok(taken)
}

fn static_body(group: &Declaration<'_>, tag: &InlineTag<'_>, keeps_inline: bool) -> String {
    let (repetition, index) = match group.repetition() {
        Repetition::Single => (None, ""),
        Repetition::Count(count) => {
            (Some(format!("count = {}", Code::of(count).value())), "[count.index]")
        }
        Repetition::ForEach(for_each) => {
            (Some(format!("for_each = {}", Code::of(for_each).value())), "[each.key]")
        }
    };
    let item = Item::from(tag.nested.outer);
    let block =
        if keeps_inline { item.text().to_owned() } else { code::with_comments(item, item.text()) };
    assemble(group, repetition, index, &Renames::default(), &block)
}

/// The body of a tag resource.
pub fn assemble(
    group: &Declaration<'_>,
    repetition: Option<String>,
    index: &str,
    renames: &Renames,
    tag_block: &str,
) -> String {
    let [provider, region] = loops::placement(group, renames);
    // Unlike `name`, `id` changes when the group is replaced, which brings the tags back at once.
    let name = format!("autoscaling_group_name = {}{index}.id", group.address());
    let paragraphs =
        [vec![provider, repetition], vec![region, Some(name)], vec![Some(tag_block.to_owned())]];
    let paragraphs =
        paragraphs.map(|lines| lines.into_iter().flatten().collect::<Vec<_>>().join("\n"));
    paragraphs
        .into_iter()
        .filter(|paragraph| !paragraph.is_empty())
        .collect::<Vec<_>>()
        .join("\n\n")
}

/// Words for a resource name, from the text in the key or the name of the collection.
fn label(tag: &InlineTag<'_>) -> String {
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
    let last_name = |expr: &ast::Expr| {
        expr.as_reference()?
            .1
            .iter()
            .rev()
            .find_map(ast::Step::name)
            .map(slug)
            .filter(|name| !name.is_empty() && name != "value")
    };
    match tag.nested.dynamic {
        None => words(tag.key.node)
            .or_else(|| last_name(tag.key.node))
            .unwrap_or_else(|| "tag".to_owned()),
        Some(dynamic) => words(tag.key.node)
            .or_else(|| last_name(dynamic.for_each.node))
            .unwrap_or_else(|| "tags".to_owned()),
    }
}

fn add_caveats(fix: &mut Fix<'_>, chosen: &[&InlineTag<'_>], keeps_inline: bool) {
    let propagates = |tag: &&InlineTag<'_>| {
        tag.nested
            .content
            .value("propagate_at_launch")
            .is_none_or(|flag| flag.bare_text() != "false")
    };
    if keeps_inline {
        fix.caveats.push("each tag is now written twice: the block tags a new group's first instances, and the resource does the rest".to_owned());
    } else if chosen.iter().any(propagates) {
        fix.caveats.push("when the group is created or replaced, its first instances launch without the propagated tags; --keep-inline-tags avoids that".to_owned());
    }
    let repeated = chosen.iter().enumerate().find_map(|(position, tag)| {
        tag.keys.iter().find(|key| chosen[..position].iter().any(|other| other.has(key)))
    });
    if let Some(key) = repeated {
        fix.caveats.push(format!("\"{}\" is set twice, and its value may change: a static block now wins, then the first dynamic one", key.value.prefix()));
    }
    fix.caveats.push("reverting this change after the apply deletes the tags; `terraform state rm` the tag resources first".to_owned());
}
