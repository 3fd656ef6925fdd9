//! Room for the parts of all that is open. Each list is moved out when it ends, so that it has no
//! unused room, and a thread's readers pass the stacks on, so that they need not grow again.

use super::Pair;
use crate::syntax::ast::{Expr, Item, Step};
use std::cell::Cell;

#[derive(Default)]
pub struct Stacks {
    pub items: Vec<Item>,
    pub pairs: Vec<Pair>,
    pub values: Vec<Expr>,
    pub steps: Vec<Step>,
}

thread_local! {
    static IDLE: Cell<Stacks> = Cell::default();
}

impl Stacks {
    pub fn take() -> Self {
        IDLE.take()
    }

    pub fn give_back(mut self) {
        self.items.clear();
        self.pairs.clear();
        self.values.clear();
        self.steps.clear();
        IDLE.set(self);
    }
}
