//! Reads the tag resources that a JSON plan would create. These are exact, whatever the expressions.

use crate::codemods::groups::{GROUP, GROUP_TAG};
use crate::report::Import;
use crate::terraform::state::{list, parse_json};
use serde_json::Value as Json;
use std::collections::HashSet;

pub struct PlannedTag {
    address: String,
    group: String,
    /// `None` if it is sensitive or not yet known.
    key: Option<String>,
    /// `@REGION`, if the resource has a region of its own.
    suffix: String,
}

pub fn parse(bytes: &[u8]) -> Result<Vec<PlannedTag>, String> {
    let plan = parse_json(bytes)?;
    if !plan["planned_values"].is_object() && !plan["resource_changes"].is_array() {
        return Err(
            "this is not a plan; pass the output of `terraform show -json PLANFILE`".to_owned()
        );
    }
    let creations = |type_name: &'static str| {
        list(&plan["resource_changes"]).filter(move |it| {
            it["type"] == type_name && it["change"]["actions"] == serde_json::json!(["create"])
        })
    };
    let new_groups: HashSet<&str> =
        creations(GROUP).filter_map(|it| it["change"]["after"]["name"].as_str()).collect();
    let regional = names_with_a_region(&plan["configuration"]["root_module"]);
    let tag = |resource: &Json| {
        let (after, sensitive) =
            (&resource["change"]["after"], &resource["change"]["after_sensitive"]);
        // A group whose name is not known yet is about to be created, so it has no tags to import.
        let group =
            after["autoscaling_group_name"].as_str().filter(|group| !new_groups.contains(group))?;
        let is_sensitive =
            [&sensitive["autoscaling_group_name"], &sensitive["tag"], &sensitive["tag"][0]["key"]]
                .contains(&&Json::Bool(true));
        Some(PlannedTag {
            suffix: after["region"]
                .as_str()
                .filter(|_| regional.contains(&&resource["name"]))
                .map(|region| format!("@{region}"))
                .unwrap_or_default(),
            address: resource["address"].as_str()?.to_owned(),
            group: if is_sensitive { "<GROUP>" } else { group }.to_owned(),
            key: after["tag"][0]["key"].as_str().filter(|_| !is_sensitive).map(str::to_owned),
        })
    };
    Ok(creations(GROUP_TAG).filter_map(tag).collect())
}

/// The tag resources that set `region`, in any module. A namesake that does not gets a needless
/// suffix, which names the region that it would be looked for in anyway.
fn names_with_a_region(module: &Json) -> Vec<&Json> {
    let own = list(&module["resources"])
        .filter(|it| it["type"] == GROUP_TAG && !it["expressions"]["region"].is_null());
    let calls = module["module_calls"].as_object().into_iter().flat_map(|calls| calls.values());
    own.map(|it| &it["name"])
        .chain(calls.flat_map(|call| names_with_a_region(&call["module"])))
        .collect()
}

impl PlannedTag {
    pub fn complete(&self, blank: &Import) -> Import {
        Import {
            address: self.address.clone(),
            id: format!("{},{}{}", self.group, self.key.as_deref().unwrap_or("<KEY>"), self.suffix),
            missing: self
                .key
                .is_none()
                .then(|| "an ID that the plan marks as sensitive or unknown".to_owned()),
            is_root_certain: true,
            ..blank.clone()
        }
    }
}
