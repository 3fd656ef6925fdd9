//! `tfsettle imports`: the imports for tag resources that are in the code already.

use super::{ImportStyle, blank, blocks, of_group_tags, plan};
use crate::codemods::Context;
use crate::codemods::groups::GROUP_TAG;
use crate::discover::{self, Prefilter};
use crate::engine;
use crate::report::{Import, Location, Message, Report};
use crate::settings::{RootFile, Settings};
use crate::terraform::{Arenas, Scope, Session, Workspace};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub fn run(settings: &Settings, plans: &[RootFile]) -> Result<Report, String> {
    engine::in_pool(|| {
        let (mut scan, graph) =
            discover::scan(settings, &Prefilter::new(vec![settings.codemod("asg-tags")?]))?;
        let planned =
            engine::assign_to_roots(plans, "--plan", settings, &scan, &graph, plan::parse)?;
        let workspace = engine::workspace(settings, &scan, graph)?;
        let mut report = Report {
            is_written: settings.writes,
            warnings: std::mem::take(&mut scan.warnings),
            ..Report::default()
        };
        for (root, tags) in &planned {
            let arenas = Arenas::default();
            let blank = blank(root_scope(Session::new(&workspace, &arenas), root), settings)
                .unwrap_or_else(|| Import::without_root(settings, root));
            report.imports.extend(tags.iter().map(|tag| tag.complete(&blank)));
        }
        if planned.is_empty() {
            // A root's imports include those of the modules that it calls, wherever they are.
            let mut dirs: BTreeSet<&PathBuf> = scan.modules.keys().collect();
            dirs.extend(
                workspace
                    .graph
                    .units
                    .iter()
                    .filter(|(_, units)| units.iter().any(|unit| scan.covers(unit)))
                    .map(|(dir, _)| dir),
            );
            while let callees @ [_, ..] = called_from(&workspace, &dirs).as_slice() {
                dirs.extend(callees);
            }
            let results: Vec<_> =
                dirs.par_iter().map(|dir| (*dir, of_module(&workspace, dir, settings))).collect();
            for (dir, (imports, errors)) in results {
                let is_wanted = |import: &Import| {
                    (scan.covers(dir) || scan.covers(&import.root_dir))
                        && !discover::is_excluded(settings, &import.root_dir)
                };
                report.imports.extend(imports.into_iter().filter(is_wanted));
                report.errors.extend(errors);
            }
        }
        report.put_in_order();
        if settings.import_style == ImportStyle::Blocks {
            blocks::add(&mut report, settings, &scan);
        }
        Ok(report)
    })
}

fn called_from<'w>(workspace: &'w Workspace, dirs: &BTreeSet<&PathBuf>) -> Vec<&'w PathBuf> {
    let new = workspace.graph.callers.iter().filter(|(callee, callers)| {
        !dirs.contains(callee) && callers.iter().any(|caller| dirs.contains(caller))
    });
    new.map(|(callee, _)| callee).collect()
}

fn root_scope<'a>(session: &'a Session<'a>, root: &Path) -> &'a Scope<'a> {
    let unit_module = session
        .workspace
        .graph
        .units
        .iter()
        .find(|(_, units)| units.contains(root))
        .map(|(dir, _)| dir.as_path());
    Scope::of_folder(session.module(unit_module.unwrap_or(root)), unit_module.map(|_| root))
}

fn of_module(
    workspace: &Workspace,
    dir: &Path,
    settings: &Settings,
) -> (Vec<Import>, Vec<Message>) {
    let arenas = Arenas::default();
    let session = Session::for_imports(workspace, &arenas);
    let context = Context::new(session.module(dir), settings.options);
    let imports = if context.resources(GROUP_TAG).is_empty() {
        Vec::new()
    } else {
        of_group_tags(&context, settings, |_| true)
    };
    let problems = session.take_problems().into_iter();
    (
        imports,
        problems
            .map(|it| Message::at(Location::new(settings, it.file, it.span), it.message))
            .collect(),
    )
}
