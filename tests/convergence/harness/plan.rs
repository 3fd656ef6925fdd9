//! Terraform's two JSON formats: the event stream of a run, and a saved plan.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Create,
    Update,
    Replace,
    Delete,
    Import,
    Read,
    Move,
    Remove,
    Noop,
}

/// What `plan -json`, or `apply -json`, set out to do and what went wrong.
#[derive(Debug, Default)]
pub struct Run {
    pub changes: BTreeMap<String, Action>,
    /// The resource's address, which may be empty, and the message.
    pub errors: Vec<(String, String)>,
}

impl Run {
    pub fn from_events(stream: &str) -> Self {
        let mut run = Self::default();
        for event in stream.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()) {
            let (change, diagnostic) = (&event["change"], &event["diagnostic"]);
            if event["type"] == "planned_change" {
                let action = Action::deserialize(&change["action"]).unwrap();
                run.changes.insert(text(&change["resource"]["addr"]), action);
            } else if diagnostic["severity"] == "error" {
                let message =
                    format!("{}: {}", text(&diagnostic["summary"]), text(&diagnostic["detail"]));
                run.errors.push((text(&diagnostic["address"]), message));
            }
        }
        run
    }

    pub fn addresses(&self, wanted: Action) -> Vec<&str> {
        let matching = self.changes.iter().filter(|(_, action)| **action == wanted);
        matching.map(|(address, _)| address.as_str()).collect()
    }
}

/// For each resource that a saved plan changes, the attributes that get a new value.
pub fn changed_attributes(plan: &Value) -> BTreeMap<String, BTreeSet<String>> {
    items(&plan["resource_changes"])
        .filter(|resource| resource["change"]["actions"][0] != "no-op")
        .map(|resource| {
            let change = &resource["change"];
            let attributes = change["after"]
                .as_object()
                .into_iter()
                .chain(change["before"].as_object())
                .flatten();
            let changed =
                attributes.filter(|(name, _)| change["before"][name] != change["after"][name]);
            (text(&resource["address"]), changed.map(|(name, _)| name.clone()).collect())
        })
        .collect()
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

pub fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
