//! The tags that moto holds, under names that are the same in every account.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::account::{Account, HOME_REGION};
use super::plan::{items, text};

const REGIONS: [&str; 2] = [HOME_REGION, "us-west-2"];

/// The owners are `volume INSTANCE_NAME DEVICE`, `group NAME` and `member of GROUP_NAME`.
#[derive(Debug, Default)]
pub struct Tags(BTreeMap<String, BTreeMap<String, Tag>>);

#[derive(Debug, PartialEq)]
struct Tag {
    value: String,
    propagates: bool,
}

impl Tags {
    pub(super) fn read(account: &Account) -> Self {
        let calls = REGIONS.map(|region| {
            [
                json!([region, "ec2", "describe_instances", {}]),
                json!([region, "ec2", "describe_volumes", {}]),
                json!([region, "autoscaling", "describe_auto_scaling_groups", {}]),
            ]
        });
        let mut tags = Self::default();
        for answers in account.calls(calls.as_flattened()).chunks(3) {
            let instances: BTreeMap<_, _> = items(&answers[0]["Reservations"])
                .flat_map(|reservation| items(&reservation["Instances"]))
                .map(|instance| (text(&instance["InstanceId"]), instance))
                .collect();
            tags.add_volumes(&answers[1]["Volumes"], &instances);
            tags.add_groups(&answers[2]["AutoScalingGroups"], &instances);
        }
        tags
    }

    fn add_volumes(&mut self, volumes: &Value, instances: &BTreeMap<String, &Value>) {
        for volume in items(volumes) {
            for attachment in items(&volume["Attachments"]) {
                let host = tags_of(instances[&text(&attachment["InstanceId"])]);
                if host.contains_key("aws:autoscaling:groupName") {
                    continue;
                }
                let name = &host.get("Name").expect("every instance needs a Name tag").value;
                self.add(format!("volume {name} {}", text(&attachment["Device"])), volume);
            }
        }
    }

    fn add_groups(&mut self, groups: &Value, instances: &BTreeMap<String, &Value>) {
        for group in items(groups) {
            let name = text(&group["AutoScalingGroupName"]);
            self.add(format!("group {name}"), group);
            if let Some(member) = items(&group["Instances"]).next() {
                self.add(format!("member of {name}"), instances[&text(&member["InstanceId"])]);
            }
        }
    }

    fn add(&mut self, owner: String, resource: &Value) {
        assert!(!self.0.contains_key(&owner), "two resources go by \"{owner}\"");
        let mut tags = tags_of(resource);
        // AWS's own tags hold IDs, which differ from one account to the next.
        tags.retain(|key, _| !key.starts_with("aws:"));
        self.0.insert(owner, tags);
    }

    #[track_caller]
    pub fn get(&self, owner: &str, key: &str) -> Option<&str> {
        let tags = self.0.get(owner).unwrap_or_else(|| panic!("no {owner} in {self:#?}"));
        tags.get(key).map(|tag| tag.value.as_str())
    }

    /// The owner and key of each tag that `later` lacks or has changed.
    pub fn lost_in(&self, later: &Self) -> Vec<(String, String)> {
        let mut lost = Vec::new();
        for (owner, tags) in &self.0 {
            for (key, tag) in tags {
                if later.0.get(owner).and_then(|tags| tags.get(key)) != Some(tag) {
                    lost.push((owner.clone(), key.clone()));
                }
            }
        }
        lost
    }

    #[track_caller]
    pub fn assert_kept_in(&self, later: &Self) {
        assert!(!self.0.is_empty(), "there were no volumes or groups to compare");
        let lost = self.lost_in(later);
        assert!(lost.is_empty(), "tags were lost: {lost:#?}");
    }
}

fn tags_of(resource: &Value) -> BTreeMap<String, Tag> {
    items(&resource["Tags"])
        .map(|tag| {
            let (value, propagates) = (text(&tag["Value"]), tag["PropagateAtLaunch"] == true);
            (text(&tag["Key"]), Tag { value, propagates })
        })
        .collect()
}
