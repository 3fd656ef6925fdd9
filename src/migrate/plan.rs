//! The imports for what a JSON plan would create. These are exact, whatever the expressions.

use super::Migrator;
use super::import_id::{Attributes, ImportId, Parent, Text};
use super::steps::import_block;
use crate::kit::ResourceType;
use crate::outcome::{Action, Step};
use crate::terraform::state::{Error, State, Tracked, list, parse_json};
use crate::terraform::{Doubt, Scope};
use serde_json::Value as Json;
use std::collections::HashSet;

const HIDDEN: &str = "an ID that the plan marks as sensitive or unknown";

pub struct Plan {
    json: Json,
    prior: State,
}

impl Plan {
    pub fn parse(bytes: &[u8], tracked: &Tracked) -> Result<Self, Error> {
        let json = parse_json(bytes)?;
        if !json["planned_values"].is_object() && !json["resource_changes"].is_array() {
            return Err(Error::NotAPlan);
        }
        Ok(Self { prior: State::from_json(&json, tracked).unwrap_or_default(), json })
    }

    fn creations(&self) -> impl Iterator<Item = &Json> {
        list(&self.json["resource_changes"])
            .filter(|it| it["change"]["actions"] == serde_json::json!(["create"]))
    }
}

/// One resource that the plan creates.
struct Creation<'p> {
    change: &'p Json,
    has_own_region: bool,
    /// The type and ID of each parent that the plan creates too.
    new_parents: &'p HashSet<(&'p str, &'p str)>,
    prior: &'p State,
}

impl Migrator<'_> {
    pub fn imports_in<'a>(&self, plan: &Plan, root: &'a Scope<'a>) -> Vec<Step> {
        let blank = Step { is_root_certain: true, ..self.blank(root, Action::Import) };
        let type_of = |resource: &Json| self.type_named(resource["type"].as_str()?);
        let new_parents = plan.creations().filter_map(|it| {
            let of_type = type_of(it)?;
            Some((of_type.name, it["change"]["after"][of_type.named_by?].as_str()?))
        });
        let new_parents = &new_parents.collect();
        let regional = with_a_region(&plan.json["configuration"]["root_module"]);
        let import = |resource: &Json| {
            let creation = Creation {
                change: &resource["change"],
                has_own_region: regional.contains(&(&resource["type"], &resource["name"])),
                new_parents,
                prior: &plan.prior,
            };
            let id =
                ImportId::of(type_of(resource).filter(|it| !it.import_id.is_empty())?, &creation)?;
            let address = resource["address"].as_str()?.to_owned();
            Some(Step {
                block: id.code.map(|code| import_block(&address, &code)),
                missing: id.doubts.first().map(Doubt::advice),
                address,
                operand: id.text,
                ..blank.clone()
            })
        };
        plan.creations().filter_map(import).collect()
    }
}

impl Creation<'_> {
    /// The value at `path` in one part of the change, or the `true` that marks a block around it.
    fn at(&self, part: &str, path: &str) -> &Json {
        path.split('.').fold(&self.change[part], |outer, name| {
            match outer.get(0).unwrap_or(outer) {
                mark @ Json::Bool(_) => mark,
                block => &block[name],
            }
        })
    }
}

impl Attributes for Creation<'_> {
    fn text(&self, path: &str) -> Text {
        if path == "region" && !self.has_own_region {
            return None;
        }
        let is_hidden =
            ["after_sensitive", "after_unknown"].iter().any(|it| self.at(it, path) == true);
        match is_hidden {
            true => Some(Err(Doubt::new(HIDDEN))),
            false => self.at("after", path).as_str().map(|text| Ok(text.to_owned())),
        }
    }

    fn parent(&self, argument: &str, types: &[&ResourceType]) -> Option<Parent<'_>> {
        // An ID that is not known yet belongs to a parent that is about to be created.
        let id = self.at("after", argument).as_str()?;
        if types.iter().any(|it| self.new_parents.contains(&(it.name, id))) {
            return None;
        }
        let stored = self.prior.with_id(id);
        Some(Parent { id: self.text(argument)?, reference: None, stored })
    }
}

/// The type and name of each resource that sets `region`, in any module. A namesake that does not
/// gets a needless suffix, which names the region that it would be looked for in anyway.
fn with_a_region(module: &Json) -> HashSet<(&Json, &Json)> {
    let own = list(&module["resources"]).filter(|it| !it["expressions"]["region"].is_null());
    let calls = module["module_calls"].as_object().into_iter().flat_map(|calls| calls.values());
    own.map(|it| (&it["type"], &it["name"]))
        .chain(calls.flat_map(|call| with_a_region(&call["module"])))
        .collect()
}
