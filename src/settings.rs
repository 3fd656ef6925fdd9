//! Everything that a run is asked to do, validated once.

use crate::changed::Changed;
use crate::codemods::{self, Codemod, Options};
use crate::imports::{ImportStyle, Tool};
use crate::terraform::VariableFlag;
use globset::{GlobMatcher, GlobSet};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Activation {
    Off,
    /// An opt-in codemod that was not asked for: the run only says where it would apply.
    Suggest,
    On,
}

#[derive(Default)]
pub struct Selection {
    pub only: Vec<String>,
    pub skip: Vec<String>,
    pub enable: Vec<String>,
}

/// What the configuration file says about the modules in some folders.
pub struct PathRule {
    /// Matched against absolute paths. `None` is everywhere.
    pub folders: Option<GlobMatcher>,
    pub enable: Vec<String>,
    pub skip: Vec<String>,
    pub keep_inline_tags: Option<bool>,
}

/// A `--state` or `--plan` argument: `FILE`, or `ROOT=FILE`.
#[derive(Clone, Debug)]
pub struct RootFile {
    pub root: Option<PathBuf>,
    pub file: PathBuf,
}

pub struct Settings {
    /// As given.
    pub paths: Vec<PathBuf>,
    /// Absolute. Paths are shown relative to it.
    pub cwd: PathBuf,
    pub codemods: Vec<Codemod>,
    pub selection: Selection,
    pub options: Options,
    /// A later rule wins over an earlier one, and `selection` over all of them.
    pub path_rules: Vec<PathRule>,
    pub changed: Option<Changed>,
    /// The current directory, from the top of its repository.
    repository_prefix: PathBuf,
    /// Matched against absolute paths.
    pub excludes: GlobSet,
    pub variables: Vec<VariableFlag>,
    pub root_var_files: BTreeMap<PathBuf, Vec<PathBuf>>,
    pub states: Vec<RootFile>,
    pub import_style: ImportStyle,
    pub tool: Option<Tool>,
    pub writes: bool,
    pub uses_prefilter: bool,
    pub shows_progress: bool,
}

impl Settings {
    pub fn new(paths: Vec<PathBuf>) -> Result<Self, String> {
        let cwd = std::env::current_dir().and_then(|dir| dir.canonicalize());
        let cwd = cwd.map_err(|error| format!("cannot find the current directory: {error}"))?;
        let repository = crate::terraform::source::repository_of(&cwd).unwrap_or(&cwd);
        Ok(Self {
            repository_prefix: pathdiff::diff_paths(&cwd, repository).unwrap_or_default(),
            paths: if paths.is_empty() { vec![PathBuf::from(".")] } else { paths },
            cwd,
            path_rules: Vec::new(),
            changed: None,
            codemods: codemods::built_in(),
            selection: Selection::default(),
            options: Options::default(),
            excludes: GlobSet::empty(),
            variables: Vec::new(),
            root_var_files: BTreeMap::new(),
            states: Vec::new(),
            import_style: ImportStyle::Commands,
            tool: None,
            writes: false,
            uses_prefilter: true,
            shows_progress: false,
        })
    }

    pub fn codemod(&self, name: &str) -> Result<&Codemod, String> {
        self.codemods.iter().find(|codemod| codemod.name == name).ok_or_else(|| {
            let advice =
                match nearest(name, self.codemods.iter().map(|codemod| codemod.name.as_str())) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => "`tfsettle list` shows them".to_owned(),
                };
            format!("there is no codemod named `{name}`; {advice}")
        })
    }

    pub fn check_names(&self) -> Result<(), String> {
        let Selection { only, skip, enable } = &self.selection;
        only.iter().chain(skip).chain(enable).try_for_each(|name| self.codemod(name).map(drop))
    }

    /// Whether the codemod may have to run in any module.
    pub fn is_needed(&self, codemod: &Codemod) -> bool {
        let everywhere = self.path_rules.iter().filter(|rule| rule.folders.is_none());
        let enabling = self.path_rules.iter().filter(|rule| rule.enable.contains(&codemod.name));
        self.activation_under(codemod, everywhere.chain(enabling)) != Activation::Off
    }

    pub fn activation(&self, codemod: &Codemod, module: &Path) -> Activation {
        self.activation_under(codemod, self.rules_for(module))
    }

    pub fn options_for(&self, module: &Path) -> Options {
        let configured = self.rules_for(module).rev().find_map(|rule| rule.keep_inline_tags);
        let mut options = self.options;
        options.keep_inline_tags = configured.unwrap_or(options.keep_inline_tags);
        options
    }

    fn rules_for(&self, module: &Path) -> impl DoubleEndedIterator<Item = &PathRule> {
        let covers = |glob: &GlobMatcher| module.ancestors().any(|dir| glob.is_match(dir));
        self.path_rules.iter().filter(move |rule| rule.folders.as_ref().is_none_or(covers))
    }

    fn activation_under<'r>(
        &self,
        codemod: &Codemod,
        rules: impl DoubleEndedIterator<Item = &'r PathRule>,
    ) -> Activation {
        let Selection { only, skip, enable } = &self.selection;
        let is_in = |names: &[String]| names.contains(&codemod.name);
        let said = |skip: &[String], enable: &[String]| {
            is_in(skip).then_some(Activation::Off).or(is_in(enable).then_some(Activation::On))
        };
        let listed = if is_in(only) { Activation::On } else { Activation::Off };
        said(skip, enable)
            .or((!only.is_empty()).then_some(listed))
            .or_else(|| rules.rev().find_map(|rule| said(&rule.skip, &rule.enable)))
            .unwrap_or(if codemod.is_opt_in { Activation::Suggest } else { Activation::On })
    }

    /// A shown path as a code host wants it: from the top of the repository.
    pub fn in_repository(&self, shown: &str) -> String {
        let joined = self.repository_prefix.join(shown);
        let mut parts = Vec::new();
        for part in joined.iter().map(|part| part.to_string_lossy()).filter(|part| part != ".") {
            if part == ".." && parts.last().is_some_and(|last| last != "..") {
                parts.pop();
            } else {
                parts.push(part);
            }
        }
        parts.join("/")
    }

    /// An absolute path as the user would type it.
    pub fn shown(&self, path: &Path) -> String {
        match pathdiff::diff_paths(path, &self.cwd) {
            Some(relative) if relative.as_os_str().is_empty() => ".".to_owned(),
            relative => relative.as_deref().unwrap_or(path).to_string_lossy().into_owned(),
        }
    }
}

/// The candidate that `word` is probably a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let scored = candidates.map(|candidate| (strsim::jaro_winkler(word, candidate), candidate));
    scored
        .filter(|(score, _)| *score > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}
