//! How the flags and the configuration file become `Settings`. Flags win.

use super::args::{ConfigArgs, ImportsArgs, RunArgs, ValueArgs};
use crate::changed::Changed;
use crate::config::{self, globs};
use crate::rules;
use crate::settings::{Selection, Settings};
use crate::terraform::VariableFlag;
use clap::ArgMatches;
use globset::Glob;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub fn run(arguments: &RunArgs, matches: &ArgMatches) -> Result<Settings, String> {
    let mut settings = configured(&arguments.config, &arguments.paths, &arguments.exclude)?;
    add_values(&mut settings, &arguments.values, matches)?;
    settings.selection = Selection {
        only: arguments.only.clone(),
        skip: arguments.skip.clone(),
        enable: arguments.enable.clone(),
    };
    settings.check_names()?;
    settings.options.all = arguments.all;
    if let Some(keeps) = arguments.keep_inline_tags {
        settings.options.keep_inline_tags = keeps;
        settings.path_rules.iter_mut().for_each(|rule| rule.keep_inline_tags = None);
    }
    settings.writes = arguments.write;
    settings.uses_prefilter = !arguments.no_prefilter;
    if let Some(reference) = &arguments.changed_since {
        let changed = Changed::since(reference, &settings.paths);
        settings.changed = Some(changed.map_err(|error| format!("--changed-since: {error}"))?);
    }
    Ok(settings)
}

pub fn imports(arguments: &ImportsArgs, matches: &ArgMatches) -> Result<Settings, String> {
    let mut settings = configured(&arguments.config, &arguments.paths, &arguments.exclude)?;
    add_values(&mut settings, &arguments.values, matches)?;
    settings.writes = arguments.write;
    Ok(settings)
}

pub fn configured(
    arguments: &ConfigArgs,
    paths: &[PathBuf],
    patterns: &[String],
) -> Result<Settings, String> {
    let mut settings = Settings::new(paths.to_vec())?;
    // The file may name these codemods, so they come first.
    arguments.codemods.iter().try_for_each(|dir| rules::load(dir, &mut settings.codemods))?;
    let file = match &arguments.config {
        Some(file) => Some(file.clone()),
        None if arguments.no_config => None,
        None => config::find(&settings)?,
    };
    let mut excludes = file.map_or(Ok(Vec::new()), |file| config::load(&file, &mut settings))?;
    for pattern in patterns {
        excludes.extend(excluded(pattern, &settings).map_err(|it| format!("--exclude: {it}"))?);
    }
    settings.excludes = globs::set(excludes)?;
    Ok(settings)
}

/// A pattern starts at the current directory, and at each folder to be searched.
fn excluded(pattern: &str, settings: &Settings) -> Result<Vec<Glob>, String> {
    let mut bases: BTreeSet<PathBuf> =
        settings.paths.iter().filter_map(|path| config::folder_of(path)).collect();
    bases.insert(settings.cwd.clone());
    if pattern.starts_with('/') {
        bases.insert(Path::new("/").to_owned());
    }
    bases.iter().map(|base| globs::under(base, pattern)).collect()
}

fn add_values(
    settings: &mut Settings,
    values: &ValueArgs,
    matches: &ArgMatches,
) -> Result<(), String> {
    // As in Terraform, the later of any two flags wins, whichever kind they are.
    let positions = |name: &str| matches.indices_of(name).into_iter().flatten();
    let assignments = (values.var.iter())
        .map(|(name, text)| VariableFlag::Value { name: name.clone(), text: text.clone() });
    let mut flags: Vec<(usize, VariableFlag)> = positions("var").zip(assignments).collect();
    for (position, path) in positions("var_file").zip(&values.var_file) {
        let real = path
            .canonicalize()
            .map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        flags.push((position, VariableFlag::File(real)));
    }
    flags.sort_by_key(|(position, _)| *position);
    settings.variables = flags.into_iter().map(|(_, flag)| flag).collect();
    settings.states = values.state.clone();
    settings.import_style = values.imports.unwrap_or(settings.import_style);
    settings.tool = values.tool;
    Ok(())
}
