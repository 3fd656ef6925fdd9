//! inline-routes: a table with `route` blocks deletes every route that an `aws_route` adds.

use crate::kit::extract::{self, Child, Extraction, Form, extract};
use crate::kit::{Context, Finding, Fix, IdPart, Refusal, ResourceType, Site, readers};
use crate::terraform::{Declaration, Instance, Nested, Referrer};

const ROUTE: &str = "aws_route";
const LINK: &str = "route_table_id";
const INLINE_KEY: &[&str] = &["cidr_block", "ipv6_cidr_block", "destination_prefix_list_id"];
const KEY: &[&str] = &["destination_cidr_block", "destination_ipv6_cidr_block", INLINE_KEY[2]];
const TABLES: &[&ResourceType] = &[&table("aws_route_table"), &table("aws_default_route_table")];

pub const TRIGGERS: &[&[&str]] =
    &[&["\"aws_route_table\""], &["resource aws_route_table"], &["aws_default_route_table"]];
pub const TYPES: &[&ResourceType] = &[&ResourceType {
    import_id: &[
        IdPart::Parent(LINK, TABLES),
        IdPart::Text("_"),
        IdPart::Key { noun: "destination", arguments: KEY },
    ],
    ..ResourceType::new(ROUTE, "route")
}];

const INTO: Extraction<'_> = Extraction {
    type_name: ROUTE,
    nouns: ["table", "route"],
    key: INLINE_KEY,
    form: Form::Arguments {
        link: LINK,
        renamed: &[(INLINE_KEY[0], KEY[0]), (INLINE_KEY[1], KEY[1])],
    },
    unplannable: |doubt| {
        let why = format!("a route's destination depends on {}", doubt.cause);
        Refusal::new(why, "write an aws_route for each, under keys that a plan can know")
    },
};

const fn table(name: &'static str) -> ResourceType {
    let readable =
        &["route.cidr_block", "route.ipv6_cidr_block", "route.destination_prefix_list_id"];
    ResourceType { readable, ..ResourceType::new(name, "route table") }
}

pub fn check<'a>(context: &Context<'a>) -> Vec<Finding<'a>> {
    let tables = TABLES.iter().flat_map(|it| context.resources(it.name));
    tables.filter_map(|table| check_table(context, table)).collect()
}

fn check_table<'a>(context: &Context<'a>, table: &'a Declaration<'a>) -> Option<Finding<'a>> {
    let (blocks, list) = (table.nested("route"), table.attribute("route"));
    let site = list.map(Site::from).or(blocks.first().map(|it| it.outer.into()))?;
    if table.ignores("route") {
        return None;
    }
    // A dynamic block that yields nothing claims nothing, whereas an empty list claims it all.
    let claims = |it: &Instance<'a>| match list {
        Some(_) => !it.argument("route").is_null(),
        None => blocks.iter().any(|block| !it.env.expand(block).is_empty()),
    };
    let rivals = context.referrers_where(table, ROUTE, LINK, |it| claims(&it.target.instance));
    let twin = |rival: &Referrer<'a>| extract::twin_of(rival, &blocks, &INTO);
    let fighting: Vec<&Referrer<'a>> = rivals.iter().filter(|it| twin(it) != Some(true)).collect();
    let first = fighting.iter().find(|it| context.is_in_effect(it)).or(fighting.first())?;
    if blocks.iter().any(|it| context.is_suppressed("inline-routes", it.outer.into())) {
        return None;
    }
    let fix = match rivals.iter().find(|it| twin(it).is_some()) {
        Some(it) => {
            let why = format!("{} repeats an inline route", it.instance.declaration.address());
            Err(Refusal::new(why, "remove that `route` block, after you have chosen its target"))
        }
        None => split(context, table, &blocks),
    };
    let rival = first.instance.declaration;
    let cause = format!(
        "the table's own routes claim all of it, so every other apply undoes {}",
        rival.address()
    );
    Some(Finding {
        drifts: context.is_in_effect(first),
        related: vec![(rival.block.into(), "adds a route to the table".to_owned())],
        ..Finding::new(table, site, cause, fix)
    })
}

fn split<'a>(
    context: &Context<'a>,
    table: &'a Declaration<'a>,
    blocks: &[Nested<'a>],
) -> Result<Fix<'a>, Refusal> {
    let mut fix = Fix::new("move the inline routes to aws_route resources");
    fix.caveats.extend(readers::require_unread(context, table, "route")?);
    let gateways =
        context.instances(table).into_iter().flat_map(|it| it.arguments_at("route.gateway_id"));
    if gateways.flat_map(|it| it.alternatives()).any(|it| it.as_text().as_deref() == Some("local"))
    {
        return Err(Refusal::new(
            "a new aws_route cannot create a `local` route",
            "move the other routes into the table, as `route` blocks",
        ));
    }
    let child = |&block: &Nested<'a>| {
        let mut written =
            INLINE_KEY.iter().filter_map(|it| block.content.value(it)?.node.as_string());
        match written.find(|it| !it.is_empty()) {
            Some("0.0.0.0/0") => Child::new(block, "default"),
            Some("::/0") => Child::new(block, "default_ipv6"),
            _ => Child::new(block, extract::label(block, INLINE_KEY, "route")),
        }
    };
    let resources =
        extract(context, table, &blocks.iter().map(child).collect::<Vec<_>>(), &INTO, &mut fix)?;
    match table.attribute("route") {
        Some(list) if list.value().canonical() == "[ ]" => fix.edits.remove(list),
        Some(_) if blocks.is_empty() => {
            return Err(Refusal::new(
                "`route` is a computed list",
                "give an aws_route a `for_each` over it, and import each",
            ));
        }
        _ => {
            fix.edits.insert_paragraph_after(table.block, &resources);
            fix.caveats
                .push("without the imports, the apply fails because the routes exist".to_owned());
            fix.caveats.push("reverting this change after the apply deletes the routes; `terraform state rm` the new resources first".to_owned());
        }
    }
    fix.caveats.push(
        "Terraform no longer removes routes that are added to this table outside it".to_owned(),
    );
    Ok(fix)
}
