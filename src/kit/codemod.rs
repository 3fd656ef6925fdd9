//! A codemod as a value, and the ones that a run knows.

use super::{Context, Finding, Fix, PlanRules, Refusal, ResourceType, review};
use crate::syntax::fields::nearest;
use crate::terraform::state::Tracked;
use std::ops::Deref;

type Check = dyn for<'a> Fn(&Context<'a>) -> Vec<Finding<'a>> + Send + Sync;

pub struct Codemod {
    pub name: String,
    /// What `explain` prints: a `# name` heading, a one-line summary, then the details.
    pub documentation: String,
    pub is_opt_in: bool,
    /// The codemod can only fire in a module where one file holds every word of one of these
    /// lists. Put the resource type first: the search is quickest if first words start alike.
    pub triggers: Vec<Vec<String>>,
    /// What the configuration file may turn on for it. Each is off by default.
    pub options: &'static [&'static str],
    /// The types in its state steps.
    pub types: &'static [&'static ResourceType],
    /// The rule file, if that is what the codemod is made from.
    pub rule_text: Option<String>,
    pub check: Box<Check>,
}

impl Codemod {
    pub fn new(
        name: &str,
        documentation: &str,
        check: impl for<'a> Fn(&Context<'a>) -> Vec<Finding<'a>> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.to_owned(),
            documentation: documentation.to_owned(),
            is_opt_in: false,
            triggers: Vec::new(),
            options: &[],
            types: &[],
            rule_text: None,
            check: Box::new(check),
        }
        .reviewed_by(review)
    }

    /// Makes every fix pass `review`, which may add caveats to it or refuse it.
    pub fn reviewed_by(
        self,
        review: for<'a> fn(&Context<'a>, &mut Fix<'a>) -> Result<(), Refusal>,
    ) -> Self {
        let check = self.check;
        let reviewed: Box<Check> = Box::new(move |context| {
            let pass = |mut fix| review(context, &mut fix).map(|()| fix);
            let findings = check(context).into_iter();
            findings.map(|finding| Finding { fix: finding.fix.and_then(pass), ..finding }).collect()
        });
        Self { check: reviewed, ..self }
    }

    pub fn with_triggers(self, triggers: &[&[&str]]) -> Self {
        let owned = |words: &&[&str]| words.iter().map(ToString::to_string).collect();
        Self { triggers: triggers.iter().map(owned).collect(), ..self }
    }

    pub fn with_options(self, options: &'static [&'static str]) -> Self {
        Self { options, ..self }
    }

    pub fn with_types(self, types: &'static [&'static ResourceType]) -> Self {
        Self { types, ..self }
    }

    pub fn opt_in(self) -> Self {
        Self { is_opt_in: true, ..self }
    }

    pub fn summary(&self) -> &str {
        self.documentation
            .lines()
            .find(|line| !line.is_empty() && !line.starts_with('#'))
            .unwrap_or_default()
    }
}

#[derive(Debug, thiserror::Error)]
pub enum UnknownCodemod {
    #[error("there is no codemod named `{name}`; did you mean `{near}`?")]
    Misspelt { name: String, near: String },
    #[error("there is no codemod named `{0}`; `tfsettle list` shows them")]
    Other(String),
}

/// Where two codemods change one resource, the earlier one goes first.
pub struct Catalogue(Vec<Codemod>, PlanRules);

impl Deref for Catalogue {
    type Target = [Codemod];

    fn deref(&self) -> &[Codemod] {
        &self.0
    }
}

impl Catalogue {
    pub fn new(codemods: Vec<Codemod>) -> Self {
        Self(codemods, PlanRules { rules: Vec::new(), diagnose: |_| Default::default() })
    }

    pub fn with_plan_rules(self, rules: PlanRules) -> Self {
        Self(self.0, rules)
    }

    pub fn plan_rules(&self) -> &PlanRules {
        &self.1
    }

    pub fn add(&mut self, codemod: Codemod) {
        self.0.push(codemod);
    }

    pub fn find(&self, name: &str) -> Result<&Codemod, UnknownCodemod> {
        let all = || self.iter().chain(&self.1.rules);
        all().find(|codemod| codemod.name == name).ok_or_else(|| {
            match nearest(name, all().map(|codemod| codemod.name.as_str())) {
                Some(near) => UnknownCodemod::Misspelt { name: name.into(), near: near.into() },
                None => UnknownCodemod::Other(name.into()),
            }
        })
    }

    /// Every type that a codemod declares, on or off, with the types of their parents.
    pub fn types(&self) -> Vec<&'static ResourceType> {
        let declared = self.iter().flat_map(|codemod| codemod.types.iter().copied());
        let mut types: Vec<_> =
            declared.flat_map(|it| it.parents().iter().copied().chain([it])).collect();
        // Of namesakes, the one that says most stays.
        types.sort_by_key(|it| (it.name, it.import_id.is_empty(), it.readable.is_empty()));
        types.dedup_by_key(|it| it.name);
        types
    }

    /// The types that exist before a rewrite, so that a state can tell their IDs and instances.
    pub fn tracked(&self) -> Tracked {
        let existing = self
            .types()
            .into_iter()
            .filter(|it| it.import_id.is_empty() || !it.readable.is_empty());
        existing.map(|it| (it.name, it.readable)).collect()
    }
}
