//! Keeps the tags of inline `ebs_block_device` volumes right.
//!
//! The provider sets a block's `tags` only at launch, so live volumes get `aws_ec2_tag` resources.
//! The block and the resource read one definition of the tags.

use crate::edit::code::{self, Code, Renames};
use crate::kit::Refusal;
use crate::kit::loops::{self, InstanceLoop};
use crate::kit::slug;
use crate::kit::{Context, Fix};
use crate::syntax::ast::{self, ExprKind};
use crate::syntax::{Expr, Item};
use crate::terraform::{Declaration, Env, Nested, Value};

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
    instances: Option<InstanceLoop>,
    locals: Vec<String>,
    resources: Vec<String>,
}

impl<'c, 'a> InlineVolumes<'c, 'a> {
    pub fn new(context: &'c Context<'a>, instance: &'a Declaration<'a>) -> Result<Self, Refusal> {
        let instances = InstanceLoop::over(instance, "instance")?;
        Ok(Self { context, instance, instances, locals: Vec::new(), resources: Vec::new() })
    }

    fn renames(&self) -> Renames {
        InstanceLoop::renames(self.instances.as_ref())
    }

    /// `expr` for use in several places. Unless it is a plain reference, it moves to a local, and
    /// `comments` wraps that definition.
    pub fn share(
        &mut self,
        expr: Expr<'a>,
        suffix: &str,
        comments: impl FnOnce(&str) -> String,
    ) -> Tags {
        let in_loop = plan_safe(expr, &self.renames());
        if is_plain(expr) {
            return Tags { in_block: Code::of(expr), in_loop };
        }
        self.define(suffix, in_loop, cannot_fail(expr.node), comments)
    }

    fn define(
        &mut self,
        suffix: &str,
        value: Code,
        cannot_fail: bool,
        comments: impl FnOnce(&str) -> String,
    ) -> Tags {
        let name = self.context.new_name("local", &format!("{}_{suffix}", self.instance.name()));
        let varying = self.instances.as_ref().filter(|each| each.is_read_by(&value));
        let definition = match (varying, &self.instances) {
            (Some(each), _) if each.is_count => {
                format!("[\n{} : {}\n]", each.header, value.value())
            }
            (Some(each), _) => {
                format!("{{\n{} : {} => {}\n}}", each.header, each.key, value.value())
            }
            // Unlike an argument, a local is evaluated even when there is no instance.
            (None, Some(each)) if !cannot_fail => {
                format!("{} ? {} : null", each.has_any, value.operand())
            }
            (None, _) => value.value(),
        };
        self.locals.push(comments(&format!("{name} = {definition}")));
        let read = |key: Option<&str>| {
            Code::term(format!(
                "local.{name}{}",
                key.map(|key| format!("[{key}]")).unwrap_or_default()
            ))
        };
        Tags {
            in_block: read(varying.map(InstanceLoop::own_key)),
            in_loop: read(varying.map(|each| each.key.as_str())),
        }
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
        let own = own_tags(device);
        let has_null_values =
            self.check_for_each(device, device_name, [shared.map(|(expr, _)| expr), own])?;
        let (device_loop, renames) = self.device_loop(device)?;
        let name_in_loop = plan_safe(device_name, &renames);
        let label = device_name
            .node
            .as_string()
            .map(|name| slug(name.trim_start_matches("/dev/")))
            .filter(|label| !label.is_empty());
        let label = label.unwrap_or_else(|| "ebs".to_owned());

        let shared = shared.map(|(_, tags)| tags);
        let tags = match (own, shared) {
            (None, None) => return Ok(()),
            (None, Some(shared)) => shared.clone(),
            (Some(own), None) if is_plain(own) => {
                Tags { in_block: Code::of(own), in_loop: renames.apply(own) }
            }
            (Some(own), _) => {
                let cannot_fail = cannot_fail(own.node);
                let own = plan_safe(own, &renames);
                let merged = shared
                    .map_or(own.clone(), |shared| code::call("merge", &[&shared.in_loop, &own]));
                let suffix = format!("{label}_tags");
                match &device_loop {
                    None => self.define(&suffix, merged, cannot_fail, str::to_owned),
                    Some(header) => {
                        let by_name = format!(
                            "{{\n{header} : {} => {}\n}}",
                            name_in_loop.operand(),
                            merged.value()
                        );
                        let all = self.define(&suffix, Code::term(by_name), false, str::to_owned);
                        let pick = |all: &Code, name: &Code| {
                            Code::term(format!("{}[{}]", all.operand(), name.argument()))
                        };
                        Tags {
                            in_block: pick(&all.in_block, &Code::of(device_name)),
                            in_loop: pick(&all.in_loop, &name_in_loop),
                        }
                    }
                }
            }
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

        let is_merged = own.is_some() && shared.is_some();
        let source = own.or(self.instance.value("volume_tags"));
        let may_be_null =
            !is_merged && self.detached_values(device, source).iter().any(Value::may_be_null);
        let map = if may_be_null {
            code::call("merge", &[&Code::term("{}"), &tags.in_loop])
        } else {
            tags.in_loop
        };
        let resource = self.tag_resource(&label, device_loop, &name_in_loop, &map, has_null_values);
        self.resources.push(resource);
        Ok(())
    }

    /// The loop over a dynamic block's devices, and the renames into it.
    fn device_loop(&self, device: Nested<'a>) -> Result<(Option<String>, Renames), Refusal> {
        let Some(dynamic) = device.dynamic else {
            return Ok((None, self.renames()));
        };
        let used: Vec<Expr<'a>> =
            ["device_name", "tags"].iter().filter_map(|name| device.content.value(name)).collect();
        if code::uses_whole(&used, dynamic.iterator) {
            return Err(Refusal::new(
                format!("`{0}` is used as a whole object", dynamic.iterator),
                format!("write `{0}.key` or `{0}.value`", dynamic.iterator),
            ));
        }
        let expressions = self.instance.block.expressions();
        let [key, value] =
            ["device_key", "device"].map(|name| code::fresh_variable(name, &expressions));
        let variables = if code::reads(&used, dynamic.iterator, "key") {
            format!("{key}, {value}")
        } else {
            value.clone()
        };
        let header =
            format!("for {variables} in {}", self.renames().apply(dynamic.for_each).operand());
        Ok((
            Some(header),
            self.renames().with(dynamic.iterator, "key", key).with(
                dynamic.iterator,
                "value",
                value,
            ),
        ))
    }

    fn detached_values(&self, device: Nested<'a>, expr: Option<Expr<'a>>) -> Vec<Value<'a>> {
        let instances = self.context.detached_instances(self.instance);
        instances
            .iter()
            .flat_map(|instance| instance.env.expand(&device))
            .map(|env| env.eval_or_null(expr))
            .collect()
    }

    /// Fails if the plan could not tell the keys of the `for_each`. Says whether a tag may be null.
    fn check_for_each(
        &self,
        device: Nested<'a>,
        device_name: Expr<'a>,
        maps: [Option<Expr<'a>>; 2],
    ) -> Result<bool, Refusal> {
        let (mut key_doubts, mut values) = (Vec::new(), Vec::new());
        for instance in self
            .context
            .instances(self.instance)
            .into_iter()
            .chain(self.context.detached_instances(self.instance))
        {
            key_doubts.extend(
                device.dynamic.and_then(|dynamic| instance.env.eval(dynamic.for_each).key_doubt()),
            );
            for env in instance.env.expand(&device) {
                key_doubts.extend(eval_plan_safe(&env, device_name).doubt());
                for map in maps.into_iter().flatten().map(|map| eval_plan_safe(&env, map)) {
                    key_doubts.extend(map.key_doubt());
                    values.extend(map.entries().into_iter().map(|entry| entry.value));
                }
            }
        }
        let value_doubts: Vec<_> = values.iter().filter_map(Value::doubt).collect();
        let has_null = values.iter().flat_map(Value::alternatives).any(|value| value.is_null());
        let advice = "so no `for_each` can keep the inline volume's tags; add an `aws_ec2_tag` for each key by hand";
        if let Some(doubt) = key_doubts.iter().chain(&value_doubts).find(|doubt| doubt.sensitive) {
            return Err(Refusal::because(format!("the tags depend on {}, {advice}", doubt.cause)));
        }
        // Leaving out null values would be a filter on the others too.
        match key_doubts
            .iter()
            .chain(value_doubts.iter().filter(|_| has_null))
            .find(|doubt| doubt.apply_time)
        {
            Some(doubt) => Err(Refusal::because(format!(
                "which tags there are depends on {}, {advice}",
                doubt.cause
            ))),
            None => Ok(has_null),
        }
    }

    fn tag_resource(
        &self,
        label: &str,
        device_loop: Option<String>,
        device_name: &Code,
        map: &Code,
        skips_null: bool,
    ) -> String {
        let filter = if skips_null { " if value != null" } else { "" };
        let mut key_parts = Vec::new();
        let mut fields = Vec::new();
        let mut target = self.instance.address();
        let mut wanted_name = device_name.operand();
        let mut renames = Renames::default();
        if let Some(each) = &self.instances {
            key_parts.push(format!("${{{}}}", each.key));
            fields.push(format!("instance = {}", each.key));
            target.push_str("[each.value.instance]");
        }
        let is_fixed_name = wanted_name.starts_with('"') && !wanted_name.contains('{');
        if device_loop.is_some() || (self.instances.is_some() && !is_fixed_name) {
            key_parts.extend(device_loop.as_ref().map(|_| device_name.interpolated()));
            fields.push(format!("device_name = {}", device_name.value()));
            wanted_name = "each.value.device_name".to_owned();
        }
        if let Some(each) =
            self.instances.as_ref().filter(|_| self.instance.value("region").is_some())
        {
            let key = if each.is_count { ("count", "index") } else { ("each", "key") };
            renames = renames.with(key.0, key.1, "each.value.instance").with(
                "each",
                "value",
                "each.value.settings",
            );
            if !each.is_count
                && code::reads(self.instance.value("region").as_slice(), "each", "value")
            {
                fields.push(format!("settings = {}", each.value));
            }
        }
        let headers: Vec<String> =
            self.instances.iter().map(|each| each.header.clone()).chain(device_loop).collect();
        let (for_each, key, value) = if headers.is_empty() {
            let filtered =
                format!("{{ for key, value in {} : key => value{filter} }}", map.operand());
            (if skips_null { filtered } else { map.value() }, "each.key", "each.value")
        } else {
            let (prefix, fields) = (key_parts.join("/"), fields.join(", "));
            let entry = format!(
                "\"{prefix}/${{key}}\" => {{ {fields}, key = key, value = value }}{filter}"
            );
            let inner = format!("{{\nfor key, value in {} :\n{entry}\n}}", map.operand());
            (loops::merged_over(&headers, &inner), "each.value.key", "each.value.value")
        };
        let volume_ids = format!(
            "[\nfor volume in {target}.ebs_block_device :\nvolume.volume_id if volume.device_name == {wanted_name}\n]"
        );
        let has_one = self.context.terraform_held_below([0, 15, 0]).is_none();
        let volume_id =
            if has_one { format!("one({volume_ids})") } else { format!("{volume_ids}[0]") };
        let name =
            self.context.new_name("aws_ec2_tag", &format!("{}_{label}", self.instance.name()));
        let [provider, region] = loops::placement(self.instance, &renames)
            .map(|line| line.map(|line| line + "\n").unwrap_or_default());
        format!(
            "resource \"aws_ec2_tag\" \"{name}\" {{\n{provider}for_each = {for_each}\n\n{region}resource_id = {volume_id}\nkey = {key}\nvalue = {value}\n}}"
        )
    }

    pub fn finish(self, fix: &mut Fix<'a>) {
        let mut paragraphs = Vec::new();
        if !self.locals.is_empty() {
            paragraphs.push(format!("locals {{\n{}\n}}", self.locals.join("\n\n")));
        }
        if !self.resources.is_empty() {
            let why = "# ebs_block_device.tags apply only at launch. This keeps the tags of live volumes right.";
            paragraphs.push(format!("{why}\n{}", self.resources.join("\n\n")));
        }
        if !paragraphs.is_empty() {
            fix.edits.insert_paragraph_after(self.instance.block, &paragraphs.join("\n\n"));
        }
    }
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
        marker.is_some_and(|marker| loops::appears_in(marker, Item::from(resource.block).text()))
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

pub fn is_plain(expr: Expr<'_>) -> bool {
    expr.node.as_reference().is_some() && !expr.text().contains(['\n', '#', '/'])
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

/// The parts of `lookup(object, "name", default)`.
fn as_lookup(expr: Expr<'_>) -> Option<(Expr<'_>, &str, Option<Expr<'_>>)> {
    let ExprKind::Call(call) = &expr.node.unwrapped().kind else { return None };
    let [object, name, default @ ..] = call.arguments.as_slice() else { return None };
    let name = name.as_string().filter(|name| matches!(*name, "tags" | "device_name"))?;
    let is_bare = !expr.text().contains(['\n', '#']) && !expr.text().contains("/*");
    (call.name == "lookup" && is_plain(expr.child(object)) && is_bare)
        .then(|| (expr.child(object), name, default.first().map(|it| expr.child(it))))
}

/// `lookup` is unknown in a plan while any part of its object is, such as a new KMS key. `try` is not.
fn plan_safe(expr: Expr<'_>, renames: &Renames) -> Code {
    let Some((object, name, default)) = as_lookup(expr) else {
        return renames.apply(expr);
    };
    let member = Code::term(format!("{}.{name}", renames.apply(object).operand()));
    default.map_or(member.clone(), |default| code::call("try", &[&member, &renames.apply(default)]))
}

fn eval_plan_safe<'a>(env: &Env<'a>, expr: Expr<'a>) -> Value<'a> {
    match as_lookup(expr) {
        Some((object, name, default)) => {
            Value::first_that_works(&[env.eval(object).attribute(name), env.eval_or_null(default)])
        }
        None => env.eval(expr),
    }
}
