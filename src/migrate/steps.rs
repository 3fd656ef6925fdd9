//! Spells a module's state steps out for each instance, under each root.

use super::Migrator;
use super::import_id::ImportId;
use crate::kit::{self, Context, ResourceType, StateStep};
use crate::outcome::{Action, Step};
use crate::terraform::{Address, Declaration, Doubt, Hint, Instance, Root, Scope};
use indexmap::IndexSet;
use std::collections::BTreeSet;

impl Migrator<'_> {
    /// `context` holds the module as it is after the fixes.
    pub fn steps<'a>(&self, context: &Context<'a>, declared: &BTreeSet<StateStep>) -> Vec<Step> {
        let with_step = |step: fn(Address) -> StateStep| {
            let names: BTreeSet<&str> =
                declared.iter().map(|it| &*it.address().type_name).collect();
            let types = self.types.iter().filter(|it| names.contains(it.name));
            let all = types.flat_map(|&it| {
                context.resources(it.name).into_iter().map(move |resource| (it, resource))
            });
            all.filter(|(_, resource)| declared.contains(&step(Address::of(resource))))
                .collect::<Vec<_>>()
        };
        let mut steps = self.imports(context, &with_step(StateStep::Import));
        for (of_type, resource) in with_step(StateStep::Reimport) {
            let instances = context.instances(resource).into_iter();
            let unharmed = instances.filter(|it| (of_type.may_reimport)(it));
            steps.extend(unharmed.filter_map(|it| self.reimport(&it)));
        }
        for &scope in context.scopes() {
            steps.extend(declared.iter().filter_map(|step| match step {
                StateStep::Forget(address) if context.is_removed(&address.to_string()) => None,
                StateStep::Forget(address) => self.forget(scope, address),
                StateStep::Move(from, to) => self.relocate(scope, from, to),
                StateStep::Import(_) | StateStep::Reimport(_) => None,
            }));
        }
        steps
    }

    /// The imports of these resources under every root, less those that a state shows to be needless.
    pub fn imports<'a>(
        &self,
        context: &Context<'a>,
        resources: &[(&ResourceType, &'a Declaration<'a>)],
    ) -> Vec<Step> {
        let parents: BTreeSet<&str> =
            resources.iter().flat_map(|(of_type, _)| of_type.parents()).map(|it| it.name).collect();
        let mut steps = Vec::new();
        for &scope in context.scopes().iter().filter(|_| !resources.is_empty()) {
            let blank = self.blank(scope, Action::Import);
            // The parents come first, as the state may tell their `count` for the children too.
            parents
                .iter()
                .flat_map(|it| context.resources(it))
                .for_each(|it| drop(scope.instances(it)));
            for (of_type, resource) in resources {
                let instances = scope.instances(resource);
                steps.extend(instances.all.iter().filter_map(|it| import(of_type, it, &blank)));
            }
        }
        steps
    }

    fn reimport(&self, instance: &Instance<'_>) -> Option<Step> {
        // A provider that cannot be read may have settings under which this does harm.
        let unit = instance.env.scope.root()?.unit;
        if unit.is_some_and(|unit| !unit.unread.is_empty()) {
            return None;
        }
        let id = ImportId::known(instance.in_state()?.id.as_ref()?).in_region_of(instance);
        Some(Step {
            address: instance.address().ok()?,
            operand: id.text,
            missing: id.doubts.first().map(Doubt::advice),
            ..self.blank(instance.env.scope, Action::Reimport)
        })
    }

    fn forget<'a>(&self, scope: &'a Scope<'a>, address: &Address) -> Option<Step> {
        let step = self.on_resource(scope, Action::Forget, address)?;
        // A `removed` block takes no instance keys, and covers every instance.
        let calls = scope.ancestry().filter_map(|it| it.call());
        let from = calls.fold(address.to_string(), |inner, call| {
            format!("{}.{inner}", call.declaration.address())
        });
        let block = kit::removed_body(&from);
        Some(Step { block: scope.root().filter(|it| !it.is_library()).map(|_| block), ..step })
    }

    fn relocate<'a>(&self, scope: &'a Scope<'a>, from: &Address, to: &Address) -> Option<Step> {
        let step = self.on_resource(scope, Action::Move, from)?;
        let operand = format!("{}{to}", scope.address().unwrap_or_else(|(partial, _)| partial));
        let block = format!("  from = {}\n  to   = {operand}", step.address);
        Some(Step { block: step.missing.is_none().then_some(block), operand, ..step })
    }

    /// A step on all instances of a resource. `None` if the state shows that it has none.
    fn on_resource<'a>(
        &self,
        scope: &'a Scope<'a>,
        action: Action,
        address: &Address,
    ) -> Option<Step> {
        let mut step = self.blank(scope, action);
        match scope.address() {
            Ok(prefix) => step.address = format!("{prefix}{address}"),
            Err((prefix, doubt)) => {
                step.missing.get_or_insert_with(|| doubt.advice());
                return Some(Step { address: format!("{prefix}{address}"), ..step });
            }
        }
        let state = scope.root().and_then(Root::state);
        state.is_none_or(|state| state.has_resource(&step.address)).then_some(step)
    }
}

/// `None` where the state shows that there is nothing to import.
fn import(of_type: &ResourceType, instance: &Instance<'_>, blank: &Step) -> Option<Step> {
    let (address, address_doubt) = match instance.address() {
        Ok(_) if instance.in_state().is_some() => return None,
        Ok(address) => (address, None),
        Err((address, doubt)) => (address, Some(doubt)),
    };
    let id = ImportId::of(of_type, instance)?;
    let is_placed = blank.missing.is_none() && address_doubt.is_none();
    // A state has the IDs of parents and the keys of their instances, but not which children are whose.
    let has_state = instance.env.scope.root().and_then(Root::state).is_some();
    let needs_plan = has_state || !id.needs_only_state;
    let advice = |doubt: Doubt| match doubt.hint {
        Some(Hint::State) if needs_plan => doubt.with_hint(Hint::Plan).advice(),
        _ => doubt.advice(),
    };
    let missing: IndexSet<String> =
        address_doubt.into_iter().chain(id.doubts).map(advice).collect();
    let missing = (!missing.is_empty()).then(|| Vec::from_iter(missing).join("; "));
    Some(Step {
        block: id.code.filter(|_| is_placed),
        address,
        operand: id.text,
        missing: blank.missing.clone().or(missing),
        ..blank.clone()
    })
}
