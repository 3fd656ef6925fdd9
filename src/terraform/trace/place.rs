//! Where an expression stands, with the collections that its iterators go through.

use crate::syntax::{Attribute, Expr};
use crate::terraform::{Declaration, Env, Instance, Nested, Repetition, Scope, Value};
use std::rc::Rc;

#[derive(Clone)]
pub(super) struct Place<'a> {
    pub env: Env<'a>,
    pub binder: Option<Rc<Binder<'a>>>,
}

/// One turn of a `for_each` or a `for`.
pub(super) struct Binder<'a> {
    pub names: Names<'a>,
    pub collection: Expr<'a>,
    pub key: Value<'a>,
    /// Where `collection` stands.
    pub outer: Place<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Names<'a> {
    /// `each`, or a dynamic block's iterator: an object with `key` and `value`.
    Pair(&'a str),
    Loop {
        key: Option<&'a str>,
        value: &'a str,
    },
}

impl<'a> Place<'a> {
    pub fn of(env: Env<'a>) -> Self {
        Self { env, binder: None }
    }

    pub fn top(scope: &'a Scope<'a>) -> Self {
        Self::of(scope.env())
    }

    pub fn of_instance(instance: &Instance<'a>) -> Self {
        let env = instance.env.clone();
        match (instance.declaration.repetition(), instance.key.clone()) {
            (Repetition::ForEach(collection), Some(key)) => {
                Self::top(env.scope).turn(env, Names::Pair("each"), collection, key)
            }
            _ => Self::of(env),
        }
    }

    /// The place inside a loop, where `env` has `names` bound to the entry with this key.
    pub fn turn(
        &self,
        env: Env<'a>,
        names: Names<'a>,
        collection: Expr<'a>,
        key: Value<'a>,
    ) -> Self {
        Self { env, binder: Some(Rc::new(Binder { names, collection, key, outer: self.clone() })) }
    }

    pub fn binder_of(&self, name: &str) -> Option<&Binder<'a>> {
        let mut binders =
            std::iter::successors(self.binder.as_deref(), |it| it.outer.binder.as_deref());
        binders.find(|binder| match binder.names {
            Names::Pair(pair) => pair == name,
            Names::Loop { key, value } => value == name || key == Some(name),
        })
    }
}

/// The arguments of one instance, or of one block that is nested in it.
#[derive(Clone)]
pub struct Body<'a> {
    declaration: &'a Declaration<'a>,
    /// `None` for the instance itself.
    pub nested: Option<Nested<'a>>,
    pub(super) place: Place<'a>,
}

impl<'a> Body<'a> {
    pub fn of(instance: &Instance<'a>) -> Self {
        Self {
            declaration: instance.declaration,
            nested: None,
            place: Place::of_instance(instance),
        }
    }

    /// The bodies that the innermost of these blocks stands for. The outermost comes first.
    pub fn within(
        instance: &Instance<'a>,
        nesting: impl IntoIterator<Item = Nested<'a>>,
    ) -> Vec<Self> {
        nesting.into_iter().fold(vec![Self::of(instance)], |outer, nested| {
            outer.iter().flat_map(|it| it.expand(nested)).collect()
        })
    }

    pub fn env(&self) -> &Env<'a> {
        &self.place.env
    }

    pub fn attribute(&self, name: &str) -> Option<Attribute<'a>> {
        match self.nested {
            Some(nested) => nested.content.attribute(name),
            None => self.declaration.attribute(name),
        }
    }

    fn written(&self, name: &str) -> Vec<Nested<'a>> {
        match self.nested {
            Some(nested) => Nested::all_in(nested.content, name),
            None => self.declaration.nested(name),
        }
    }

    /// The blocks of a type in their order, with one for each turn of a dynamic block.
    pub fn blocks(&self, name: &str) -> Vec<Self> {
        self.written(name).into_iter().flat_map(|nested| self.expand(nested)).collect()
    }

    /// Whether `blocks` gives exactly the blocks that Terraform makes.
    pub fn knows_blocks(&self, name: &str) -> bool {
        let mut dynamics = self.written(name).into_iter().filter_map(|it| it.dynamic);
        dynamics.all(|it| self.env().eval(it.for_each).key_doubt().is_none())
    }

    /// The blocks that `nested`, which is written in this body, stands for.
    pub fn expand(&self, nested: Nested<'a>) -> Vec<Self> {
        let body = |place| Self { declaration: self.declaration, nested: Some(nested), place };
        let Some(dynamic) = nested.dynamic else { return vec![body(self.place.clone())] };
        let entries = self.env().eval(dynamic.for_each).entries().into_iter();
        let turns = entries.map(|entry| {
            let env = self.env().bind_entry(dynamic.iterator, &entry);
            self.place.turn(env, Names::Pair(dynamic.iterator), dynamic.for_each, entry.key)
        });
        turns.map(body).collect()
    }
}
