//! Finds or adds what gives the ARN of a key that a string names.

use super::arn::{Arn, Spelling, gives_id};
use super::keys::{self, ALIAS, KEY};
use super::route::Route;
use crate::codemods::aws::provider::AWS;
use crate::edit::code::{Code, Renames};
use crate::kit::{Context, Fix, Refusal, dependencies, extract};
use crate::syntax::Expr;
use crate::terraform::{Declaration, Module, Repetition, providers};

/// These can make an alias that the code does not show.
const MAKERS: [&str; 7] = [
    "aws_cloudcontrolapi_resource",
    "aws_cloudformation_stack",
    "aws_cloudformation_stack_set",
    "aws_cloudformation_stack_set_instance",
    "aws_lambda_invocation",
    "aws_servicecatalog_provisioned_product",
    "awscc_kms_alias",
];

/// A new `aws_kms_key` data source.
pub struct Lookup<'a> {
    module: &'a Module<'a>,
    /// It is named after this resource or call, and follows it.
    beside: &'a Declaration<'a>,
    pub body: String,
}

impl<'a> Lookup<'a> {
    /// Returns the reference to the ARN.
    pub fn add_to(&self, context: &Context<'a>, fix: &mut Fix<'a>) -> String {
        let names =
            std::iter::repeat_with(|| context.new_name("data.aws_kms_key", self.beside.name()));
        let name = { names }
            .find(|it| self.module.declaration("data", KEY, it).is_none())
            .unwrap_or_default();
        let block = format!("data \"{KEY}\" \"{name}\" {{\n{}\n}}", self.body);
        fix.edits.insert_paragraph_after(self.beside.block, &block);
        fix.caveats.push("every plan now looks the key up, which needs kms:DescribeKey".to_owned());
        format!("data.{KEY}.{name}.arn")
    }
}

/// `routes` all have the same string as their source.
pub fn of<'a>(resource: &'a Declaration<'a>, routes: &[&Route<'a>]) -> Result<Arn<'a>, Refusal> {
    let (expr, module) = (routes[0].source().expr, routes[0].source().scope().module);
    let refuse = |why: &str| Refusal::because(format!("{}, and {why}", gives_id(expr)));
    let mut placements = routes.iter().map(|route| placement(resource, route));
    let placement =
        placements.next().flatten().filter(|first| placements.all(|it| it.as_ref() == Some(first)));
    let placement = placement.filter(|_| stands_alone(expr));
    let placement = placement.ok_or_else(|| refuse("no one lookup would serve every instance"))?;

    let names_it = |other: &&Declaration<'a>, argument: &str| {
        matches!(other.repetition(), Repetition::Single)
            && extract::placement(other, &Renames::default()) == placement
            && other.value(argument).is_some_and(|it| it.canonical() == expr.canonical())
    };
    let alias = module.resources(ALIAS).into_iter().find(|it| names_it(it, "name"));
    let mut lookups = module.declarations("data", KEY).into_iter();
    let lookup = lookups.find(|it| names_it(it, "key_id") && it.value("depends_on").is_none());
    let spelling = match (alias, lookup) {
        (Some(alias), _) => Spelling::Text(format!("{}.target_key_arn", alias.address())),
        (None, Some(lookup)) => Spelling::Text(format!("{}.arn", lookup.address())),
        (None, None) => {
            if let Some(why) = routes.iter().find_map(|route| risk(resource, route)) {
                return Err(refuse(why));
            }
            let key_id = format!("key_id = {}", Code::of(expr).value());
            let body =
                placement.into_iter().flatten().chain([key_id]).collect::<Vec<_>>().join("\n");
            let beside = routes[0].calls().pop().unwrap_or(resource);
            Spelling::Lookup(Lookup { module, beside, body })
        }
    };
    let is_by_alias = expr.text().contains("alias/") && !expr.text().contains("alias/aws/");
    Ok(Arn { span: expr.span, spelling, is_by_alias, is_known_later: alias.is_some() })
}

/// The lines that put a lookup at the source in the resource's account and Region.
fn placement<'a>(resource: &Declaration<'a>, route: &Route<'a>) -> Option<[Option<String>; 2]> {
    let [provider, region] = extract::placement(resource, &Renames::default());
    let is_keyed = provider.as_ref().is_some_and(|line| line.contains('['));
    if resource.value("providers").is_some() {
        return None;
    }
    if route.calls().is_empty() {
        return (!is_keyed && resource.value("region").is_none_or(stands_alone))
            .then_some([provider, region]);
    }
    let name = providers::name_in(route.source().scope(), route.scope(), resource)?;
    let is_constant = resource.value("region").is_none_or(|it| it.node.references().is_empty());
    is_constant.then(|| [(name != AWS).then(|| format!("provider = {name}")), region])
}

/// Whether `expr` means the same anywhere in its module, and waits for no resource itself.
fn stands_alone(expr: Expr<'_>) -> bool {
    let mut roots = expr.node.references().into_iter().filter_map(|it| it.as_reference());
    roots.all(|(root, _)| matches!(root, "var" | "local" | "data" | "terraform"))
}

/// A data source is read while planning, and fails the plan if the key is not there by then. One
/// that waits for the apply leaves the key unknown, which plans a replacement.
fn risk<'a>(resource: &'a Declaration<'a>, route: &Route<'a>) -> Option<&'static str> {
    let source = route.source();
    let module = source.scope().module;
    let scopes = module.session.scopes(module);
    let mut calls =
        scopes.iter().flat_map(|scope| scope.ancestry()).filter_map(|scope| scope.call());
    if resource.type_name() == "aws_cloudtrail" {
        Some("a trail's key is in the Region of its bucket, where a lookup may not be")
    } else if calls.any(|call| call.declaration.value("depends_on").is_some())
        || source.value().doubt().is_some_and(|it| it.apply_time)
    {
        Some("a lookup would be put off until the apply, which plans a replacement")
    } else if source.expr.text().starts_with("\"alias/aws/")
        || keys::ends_at_default_key(&route.trail)
    {
        None
    } else if !is_always_used(resource, route) {
        Some("a lookup would also run where the key is not used, and may not exist")
    } else {
        may_be_made_here(resource, route).then_some("a lookup could run before its key exists")
    }
}

fn is_always_used<'a>(resource: &'a Declaration<'a>, route: &Route<'a>) -> bool {
    let is_single = |it: &Declaration<'a>| matches!(it.repetition(), Repetition::Single);
    route.trail.is_certain
        && route.argument.block.is_none_or(|block| block.dynamic.is_none())
        && route.calls().into_iter().chain([resource]).all(is_single)
}

fn may_be_made_here<'a>(resource: &'a Declaration<'a>, route: &Route<'a>) -> bool {
    let wanted = route.source().value();
    // No apply can give a new key an ID that is written down.
    if wanted.as_text().is_some_and(|text| keys::is_key_id(&text)) {
        return false;
    }
    let is_arn = wanted.prefix().starts_with("arn:");
    let is_declared = route.scope().tree().iter().any(|scope| {
        let mut aliases = scope
            .module
            .resources(ALIAS)
            .into_iter()
            .flat_map(|it| scope.instances(it).all.clone());
        let mut sources =
            scope.module.declarations("module", "").into_iter().filter_map(|it| it.value("source"));
        aliases.any(|alias| is_arn || alias.argument("name").may_equal(&wanted))
            || sources.any(|source| source.text().contains("kms"))
    });
    let is_maker = |it: &Declaration<'a>| {
        it.kind() == "resource" && MAKERS.contains(&it.type_name())
            || !std::ptr::eq(it, resource) && it.block.block("provisioner").is_some()
    };
    is_declared
        || route.calls().into_iter().chain([resource]).any(|it| it.value("depends_on").is_some())
        || dependencies::of(route.scope(), resource).any(is_maker)
}
