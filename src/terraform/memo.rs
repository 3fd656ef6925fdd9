//! Values that are evaluated once, and may turn out to refer to themselves.

use super::{Doubt, Value};
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use std::borrow::Borrow;
use std::cell::RefCell;
use std::hash::Hash;

/// A value is `None` while it is being evaluated.
pub struct Memo<'a, Key>(RefCell<IndexMap<Key, Option<Value<'a>>, RandomState>>);

impl<Key> Default for Memo<'_, Key> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<'a, Key: Hash + Eq> Memo<'a, Key> {
    /// `spelling` is how a message about a cycle names the value.
    pub fn get<Borrowed: Hash + Eq + ToOwned<Owned = Key> + ?Sized>(
        &self,
        key: &Borrowed,
        spelling: impl FnOnce() -> String,
        evaluate: impl FnOnce() -> Value<'a>,
    ) -> Value<'a>
    where
        Key: Borrow<Borrowed>,
    {
        if let Some(known) = self.0.borrow().get(key) {
            let cycle = || Doubt::at_apply(format!("{}, which refers to itself", spelling()));
            return known.clone().unwrap_or_else(|| Value::unknown(cycle()));
        }
        let (index, _) = self.0.borrow_mut().insert_full(key.to_owned(), None);
        let value = evaluate();
        self.0.borrow_mut()[index] = Some(value.clone());
        value
    }
}
