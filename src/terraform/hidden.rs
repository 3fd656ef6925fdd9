//! Sensitive and ephemeral values. They are unknown here, so that nothing can print them.

use super::{Doubt, Value};

impl Doubt {
    pub(super) fn sensitive(self) -> Self {
        Self { sensitive: true, ..self }
    }

    pub(super) fn ephemeral(self) -> Self {
        Self { ephemeral: true, ..self.sensitive() }
    }
}

impl<'a> Value<'a> {
    /// All that is kept is the type, and whether a plan can know the value.
    pub(super) fn hidden(&self, why: Doubt) -> Self {
        let apply_time = why.apply_time || self.key_doubt().is_some_and(|it| it.apply_time);
        let ephemeral = why.ephemeral || self.doubt().is_some_and(|it| it.ephemeral);
        Self::unknown(Doubt { apply_time, ephemeral, ..why }).retyped(self.type_of().settled())
    }

    /// Hides this result if any of `doubts`, those of its inputs, is about a hidden value.
    pub(super) fn hidden_by(self, doubts: impl IntoIterator<Item = Doubt>) -> Self {
        let Some(why) = Doubt::combine(doubts.into_iter().filter(|doubt| doubt.sensitive)) else {
            return self;
        };
        let is_as_hidden = |own: Doubt| own.sensitive && own.ephemeral >= why.ephemeral;
        if self.is_failed() || self.key_doubt().is_some_and(is_as_hidden) {
            return self;
        }
        Self::derived(&[self.hidden(why), self.clone()], String::new())
    }

    /// As `nonsensitive`, which leaves ephemeral values, and all inside a collection, as they are.
    pub(super) fn revealed(&self) -> Self {
        match self.key_doubt().filter(|doubt| doubt.sensitive && !doubt.ephemeral) {
            Some(doubt) => Self::unknown(Doubt { sensitive: false, ..doubt }),
            None => self.clone(),
        }
    }

    /// As `ephemeralasnull`. What was ephemeral may be sensitive too, so it stays hidden.
    pub(super) fn without_ephemeral(&self) -> Self {
        match (self.doubt().filter(|doubt| doubt.ephemeral), self.as_exact()) {
            (None, _) => self.clone(),
            (Some(_), Some(all)) => self
                .transformed(all.kind, |entry| entry.value.without_ephemeral())
                .with_element(all.element.clone()),
            (Some(doubt), None) => Self::unknown(Doubt { ephemeral: false, ..doubt }),
        }
    }
}
