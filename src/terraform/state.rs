//! The little that is taken from a state file: which instances exist, and a few of their IDs.

use crate::syntax::ast::{ExprKind, StepKind};
use crate::syntax::{File, quote};
use serde_json::Value as Json;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

/// Only these types' IDs are kept, so nothing else in a state can reach the output.
const TYPES_WITH_IDS: [&str; 2] = ["aws_autoscaling_group", "aws_instance"];

#[derive(Default)]
pub struct State {
    /// By full address. Empty where the ID is not kept.
    ids: HashMap<String, String>,
    /// The instance keys of each repeated resource and module call, by address without the key.
    keys: HashMap<String, BTreeSet<String>>,
}

impl State {
    /// Reads a state file, or the output of `terraform show -json`.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let json = parse_json(bytes)?;
        let mut state = Self::default();
        if let Some(resources) = json["resources"].as_array() {
            resources.iter().for_each(|resource| state.add_raw(resource));
        } else if json["format_version"].is_string() {
            let values = if json["prior_state"].is_object() {
                &json["prior_state"]["values"]
            } else {
                &json["values"]
            };
            state.add_shown(&values["root_module"]);
        } else if json["encrypted_data"].is_string() {
            return Err("this state is encrypted; pass the output of `tofu show -json`".to_owned());
        } else {
            return Err(
                "this is neither a version 4 state file nor the output of `terraform show -json`"
                    .to_owned(),
            );
        }
        Ok(state)
    }

    fn add_raw(&mut self, resource: &Json) {
        let text = |name: &str| resource[name].as_str().unwrap_or_default();
        let module =
            resource["module"].as_str().map(|module| format!("{module}.")).unwrap_or_default();
        let mode = if text("mode") == "data" { "data." } else { "" };
        for instance in
            list(&resource["instances"]).filter(|instance| instance["deposed"].is_null())
        {
            let key = match &instance["index_key"] {
                Json::Null => String::new(),
                Json::String(key) => format!("[{}]", quote(key)),
                index => format!("[{index}]"),
            };
            let address = format!("{module}{mode}{}.{}{key}", text("type"), text("name"));
            self.add(&address, text("type"), &instance["attributes"]);
        }
    }

    fn add_shown(&mut self, module: &Json) {
        for resource in
            list(&module["resources"]).filter(|resource| resource["deposed_key"].is_null())
        {
            let text = |name: &str| resource[name].as_str().unwrap_or_default();
            self.add(text("address"), text("type"), &resource["values"]);
        }
        list(&module["child_modules"]).for_each(|child| self.add_shown(child));
    }

    fn add(&mut self, address: &str, type_name: &str, attributes: &Json) {
        let id = attributes["id"].as_str().filter(|_| TYPES_WITH_IDS.contains(&type_name));
        let address = if address.contains('[') { self.add_keys(address) } else { None }
            .unwrap_or_else(|| address.to_owned());
        self.ids.insert(address, id.unwrap_or_default().to_owned());
    }

    /// Records each key in `address`, and returns the address as this crate spells it.
    fn add_keys(&mut self, address: &str) -> Option<String> {
        let file = File::new(Path::new("state"), format!("address = {address}\n"));
        let expr = file.items().ok()?.first()?.as_attribute()?.value();
        let (root, steps) = expr.node.as_reference()?;
        let mut spelled = root.to_owned();
        for step in steps {
            let (key, text) = match &step.kind {
                StepKind::Attribute(name) => (None, format!(".{name}")),
                StepKind::Index(index) => match &index.kind {
                    ExprKind::Number(index) => (Some(index.to_string()), format!("[{index}]")),
                    ExprKind::String(key) => (Some(key.to_string()), format!("[{}]", quote(key))),
                    _ => return None,
                },
                _ => return None,
            };
            if let Some(key) = key {
                self.keys.entry(spelled.clone()).or_default().insert(key);
            }
            spelled.push_str(&text);
        }
        Some(spelled)
    }

    pub fn contains(&self, address: &str) -> bool {
        self.ids.contains_key(address)
    }

    pub fn id(&self, address: &str) -> Option<&str> {
        self.ids.get(address).map(String::as_str).filter(|id| !id.is_empty())
    }

    pub fn keys(&self, address: &str) -> Vec<String> {
        self.keys.get(address).into_iter().flatten().cloned().collect()
    }
}

/// The message never quotes the input, which holds secrets.
pub fn parse_json(bytes: &[u8]) -> Result<Json, String> {
    if bytes.starts_with(b"PK") {
        return Err("this is a binary plan; pass the output of `terraform show -json`".to_owned());
    }
    if bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF") {
        return Err("this file is UTF-16; save it as UTF-8".to_owned());
    }
    serde_json::from_slice(bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes))
        .map_err(|error| format!("this is not valid JSON: {error}"))
}

pub fn list(json: &Json) -> impl Iterator<Item = &Json> {
    json.as_array().into_iter().flatten()
}
