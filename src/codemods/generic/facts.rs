//! The little that is known of particular types. The rules work without it.

pub struct Facts {
    pub shared: &'static [Shared],
    pub exclusive: &'static [Exclusive],
    pub notes: &'static [Note],
    /// Data sources whose result no resource can change.
    pub offline: &'static [&'static str],
}

/// An argument whose items can be resources of their own as well.
pub struct Shared {
    pub parent: &'static str,
    pub argument: &'static str,
    pub child: &'static str,
    /// The child's argument that names the parent.
    pub link: &'static str,
    /// An argument of the child, and the value with which it belongs to `argument`.
    pub when: Option<(&'static str, &'static str)>,
    /// The parent removes the children even if it does not set `argument`.
    pub is_even_unset: bool,
}

/// A type that takes over all that is attached to its `key`.
pub struct Exclusive {
    pub type_name: &'static str,
    pub key: &'static str,
    pub instead: &'static str,
}

/// A type (or none, for all of the provider's), an argument, and why its stored value differs.
pub struct Note(pub &'static str, pub &'static str, pub &'static str);

pub const fn shared(
    parent: &'static str,
    argument: &'static str,
    child: &'static str,
    link: &'static str,
) -> Shared {
    Shared { parent, argument, child, link, when: None, is_even_unset: false }
}

impl Shared {
    pub const fn when(self, argument: &'static str, value: &'static str) -> Self {
        Self { when: Some((argument, value)), ..self }
    }

    pub const fn even_unset(self) -> Self {
        Self { is_even_unset: true, ..self }
    }
}

const NONE: Facts = Facts { shared: &[], exclusive: &[], notes: &[], offline: &[] };

#[rustfmt::skip]
const GOOGLE: Facts = Facts {
    shared: &[
        shared("google_compute_instance", "attached_disk", "google_compute_attached_disk", "instance").even_unset(),
        shared("google_compute_instance_group", "instances", "google_compute_instance_group_membership", "instance_group"),
        shared("google_compute_security_policy", "rule", "google_compute_security_policy_rule", "security_policy"),
        shared("google_bigquery_dataset", "access", "google_bigquery_dataset_access", "dataset_id"),
    ],
    notes: &[Note("google_container_node_pool", "node_count", "an autoscaler usually owns this value")],
    offline: &["google_client_config", "google_iam_policy"],
    ..NONE
};

#[rustfmt::skip]
const AZURE: Facts = Facts {
    shared: &[
        shared("azurerm_network_security_group", "security_rule", "azurerm_network_security_rule", "network_security_group_name"),
        shared("azurerm_key_vault", "access_policy", "azurerm_key_vault_access_policy", "key_vault_id"),
        shared("azurerm_route_table", "route", "azurerm_route", "route_table_name"),
        shared("azurerm_virtual_network", "subnet", "azurerm_subnet", "virtual_network_name"),
    ],
    offline: &["azurerm_client_config", "azurerm_subscription"],
    ..NONE
};

/// Of the provider that a type belongs to.
pub fn about(type_name: &str) -> &'static Facts {
    match type_name.split('_').next() {
        Some("aws") => &crate::codemods::aws::FACTS,
        Some("google") => &GOOGLE,
        Some("azurerm") => &AZURE,
        Some("cloudinit") => &Facts { offline: &["cloudinit_config"], ..NONE },
        Some("template") => {
            &Facts { offline: &["template_file", "template_cloudinit_config"], ..NONE }
        }
        _ => &NONE,
    }
}

pub fn note(type_name: &str, argument: &str) -> Option<&'static str> {
    let applies = |note: &&Note| (note.0.is_empty() || note.0 == type_name) && note.1 == argument;
    about(type_name).notes.iter().find(applies).map(|note| note.2)
}

pub fn sharing(parent: &str, argument: &str) -> Option<&'static Shared> {
    about(parent).shared.iter().find(|it| it.parent == parent && it.argument == argument)
}
