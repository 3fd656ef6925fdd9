//! Turns a `dynamic "tag"` block into the body of a `for_each` resource.

use super::split::assemble;
use super::tags::InlineTag;
use crate::edit::code::{self, Code, Renames};
use crate::kit::Refusal;
use crate::kit::loops::{self, InstanceLoop};
use crate::syntax::{Expr, Item, Span, quote, trivia};
use crate::terraform::{Declaration, Dynamic, Value};
use std::collections::BTreeSet;
use std::rc::Rc;

/// Keys that another resource manages, and that this one must leave out.
pub struct Taken<'t, 'a> {
    pub keys: Vec<Expr<'a>>,
    pub literals: Vec<Rc<str>>,
    pub dynamics: Vec<&'t InlineTag<'a>>,
}

/// The new resource's `for_each`, which group each instance is for, and how the content reads it.
struct Shape {
    for_each: String,
    index: &'static str,
    renames: Renames,
}

struct Source<'s, 'a> {
    group: &'s Declaration<'a>,
    tag: &'s InlineTag<'a>,
    dynamic: Dynamic<'a>,
    taken: &'s Taken<'s, 'a>,
    /// What is evaluated inside the new resource: the content, and the group's `region`.
    content: Vec<Expr<'a>>,
}

pub fn body<'a>(
    group: &Declaration<'a>,
    tag: &InlineTag<'a>,
    dynamic: Dynamic<'a>,
    taken: &Taken<'_, 'a>,
    keeps_inline: bool,
) -> Result<String, Refusal> {
    let content: Vec<Expr<'a>> =
        tag.nested.content.expressions().into_iter().chain(group.value("region")).collect();
    if code::uses_whole(&content, dynamic.iterator) {
        return Err(Refusal::new(
            format!("`{0}` is used as a whole object", dynamic.iterator),
            format!("write `{0}.key` or `{0}.value`", dynamic.iterator),
        ));
    }
    let source = Source { group, tag, dynamic, taken, content };
    let shape = match source.as_map() {
        Some(shape) => shape,
        None => source.as_loops()?,
    };
    let (outer, inner) = (Item::from(tag.nested.outer), tag.nested.content);
    let braces = Span::new(inner.open, inner.span.end);
    let mut block = format!("tag {}", shape.renames.apply_within(inner.into(), braces));
    if !keeps_inline {
        let text = &inner.file.text;
        let is_left_behind = |comment: &Span| {
            !braces.contains(*comment) && !dynamic.for_each.span.contains(*comment)
        };
        let comments = trivia::comments(text, outer.span()).into_iter().filter(is_left_behind);
        block = code::with_comments(
            outer,
            &(comments.map(|it| format!("{}\n", it.of(text))).collect::<String>() + &block),
        );
    }
    Ok(assemble(
        group,
        Some(format!("for_each = {}", shape.for_each)),
        shape.index,
        &shape.renames,
        &block,
    ))
}

impl<'a> Source<'_, 'a> {
    fn is_iterator(&self, expr: Option<Expr<'a>>, member: &str) -> bool {
        expr.is_some_and(|expr| expr.node.as_member_of(self.dynamic.iterator) == Some(member))
    }

    fn fresh(&self, name: &str) -> String {
        code::fresh_variable(name, &self.group.block.expressions())
    }

    /// A map of tags on a single group, or on one that `count` switches on, keeps its keys.
    fn as_map(&self) -> Option<Shape> {
        let repetition = self.group.repetition();
        let switch = repetition.as_switch();
        let is_single = matches!(repetition, crate::terraform::Repetition::Single);
        // The results of a conditional need one type, which only text values are sure to have.
        let has_text_values = self.is_iterator(self.tag.nested.content.value("value"), "value");
        if !self.is_iterator(Some(self.tag.key), "key")
            || !(is_single || (switch.is_some() && has_text_values))
        {
            return None;
        }
        let outside = Renames::default().with("count", "index", "0");
        let collection = outside.apply(self.dynamic.for_each);
        let [key, value] = ["key", "value"].map(|name| self.fresh(name));
        let filter = self.filter(&Code::term(&key), &outside);
        let header = format!("for {key}, {value} in {} : {key} => {value}", collection.operand());
        // A resource takes only a map or a set of strings.
        let has_number_keys =
            self.tag.keys.iter().any(|it| matches!(it.value.plain(), Value::Number(_)));
        let map = match (&filter, switch) {
            (None, None) if !has_number_keys => collection.value(),
            (None, _) if !header.contains('\n') => format!("{{ {header} }}"),
            _ => format!("{{\n{header}{}\n}}", filter.unwrap_or_default()),
        };
        let for_each = match switch {
            None => map,
            Some((condition, true)) => format!("{} ? {map} : {{}}", Code::of(condition).value()),
            Some((condition, false)) => format!("{} ? {{}} : {map}", Code::of(condition).value()),
        };
        let renames = outside.with(self.dynamic.iterator, "key", "each.key").with(
            self.dynamic.iterator,
            "value",
            "each.value",
        );
        Some(Shape { for_each, index: if is_single { "" } else { "[0]" }, renames })
    }

    /// Any other shape: each instance gets what its content reads, under the tag's key.
    fn as_loops(&self) -> Result<Shape, Refusal> {
        let iterator = self.dynamic.iterator;
        let groups = InstanceLoop::over(self.group, "group")?;
        let outside = InstanceLoop::renames(groups.as_ref());
        let reads_key = code::reads(&self.content, iterator, "key");
        let [key, value] =
            ["key", if reads_key { "value" } else { "tag" }].map(|name| self.fresh(name));
        let tag_key = outside
            .clone()
            .with(iterator, "key", &key)
            .with(iterator, "value", &value)
            .apply(self.tag.key);

        // Each is a reference in the content, its field in `each.value`, and its loop variable.
        let mut fields: Vec<(&str, &'static str, &str, &str)> = Vec::new();
        match &groups {
            Some(each) if each.is_count => fields.push(("count", "index", "group", &each.key)),
            Some(each) => {
                fields.push(("each", "key", "group", &each.key));
                if code::reads(&self.content, "each", "value") {
                    fields.push(("each", "value", "settings", &each.value));
                }
            }
            None => {}
        }
        if reads_key {
            fields.push((iterator, "key", "key", &key));
        }
        fields.push((iterator, "value", if reads_key { "value" } else { "tag" }, &value));
        let (entry, renames) = if fields.len() == 1 {
            (value.clone(), Renames::default().with(iterator, "value", "each.value"))
        } else {
            let pairs: Vec<String> = fields
                .iter()
                .map(|(_, _, field, variable)| format!("{field} = {variable}"))
                .collect();
            let rename =
                |renames: Renames, &(root, member, field, _): &(&str, &'static str, &str, &str)| {
                    renames.with(root, member, format!("each.value.{field}"))
                };
            (format!("{{ {} }}", pairs.join(", ")), fields.iter().fold(Renames::default(), rename))
        };

        let instance_key = match &groups {
            Some(each) => format!("\"${{{}}}/{}\"", each.key, tag_key.interpolated()),
            None => tag_key.operand(),
        };
        let variables = if reads_key { format!("{key}, {value}") } else { value.clone() };
        let header =
            format!("for {variables} in {}", outside.apply(self.dynamic.for_each).operand());
        let filter = self.filter(&tag_key, &outside).unwrap_or_default();
        let mut headers: Vec<String> = groups.iter().map(|each| each.header.clone()).collect();
        let for_each = if self.is_iterator(Some(self.tag.key), "key") {
            loops::merged_over(
                &headers,
                &format!("{{\n{header} :\n{instance_key} => {entry}{filter}\n}}"),
            )
        } else {
            // A list may repeat a key, which a `for` over it would reject.
            headers.push(header);
            let instance_key = if instance_key.starts_with(['"', '(']) && groups.is_some() {
                instance_key
            } else {
                format!("({})", tag_key.argument())
            };
            loops::merged_over(&headers, &format!("{{ {instance_key} = {entry} }}{filter}"))
        };
        Ok(Shape {
            for_each,
            index: if groups.is_some() { "[each.value.group]" } else { "" },
            renames,
        })
    }

    /// The `if` line that leaves out the taken keys.
    fn filter(&self, key: &Code, outside: &Renames) -> Option<String> {
        let mut listed: Vec<String> =
            self.taken.keys.iter().map(|&key| outside.apply(key).argument()).collect();
        listed.extend(self.taken.literals.iter().map(|key| quote(key)).collect::<BTreeSet<_>>());
        let mut lists = Vec::new();
        if !listed.is_empty() {
            let is_long = listed.iter().map(String::len).sum::<usize>() > 80;
            lists.push(if is_long {
                format!("[\n{},\n]", listed.join(",\n"))
            } else {
                format!("[{}]", listed.join(", "))
            });
        }
        for other in &self.taken.dynamics {
            let dynamic = other.nested.dynamic?;
            let [key, value] = ["other_key", "other"].map(|name| self.fresh(name));
            let other_key = outside
                .clone()
                .with(dynamic.iterator, "key", &key)
                .with(dynamic.iterator, "value", &value)
                .apply(other.key);
            lists.push(format!(
                "[for {key}, {value} in {} : {}]",
                outside.apply(dynamic.for_each).operand(),
                other_key.argument()
            ));
        }
        let tests: Vec<String> =
            lists.iter().map(|list| format!("!contains({list}, {})", key.argument())).collect();
        (!tests.is_empty()).then(|| format!("\nif {}", tests.join("\n&& ")))
    }
}
