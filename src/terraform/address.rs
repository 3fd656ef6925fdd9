//! The name of a resource within its module.

use super::Declaration;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Address {
    #[serde(rename = "type")]
    pub type_name: String,
    pub name: String,
}

impl Address {
    pub fn new(type_name: &str, name: &str) -> Self {
        Self { type_name: type_name.to_owned(), name: name.to_owned() }
    }

    pub fn of(resource: &Declaration<'_>) -> Self {
        Self::new(resource.type_name(), resource.name())
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.type_name, self.name)
    }
}
