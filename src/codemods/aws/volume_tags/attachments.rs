//! The volumes that `aws_volume_attachment` puts on an instance, wherever they are declared.

use crate::kit::{Context, Site};
use crate::syntax::Expr;
use crate::syntax::ast::ExprKind;
use crate::terraform::{Declaration, Instance, Module, Referrer, Value};
use indexmap::IndexMap;
use std::collections::BTreeSet;

pub struct Attachment<'a> {
    pub declaration: &'a Declaration<'a>,
    /// The `aws_ebs_volume` resources that it may attach.
    pub volumes: Vec<&'a Declaration<'a>>,
    /// Whether it may attach a volume that is none of those.
    pub has_unseen_volume: bool,
    pub has_same_tags: bool,
}

impl<'a> Attachment<'a> {
    pub fn label(&self) -> (Site<'a>, String) {
        let site = self
            .declaration
            .attribute("instance_id")
            .map_or(self.declaration.block.into(), Site::from);
        (site, format!("{} attaches a volume here", self.declaration.address()))
    }
}

/// The attachments of `owner`, an instance or a remote module, which gives volumes `claimed_tags`.
pub fn of<'a>(
    context: &Context<'a>,
    owner: &'a Declaration<'a>,
    claimed_tags: impl Fn(&Instance<'a>) -> Value<'a>,
) -> Vec<Attachment<'a>> {
    let mut attachments: IndexMap<*const Declaration<'a>, Attachment<'a>> = IndexMap::new();
    let counts = |it: &Referrer<'a>| {
        let is_id = it.target.attribute.as_deref().is_none_or(|name| name == "id");
        (is_id || owner.kind() == "module") && !claimed_tags(&it.target.instance).is_null()
    };
    for referrer in context.referrers_where(owner, "aws_volume_attachment", "instance_id", counts) {
        let declaration = referrer.instance.declaration;
        let attachment = attachments.entry(declaration).or_insert(Attachment {
            declaration,
            volumes: Vec::new(),
            has_unseen_volume: false,
            has_same_tags: true,
        });
        for volume_id in
            referrer.instance.argument("volume_id").alternatives().iter().filter(|id| !id.is_null())
        {
            let origins = volume_id.origins();
            let is_managed = |it: &Instance<'a>| {
                it.declaration.kind() == "resource"
                    && it.declaration.type_name() == "aws_ebs_volume"
            };
            let volumes: Vec<_> =
                origins.iter().map(|origin| &origin.instance).filter(|it| is_managed(it)).collect();
            attachment.has_unseen_volume |= volumes.is_empty();
            attachment.has_same_tags &= !volumes.is_empty();
            for volume in volumes {
                attachment.has_same_tags &= has_same_tags(
                    &referrer.target.instance,
                    &claimed_tags(&referrer.target.instance),
                    volume,
                );
                if !attachment.volumes.iter().any(|seen| std::ptr::eq(*seen, volume.declaration)) {
                    attachment.volumes.push(volume.declaration);
                }
            }
        }
    }
    attachments.into_values().collect()
}

fn has_same_tags<'a>(owner: &Instance<'a>, claimed: &Value<'a>, volume: &Instance<'a>) -> bool {
    let when_on = |tags: &Value<'a>| {
        tags.alternatives().into_iter().filter(|map| !map.is_empty()).collect::<Vec<_>>()
    };
    let (ours, theirs) = (when_on(claimed), when_on(&volume.argument("tags")));
    if ours.len() == theirs.len() && ours.iter().zip(&theirs).all(|(a, b)| a.same_as(b)) {
        return true;
    }
    let surely_differ =
        !ours.is_empty() && !theirs.is_empty() && ours.iter().chain(&theirs).all(Value::is_known);
    let module = owner.env.scope.module;
    let text = |it: &Instance<'a>, name: &str| {
        it.declaration.value(name).map(|tags| without_off_branch(module, tags).canonical())
    };
    let shares_scope =
        std::ptr::eq(owner.env.scope, volume.env.scope) && owner.declaration.kind() == "resource";
    !surely_differ && shares_scope && text(owner, "volume_tags") == text(volume, "tags")
}

/// `tags`, for `on ? tags : null` and `on ? tags : {}`. Plain locals are looked through.
pub fn without_off_branch<'a>(module: &Module<'a>, expr: Expr<'a>) -> Expr<'a> {
    let expr = module.through_locals(expr);
    let ExprKind::Conditional(parts) = &expr.node.kind else { return expr };
    let is_off = |index: usize| {
        matches!(expr.child(&parts[index]).canonical().as_str(), "null" | "{ }" | "tomap ( { } )")
    };
    match (is_off(1), is_off(2)) {
        (false, true) => module.through_locals(expr.child(&parts[1])),
        (true, false) => module.through_locals(expr.child(&parts[2])),
        _ => expr,
    }
}

pub fn volume_names<'v, 'a: 'v>(
    attachments: impl Iterator<Item = &'v Attachment<'a>>,
) -> Vec<String> {
    let mut names = BTreeSet::new();
    for attachment in attachments {
        names.extend(attachment.volumes.iter().map(|volume| volume.address()));
        if attachment.has_unseen_volume || attachment.volumes.is_empty() {
            names.insert(format!("the volume of {}", attachment.declaration.address()));
        }
    }
    names.into_iter().collect()
}
