//! What a `terragrunt.hcl` says: which local module it runs, and with which inputs.

use super::collection::{Builder, Kind};
use super::source::{Source, repository_of};
use super::value::Value;
use super::{Doubt, Hint};
use super::{Module, Scope, Session, load};
use crate::syntax::{Block, Expr, File, Item};
use std::path::{Path, PathBuf};

pub const FILE_NAME: &str = "terragrunt.hcl";

/// One configuration file, evaluated on behalf of the unit in its module's folder.
#[derive(Clone, Copy)]
struct Config<'a> {
    scope: &'a Scope<'a>,
}

impl<'a> Config<'a> {
    fn new(session: &'a Session<'a>, unit: &Path, file: File) -> Self {
        session.charge(2_000);
        let source = Source::of_file(unit, file);
        Self { scope: Scope::detached(session.unlisted_module(source)) }
    }

    fn module(self) -> &'a Module<'a> {
        self.scope.module
    }

    fn blocks(self, kind: &str) -> Vec<Block<'a>> {
        self.module().blocks(kind)
    }

    fn inputs(self) -> Value<'a> {
        match self.module().attribute("inputs") {
            _ if self.module().is_broken() => unknown("a Terragrunt file that does not parse"),
            Some(inputs) => self.scope.env().eval(inputs.value()),
            None => Value::Null,
        }
    }

    fn source(self) -> Option<Expr<'a>> {
        self.blocks("terraform").iter().find_map(|settings| settings.value("source"))
    }

    /// The included files, with the `include` block. `None` stands for one that cannot be found.
    fn includes(self) -> Vec<(Block<'a>, Option<Self>)> {
        let unit = self.module().dir();
        let read = |include: Block<'a>| {
            let path = unit.join(&*self.scope.env().eval(include.value("path")?).as_text()?);
            Some(Self::new(self.scope.session, unit, load::file(&path)?))
        };
        self.blocks("include").into_iter().map(|include| (include, read(include))).collect()
    }
}

fn unknown<'a>(cause: &str) -> Value<'a> {
    Value::unknown(Doubt::new(cause).with_hint(Hint::StateOrVar))
}

/// The folder of the module that a unit runs, if that is local. It may not exist.
pub fn module_dir<'a>(session: &'a Session<'a>, unit: &Path) -> Option<PathBuf> {
    let own = Config::new(session, unit, load::required_file(&unit.join(FILE_NAME)));
    let with_source = |config: Config<'a>| Some((config, config.source()?));
    let found = with_source(own)
        .or_else(|| own.includes().into_iter().rev().find_map(|(_, config)| with_source(config?)));
    let Some((config, source)) = found else {
        return (!super::source::configuration_files(unit).is_empty()).then(|| unit.to_owned());
    };
    let source = config.scope.env().eval(source).as_text()?;
    source.starts_with(['.', '/']).then(|| unit.join(source.replace("//", "/")))
}

/// The unit's `inputs`, merged over those of the files that it includes.
pub(super) fn inputs<'a>(session: &'a Session<'a>, unit: &Path) -> Value<'a> {
    let own = Config::new(session, unit, load::required_file(&unit.join(FILE_NAME)));
    let mut merged = Builder::default();
    let mut configs = vec![own];
    let mut is_deep = false;
    for (include, config) in own.includes() {
        let strategy = include.value("merge_strategy").map(Expr::bare_text);
        is_deep |= strategy == Some("deep");
        if strategy != Some("no_merge") {
            merged.extend(&config.map_or_else(
                || unknown("a Terragrunt include that was not found"),
                Config::inputs,
            ));
            configs.extend(config);
        }
    }
    merged.extend(&own.inputs());
    let passes_variables = |settings: &Block<'a>| {
        settings.blocks().any(|block| {
            block.kind() == "extra_arguments" && Item::from(block).text().contains("var")
        })
    };
    if configs.iter().any(|config| config.blocks("terraform").iter().any(passes_variables)) {
        return unknown("variables that Terragrunt's extra_arguments may set");
    }
    let writes_variables = |generate: &Block<'a>| {
        generate.value("path").is_some_and(|path| path.text().contains(".tfvars"))
    };
    if configs.iter().any(|config| config.blocks("generate").iter().any(writes_variables)) {
        return unknown("variables in a file that Terragrunt generates");
    }
    for entry in
        merged.entries.iter_mut().filter(|entry| is_deep && entry.value.as_text().is_none())
    {
        entry.value = unknown("an input that Terragrunt merges deeply");
    }
    merged.finish(Kind::Map)
}

/// Terragrunt's own functions, when called from one of its files.
pub(super) fn function<'a>(
    scope: &'a Scope<'a>,
    file: &File,
    name: &str,
    arguments: &[Value<'a>],
) -> Option<Value<'a>> {
    if file.path.extension()? != "hcl" {
        return None;
    }
    let (unit, here) = (scope.module.dir(), file.path.parent()?);
    let text = |path: &Path| {
        Some(Value::string(path.to_str().map(|text| if text.is_empty() { "." } else { text })?))
    };
    // A unit's own file would have to look at its includes to know the parent's folder.
    let included = (here != unit).then_some(here);
    match name {
        "get_terragrunt_dir" | "get_original_terragrunt_dir" => text(unit),
        "get_parent_terragrunt_dir" => text(included?),
        "path_relative_to_include" => text(&pathdiff::diff_paths(unit, included?)?),
        "path_relative_from_include" => text(&pathdiff::diff_paths(included?, unit)?),
        "get_repo_root" => text(repository_of(unit)?),
        "get_path_to_repo_root" => text(&pathdiff::diff_paths(repository_of(unit)?, unit)?),
        "find_in_parent_folders" => {
            let wanted = arguments.first().map_or(Some(FILE_NAME.into()), Value::as_text)?;
            let found = load::find_above(unit, &wanted);
            found.map_or_else(|| arguments.get(1).cloned(), |path| text(&path))
        }
        "read_terragrunt_config" => {
            let path = unit.join(&*arguments.first()?.as_text()?);
            let Some(file) = load::file(&path) else { return arguments.get(1).cloned() };
            let config = Config::new(scope.session, path.parent()?, file);
            let names = config
                .blocks("locals")
                .into_iter()
                .flat_map(Block::attributes)
                .map(|local| local.name());
            let locals = Value::map(names.map(|name| (name, config.scope.local(name))));
            let mut whole = Builder::default();
            whole.extend(&unknown("a part of another Terragrunt file"));
            whole.extend(&Value::map([("locals", locals), ("inputs", config.inputs())]));
            (!config.module().is_broken()).then(|| whole.finish(Kind::Map))
        }
        _ => None,
    }
}
