//! Judges a rewrite. Right and wrong rewrites go through the same code.

use std::collections::BTreeSet;

use super::{Action, Root, Tags};

#[derive(Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Fault {
    Destroyed(String),
    NotImported(String),
    Unsettled(String),
    TagLost { owner: String, key: String },
}

/// What the "before" code built, which a rewrite has to keep.
pub struct Baseline {
    pub tags: Tags,
    addresses: BTreeSet<String>,
}

impl Baseline {
    /// Take it after the first apply, before rival resources have overwritten each other's tags.
    pub fn of(root: &Root) -> Self {
        Self { tags: Tags::read(root.account), addresses: root.addresses_in_state() }
    }

    /// Applies the rewritten code. Only the resources in `second_apply` may need another apply.
    pub fn faults(&self, root: &Root, second_apply: &[&str]) -> BTreeSet<Fault> {
        let mut faults = BTreeSet::new();
        for (address, action) in root.apply().changes {
            match action {
                Action::Delete | Action::Replace => faults.insert(Fault::Destroyed(address)),
                Action::Create if self.should_import(&address) => {
                    faults.insert(Fault::NotImported(address))
                }
                _ => continue,
            };
        }
        if !second_apply.is_empty() {
            for (address, action) in root.apply().changes {
                if action != Action::Update || !second_apply.contains(&address.as_str()) {
                    faults.insert(Fault::Unsettled(address));
                }
            }
        }
        faults.extend(root.plan().changes.into_keys().map(Fault::Unsettled));
        let lost = self.tags.lost_in(&Tags::read(root.account));
        faults.extend(lost.into_iter().map(|(owner, key)| Fault::TagLost { owner, key }));
        faults
    }

    #[track_caller]
    pub fn assert_settles(&self, root: &Root, second_apply: &[&str]) {
        let faults = self.faults(root, second_apply);
        assert!(faults.is_empty(), "{faults:#?}");
    }

    fn should_import(&self, address: &str) -> bool {
        address.contains("aws_autoscaling_group_tag.") && !self.addresses.contains(address)
    }
}
