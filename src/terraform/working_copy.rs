//! The module as a Terragrunt unit runs it: with the unit's own files and the generated ones.

use super::source::{self, Loaded, Source};
use super::terragrunt::Unit;
use super::{Declaration, Module};
use std::sync::Arc;

impl<'a> Module<'a> {
    /// This module is the one that `unit` runs, or the unit's own files.
    pub(super) fn as_run_by(&'a self, unit: &Unit) -> &'a Self {
        let (session, folder) = (self.session, unit.place.folder());
        let is_own = self.dir() == folder;
        let own = if is_own { self } else { session.module(&folder) };
        let main = unit.module.as_ref().filter(|_| is_own).map_or(self, |dir| session.module(dir));
        if !unit.generates_code() && (std::ptr::eq(main, own) || own.files().next().is_none()) {
            return main;
        }
        let copied = [main, own].into_iter().flat_map(|part| part.source().files.iter().cloned());
        let files: Vec<Arc<_>> =
            unit.working_files(copied, source::is_configuration).into_values().collect();
        let whole = session.unlisted_module(Loaded::new(Source::of_files(main.dir(), files)));
        whole.parts.get_or_init(|| [main, own]);
        whole
    }

    /// Whether `other` is this module, or a part of it.
    pub(super) fn consists_of(&self, other: &Self) -> bool {
        let parts = self.parts.get().into_iter().flatten().copied();
        parts.chain([self]).any(|it| std::ptr::eq(it, other))
    }

    /// Instances and references go by a declaration's identity, so a part's is used where it fits.
    pub(super) fn in_a_part(&self, made: &Declaration<'a>) -> Option<&'a Declaration<'a>> {
        let is_the_same = |it: &&Declaration<'a>| {
            std::ptr::eq(it.block.node, made.block.node)
                && it.overrides.len() == made.overrides.len()
        };
        self.parts.get()?.iter().filter_map(|part| part.namesake(made)).find(is_the_same)
    }

    /// What a declaration of one of its parts has become. `None` if its file is replaced.
    pub(super) fn version_of(&self, it: &'a Declaration<'a>) -> Option<&'a Declaration<'a>> {
        if self.parts.get().is_none() { Some(it) } else { self.namesake(it) }
    }

    fn namesake(&self, other: &Declaration<'a>) -> Option<&'a Declaration<'a>> {
        let has_type = other.block.node.labels.len() > 1;
        self.declaration(other.kind(), if has_type { other.type_name() } else { "" }, other.name())
    }
}
