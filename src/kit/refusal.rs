//! Why a finding has no rewrite.

use crate::edit::NotAList;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Refusal {
    pub why: String,
    /// What to do instead, unless `why` makes that clear.
    pub by_hand: Option<String>,
}

impl Refusal {
    pub fn new(why: impl Into<String>, by_hand: impl Into<String>) -> Self {
        Self { why: why.into(), by_hand: Some(by_hand.into()) }
    }

    pub fn because(why: impl Into<String>) -> Self {
        Self { why: why.into(), by_hand: None }
    }

    /// Adds advice to a refusal that has none.
    pub fn or_advise(self, by_hand: impl Into<String>) -> Self {
        Self { by_hand: self.by_hand.or_else(|| Some(by_hand.into())), ..self }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.why)?;
        self.by_hand.iter().try_for_each(|by_hand| write!(formatter, "; {by_hand}"))
    }
}

impl From<NotAList> for Refusal {
    fn from(error: NotAList) -> Self {
        Self::because(error.to_string())
    }
}
