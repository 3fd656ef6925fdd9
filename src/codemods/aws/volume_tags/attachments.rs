//! The volumes that `aws_volume_attachment` puts on an instance, wherever they are declared.

use crate::codemods::aws::provider;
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
    /// Whether some caller attaches it with tags other than those that the instance claims.
    pub conflicts: bool,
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
            conflicts: false,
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
            let is_in_effect = context.is_in_effect(&referrer);
            attachment.conflicts |= is_in_effect && volumes.is_empty();
            for volume in volumes {
                attachment.conflicts |= is_in_effect
                    && !has_same_tags(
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
    // Both owners put the provider's default tags under their own.
    let defaults = provider::default_tags(volume);
    let in_full =
        |tags: &Value<'a>| Value::merged(&[&defaults[..], std::slice::from_ref(tags)].concat());
    let are_same = |(a, b): (&Value<'a>, &Value<'a>)| {
        a.same_as(b) || (!defaults.is_empty() && in_full(a).same_as(&in_full(b)))
    };
    if ours.len() == theirs.len() && ours.iter().zip(&theirs).all(are_same) {
        return true;
    }
    let surely_differ =
        !ours.is_empty() && !theirs.is_empty() && ours.iter().chain(&theirs).all(Value::is_known);
    let module = owner.env.scope.module;
    let text = |it: &Instance<'a>, name: &str| {
        it.declaration.value(name).map(|tags| own_parts(module, without_off_branch(module, tags)))
    };
    let shares_scope =
        std::ptr::eq(owner.env.scope, volume.env.scope) && owner.declaration.kind() == "resource";
    !surely_differ && shares_scope && text(owner, "volume_tags") == text(volume, "tags")
}

/// The text of each map that `tags` merges, but for a leading copy of the provider's default tags.
fn own_parts<'a>(module: &Module<'a>, tags: Expr<'a>) -> Vec<String> {
    let parts: Vec<Expr<'a>> = match &tags.node.kind {
        ExprKind::Call(call) if call.name == "merge" && !call.expands_last => {
            call.arguments.iter().map(|it| module.through_locals(tags.child(it))).collect()
        }
        _ => vec![tags],
    };
    let is_default = |it: &Expr<'a>| {
        it.text().starts_with("data.aws_default_tags.") && it.text().ends_with(".tags")
    };
    parts.into_iter().skip_while(is_default).map(Expr::canonical).collect()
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
