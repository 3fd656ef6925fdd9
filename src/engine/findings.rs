//! Follows each finding across the passes, and decides whether its fix may be applied.

use super::Request;
use super::passes::Constraints;
use crate::kit;
use crate::kit::{Codemod, Context, Fix, Site};
use crate::outcome::{Finding, LineRange, Location, Related, Remedy, Root, Status};
use crate::syntax::{File, Item, Span, trivia};
use crate::terraform::Declaration;
use crate::terraform::source::Source;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

/// An override of one of these changes what any rewrite of the resource has to look like.
const META_ARGUMENTS: [&str; 6] =
    ["count", "for_each", "provider", "region", "lifecycle", "policy_type"];

/// The codemod, the resource's address, and the finding's detail.
pub type Identity = (String, String, String);

pub struct Ledger<'l> {
    request: Request<'l>,
    original: &'l Source,
    constraints: &'l Constraints,
    is_editable: &'l dyn Fn(&Path) -> bool,
    pass: usize,
    /// The last pass in which each codemod ran.
    last_runs: BTreeMap<String, usize>,
    /// Each finding, with the last pass that saw it.
    entries: BTreeMap<Identity, (Finding, usize)>,
    suggestions: Vec<Finding>,
    roots: Option<Arc<[Root]>>,
}

impl<'l> Ledger<'l> {
    pub fn new(
        request: Request<'l>,
        original: &'l Source,
        constraints: &'l Constraints,
        is_editable: &'l dyn Fn(&Path) -> bool,
    ) -> Self {
        Self {
            request,
            original,
            constraints,
            is_editable,
            pass: 0,
            last_runs: BTreeMap::new(),
            entries: BTreeMap::new(),
            suggestions: Vec::new(),
            roots: None,
        }
    }

    pub fn start_run(&mut self, codemod: &Codemod, pass: usize) {
        self.last_runs.insert(codemod.name.clone(), pass);
        self.pass = pass;
    }

    /// Notes a finding, and hands back its fix if that is to be applied.
    pub fn record<'a>(
        &mut self,
        context: &Context<'a>,
        codemod: &Codemod,
        is_on: bool,
        found: kit::Finding<'a>,
    ) -> Option<(Identity, Fix<'a>)> {
        let is_covered = [found.site.file, found.resource.block.file]
            .iter()
            .any(|file| (self.is_editable)(&file.path));
        if !is_covered || context.is_suppressed(&codemod.name, found.site) {
            return None;
        }
        let identity = (codemod.name.clone(), found.resource.address(), found.detail.clone());
        let is_wanted =
            found.drifts || context.options.all || self.constraints.forced.contains(&identity);
        let obstacle = found.fix.as_ref().map_or_else(
            |reason| Some(reason.to_string()),
            |fix| self.obstacle(context, &found, fix),
        );
        let status = match (found.drifts, &obstacle) {
            (_, Some(_)) if is_wanted => Status::Manual,
            (true, _) => Status::Drift,
            (false, _) => Status::Latent,
        };
        let remedy = match (&obstacle, &found.fix) {
            (None, Ok(fix)) => Remedy::Available { summary: fix.summary.clone() },
            _ => Remedy::Blocked { reason: obstacle.clone().unwrap_or_default() },
        };
        if !is_on {
            let suggestion = self.describe(context, codemod, &found, status, remedy);
            self.suggestions.push(suggestion);
            return None;
        }
        match self.entries.get_mut(&identity) {
            Some((finding, _)) if finding.is_rewritten() => {}
            Some((finding, seen)) => {
                (finding.status, finding.remedy, *seen) = (status, remedy, self.pass)
            }
            None => {
                let finding = self.describe(context, codemod, &found, status, remedy);
                self.entries.insert(identity.clone(), (finding, self.pass));
            }
        }
        found.fix.ok().filter(|_| is_wanted && obstacle.is_none()).map(|fix| (identity, fix))
    }

    pub fn mark_rewritten(&mut self, identity: &Identity, fix: &Fix<'_>) {
        let Some((finding, _)) = self.entries.get_mut(identity) else { return };
        finding.remedy =
            Remedy::Rewritten { summary: fix.summary.clone(), caveats: fix.caveats.clone() };
        // Offsets of later passes are not those of the original, and the resource's range stands in.
        for (file, splice) in fix.edits.splices().iter().filter(|_| self.pass == 0) {
            let range = LineRange::new(self.request.paths, file, splice.span);
            if !finding.edited.iter().any(|known| known.touches(&range)) {
                finding.edited.push(range);
            }
        }
    }

    /// The findings and the suggestions. A finding that another fix has made moot is dropped.
    pub fn close(self) -> (Vec<Finding>, Vec<Finding>) {
        let current = self.entries.into_values().filter(|(finding, seen)| {
            finding.is_rewritten() || self.last_runs.get(&finding.codemod) == Some(seen)
        });
        (current.map(|(finding, _)| finding).collect(), self.suggestions)
    }

    /// Why a fix that is right in itself cannot be applied here.
    fn obstacle<'a>(
        &self,
        context: &Context<'a>,
        found: &kit::Finding<'a>,
        fix: &Fix<'a>,
    ) -> Option<String> {
        let shown = |file: &File| self.request.paths.shown(&file.path);
        let edited = || fix.edits.splices().iter().map(|(file, _)| *file);
        let mut involved = edited()
            .chain([found.site.file])
            .chain(found.related.iter().map(|(site, _)| site.file));
        let overriding = found
            .resource
            .overrides
            .iter()
            .find(|block| block.items().any(|item| is_affected_by(item, fix)));
        if let Some(file) = involved
            .find(|file| file.is_json() || file.is_override())
            .or(overriding.map(|block| block.file))
        {
            let kind = if file.is_json() { "JSON" } else { "an override file" };
            return Some(format!(
                "{} has a part in this, and is {kind}, which is never rewritten; by hand, {}",
                shown(file),
                fix.summary
            ));
        }
        if let Some(file) = edited().find(|file| file.path.parent() != Some(context.module.dir())) {
            return Some(format!(
                "the fix has to change {} too, in another module; by hand, {}",
                shown(file),
                fix.summary
            ));
        }
        if let Some(file) = edited().find(|file| !(self.is_editable)(&file.path)) {
            return Some(format!(
                "the fix has to change {} too; run tfsettle on that file as well",
                shown(file)
            ));
        }
        if let Some(file) = edited().find(|file| self.constraints.frozen.contains(&file.path)) {
            return Some(format!(
                "other modules share {} through a link, and no one edit is right for all of them",
                shown(file)
            ));
        }
        let held = context.terraform_held_below([0, 12, 0])?;
        Some(format!(
            "Terraform is held at \"{held}\", and the rewrite needs 0.12; run `terraform 0.12upgrade` first"
        ))
    }

    fn describe<'a>(
        &mut self,
        context: &Context<'a>,
        codemod: &Codemod,
        found: &kit::Finding<'a>,
        status: Status,
        remedy: Remedy,
    ) -> Finding {
        let Request { paths, targets, .. } = self.request;
        let roots = self.roots.get_or_insert_with(|| {
            let roots = context
                .scopes()
                .iter()
                .filter_map(|scope| scope.root())
                .filter(|root| !targets.is_excluded(&root.dir));
            let roots = roots.map(|root| Root {
                dir: paths.shown(&root.dir),
                is_own: root.dir == context.module.dir(),
                is_library: root.is_library(),
            });
            roots.collect::<BTreeSet<Root>>().into_iter().collect()
        });
        let roots = roots.clone();
        let locate = |site: Site<'a>| {
            let (file, span) = self.in_original(site);
            Location::new(paths, file, span)
        };
        let related = found
            .related
            .iter()
            .map(|(site, label)| Related { location: locate(*site), label: label.clone() });
        Finding {
            codemod: codemod.name.clone(),
            status,
            address: found.resource.address(),
            detail: found.detail.clone(),
            location: locate(found.site),
            related: related.collect(),
            cause: found.cause.clone(),
            remedy,
            edited: vec![self.lines_of(found.resource)],
            roots,
        }
    }

    fn lines_of(&self, resource: &Declaration<'_>) -> LineRange {
        let (file, header) = self.in_original(resource.block.into());
        let span = file.items_around(header).first().map_or(header, |item| item.extent());
        LineRange::new(self.request.paths, file, span)
    }

    /// The same item in the file as it was read, or the nearest one around it that was there.
    fn in_original<'s>(&'s self, site: Site<'s>) -> (&'s File, Span) {
        let original = self.original.files.iter().find(|file| file.path == site.file.path);
        let Some(original) = original.filter(|file| !std::ptr::eq(&***file, site.file)) else {
            return (site.file, site.span);
        };
        let path = site.file.items_around(site.span);
        let labels = |item: &Item<'s>| item.as_block().map(|block| &block.node.labels);
        let mut found: Option<Item<'s>> = None;
        for wanted in path {
            let candidates: Vec<Item<'s>> = match found {
                None => original.select(|kind, _| kind == wanted.name()).unwrap_or_default(),
                Some(outer) => {
                    outer.as_block().into_iter().flat_map(|block| block.items()).collect()
                }
            };
            match candidates
                .into_iter()
                .find(|item| item.name() == wanted.name() && labels(item) == labels(&wanted))
            {
                Some(item) => found = Some(item),
                None => break,
            }
        }
        (original, found.map_or(Span::default(), |item| Site::from(item).span))
    }
}

/// Whether an overriding `item` sets something that the fix reads or writes.
fn is_affected_by(item: Item<'_>, fix: &Fix<'_>) -> bool {
    let mentions = |code: &str| trivia::significant(code).any(|token| token == item.name());
    META_ARGUMENTS.contains(&item.name())
        || fix
            .edits
            .splices()
            .iter()
            .any(|(file, splice)| mentions(&splice.text) || mentions(splice.span.of(&file.text)))
}
