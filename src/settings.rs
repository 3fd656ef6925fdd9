//! Everything that a run is asked to do, validated once.

use crate::codemods::{self, Codemod, Options};
use crate::imports::{ImportStyle, Tool};
use crate::terraform::VariableFlag;
use globset::GlobSet;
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
        Ok(Self {
            paths: if paths.is_empty() { vec![PathBuf::from(".")] } else { paths },
            cwd: cwd.map_err(|error| format!("cannot find the current directory: {error}"))?,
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

    pub fn activation(&self, codemod: &Codemod) -> Activation {
        let Selection { only, skip, enable } = &self.selection;
        let is_in = |names: &[String]| names.contains(&codemod.name);
        if is_in(skip) {
            Activation::Off
        } else if is_in(only) || is_in(enable) {
            Activation::On
        } else if !only.is_empty() {
            Activation::Off
        } else if codemod.is_opt_in {
            Activation::Suggest
        } else {
            Activation::On
        }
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
