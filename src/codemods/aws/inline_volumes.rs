//! Keeps the tags of inline `ebs_block_device` volumes right.
//!
//! The provider sets a block's `tags` only at launch, so live volumes get `aws_ec2_tag` resources.
//! The block and the resource read one definition of the tags.

use crate::edit::code::{self, Code};
use crate::kit::extract::{
    self, Child, Entries, Extraction, Form, Inside, Loops, extract, is_plain, plan_safe,
};
use crate::kit::{Context, Fix, Refusal, slug};
use crate::syntax::ast::{self, ExprKind};
use crate::syntax::{Expr, Item};
use crate::terraform::{Declaration, Doubt, Nested};

const NOUNS: [&str; 2] = ["instance", "device"];
const KEY: &[&str] = &["device_name"];

/// One map of tags, as the instance's blocks spell it and as a loop outside the instance does.
#[derive(Clone)]
pub struct Tags {
    pub in_block: Code,
    in_loop: Code,
}

/// Gathers the locals and resources that go after one instance.
pub struct InlineVolumes<'c, 'a> {
    context: &'c Context<'a>,
    instance: &'a Declaration<'a>,
    loops: Loops,
    locals: Vec<String>,
    children: Vec<Child<'a>>,
}

impl<'c, 'a> InlineVolumes<'c, 'a> {
    pub fn new(context: &'c Context<'a>, instance: &'a Declaration<'a>) -> Result<Self, Refusal> {
        let loops = Loops::over(instance, NOUNS[0])?;
        Ok(Self { context, instance, loops, locals: Vec::new(), children: Vec::new() })
    }

    /// `expr` for use in several places. Unless it is a plain reference, it moves to a local, and
    /// `comments` wraps that definition.
    pub fn share(
        &mut self,
        expr: Expr<'a>,
        suffix: &str,
        comments: impl FnOnce(&str) -> String,
    ) -> Tags {
        let in_loop = plan_safe(expr, &self.loops.renames);
        if is_plain(expr) {
            return Tags { in_block: Code::of(expr), in_loop };
        }
        self.define(suffix, &in_loop, cannot_fail(expr.node), comments)
    }

    fn define(
        &mut self,
        suffix: &str,
        value: &Code,
        cannot_fail: bool,
        comments: impl FnOnce(&str) -> String,
    ) -> Tags {
        let name = self.context.new_name("local", &format!("{}_{suffix}", self.instance.name()));
        let (definition, indexes) = self.loops.local(value, cannot_fail);
        self.locals.push(comments(&format!("{name} = {definition}")));
        let [in_block, in_loop] = indexes.map(|index| Code::term(format!("local.{name}{index}")));
        Tags { in_block, in_loop }
    }

    /// Gives `device` the `shared` tags under its own, and a resource that keeps them up to date.
    pub fn manage(
        &mut self,
        fix: &mut Fix<'a>,
        device: Nested<'a>,
        shared: Option<(Expr<'a>, &Tags)>,
    ) -> Result<(), Refusal> {
        let device_name = device
            .content
            .value("device_name")
            .ok_or_else(|| Refusal::because("an `ebs_block_device` has no `device_name`"))?;
        let label = device_name.node.as_string().map(|name| slug(name.trim_start_matches("/dev/")));
        let label = label.filter(|label| !label.is_empty()).unwrap_or_else(|| "ebs".to_owned());
        let own = own_tags(device);
        let tags = match (own, shared.map(|(_, tags)| tags)) {
            (None, None) => return Ok(()),
            (None, Some(shared)) => shared.clone(),
            (Some(own), shared) => self.with_own(device, [device_name, own], shared, &label)?,
        };
        match device.content.attribute("tags") {
            Some(_) if own.is_some_and(|own| Code::of(own) == tags.in_block) => {}
            Some(attribute) => {
                fix.edits.replace(attribute, &code::assignment(attribute, "tags", &tags.in_block))
            }
            None => fix
                .edits
                .add_attribute(device.content, &format!("tags = {}", tags.in_block.value())),
        }
        let sources: Vec<Expr<'a>> = shared.map(|(expr, _)| expr).into_iter().chain(own).collect();
        let map = match sources[..] {
            [only] if self.may_be_null(device, only) => {
                code::call("merge", &[&Code::term("{}"), &tags.in_loop])
            }
            _ => tags.in_loop,
        };
        self.children
            .push(Child { entries: Some(Entries { map, sources }), ..Child::new(device, label) });
        Ok(())
    }

    /// The device's `own` tags over the `shared` ones.
    fn with_own(
        &mut self,
        device: Nested<'a>,
        [name, own]: [Expr<'a>; 2],
        shared: Option<&Tags>,
        label: &str,
    ) -> Result<Tags, Refusal> {
        let loops = Loops::for_entries(self.instance, device, &[name, own], NOUNS)?;
        let in_loop = plan_safe(own, &loops.renames);
        let merged = match shared {
            None if is_plain(own) => return Ok(Tags { in_block: Code::of(own), in_loop }),
            None => in_loop,
            Some(shared) => code::call("merge", &[&shared.in_loop, &in_loop]),
        };
        let suffix = format!("{label}_tags");
        let Some(devices) = &loops.blocks else {
            return Ok(self.define(&suffix, &merged, cannot_fail(own.node), str::to_owned));
        };
        let key = extract::key_of(device, KEY, &loops.renames);
        let by_name =
            format!("{{\n{} : {} => {}\n}}", devices.header, key.operand(), merged.value());
        let all = self.define(&suffix, &Code::term(by_name), false, str::to_owned);
        let pick =
            |all: &Code, key: &Code| Code::term(format!("{}[{}]", all.operand(), key.argument()));
        Ok(Tags {
            in_block: pick(&all.in_block, &Code::of(name)),
            in_loop: pick(&all.in_loop, &key),
        })
    }

    fn may_be_null(&self, device: Nested<'a>, tags: Expr<'a>) -> bool {
        let instances = self.context.detached_instances(self.instance);
        instances
            .iter()
            .flat_map(|it| it.env.expand(&device))
            .any(|env| env.eval(tags).may_be_null())
    }

    pub fn finish(self, fix: &mut Fix<'a>) -> Result<(), Refusal> {
        let has_one = self.context.terraform_held_below([0, 15, 0]).is_none();
        let arguments = |Inside { parent, block_key, key, value, .. }: &Inside| {
            let ids = format!(
                "[\nfor volume in {parent}.ebs_block_device :\nvolume.volume_id if volume.device_name == {block_key}\n]"
            );
            let id = if has_one { format!("one({ids})") } else { format!("{ids}[0]") };
            format!("resource_id = {id}\nkey = {key}\nvalue = {value}")
        };
        let form = Form::Entries(&arguments);
        let into =
            Extraction { type_name: "aws_ec2_tag", nouns: NOUNS, key: KEY, form, unplannable };
        let resources = extract(self.context, self.instance, &self.children, &into, fix)?;
        let mut paragraphs = Vec::new();
        if !self.locals.is_empty() {
            paragraphs.push(format!("locals {{\n{}\n}}", self.locals.join("\n\n")));
        }
        if !resources.is_empty() {
            let why = "# ebs_block_device.tags apply only at launch. This keeps the tags of live volumes right.";
            paragraphs.push(format!("{why}\n{resources}"));
        }
        if !paragraphs.is_empty() {
            fix.edits.insert_paragraph_after(self.instance.block, &paragraphs.join("\n\n"));
        }
        Ok(())
    }
}

fn unplannable(doubt: &Doubt) -> Refusal {
    let subject = if doubt.sensitive { "the tags depend" } else { "which tags there are depends" };
    let why =
        format!("{subject} on {}, so no `for_each` can keep the inline volume's tags", doubt.cause);
    Refusal::new(why, "add an `aws_ec2_tag` for each key by hand")
}

/// The block's own `tags`, unless they are written as `null`.
pub fn own_tags(device: Nested<'_>) -> Option<Expr<'_>> {
    device.content.value("tags").filter(|tags| !matches!(tags.node.kind, ExprKind::Null))
}

/// The `aws_ec2_tag` that looks after `device` already, if any.
pub fn existing_resource<'a>(
    context: &Context<'a>,
    instance: &'a Declaration<'a>,
    device: Nested<'a>,
) -> Option<&'a Declaration<'a>> {
    let devices = instance.nested("ebs_block_device");
    let names = |resource: &Declaration<'a>, device: &Nested<'a>| {
        let marker =
            device.dynamic.map(|dynamic| dynamic.for_each).or(device.content.value("device_name"));
        marker.is_some_and(|marker| extract::appears_in(marker, Item::from(resource.block).text()))
    };
    let referrers = ["resource_id", "for_each"]
        .into_iter()
        .flat_map(|path| context.referrers(instance, "aws_ec2_tag", path));
    let mut resources = referrers
        .filter(|it| it.target.is("aws_instance", "ebs_block_device"))
        .map(|it| it.instance.declaration);
    // One that names no device is taken to loop over all of them.
    resources.find(|resource| {
        names(resource, &device) || !devices.iter().any(|other| names(resource, other))
    })
}

/// Whether `expr` is only literals, whole variables and locals, in objects and `merge` calls.
fn cannot_fail(expr: &ast::Expr) -> bool {
    match &expr.kind {
        ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => true,
        ExprKind::Object(pairs) => {
            pairs.iter().all(|(key, value)| key.as_string().is_some() && cannot_fail(value))
        }
        ExprKind::Call(call) if call.name == "merge" && !call.expands_last => {
            call.arguments.iter().all(cannot_fail)
        }
        _ => expr.as_member_of("var").or(expr.as_member_of("local")).is_some(),
    }
}
