//! The variables and the workspace that `extra_arguments` blocks give to a plan or an apply.

use super::{Input, Place, Unread};
use crate::terraform::load;
use std::collections::BTreeMap;
use std::path::PathBuf;

pub enum Argument {
    Value {
        name: String,
        value: Input,
    },
    /// A relative path is one in the folder where Terraform runs.
    File(PathBuf),
}

#[derive(Default)]
pub struct Arguments {
    /// In order, each with whether `terragrunt import` passes it too.
    pub variables: Vec<(Argument, bool)>,
    /// `TF_VAR_` variables, without the prefix.
    pub environment: BTreeMap<String, Input>,
    pub workspace: Option<String>,
    /// Why any variable may be set to anything.
    pub gap: Option<String>,
}

impl Arguments {
    pub(super) fn add(&mut self, block: &Input, place: &Place, unread: &mut Vec<Unread>) {
        let commands = block.setting("commands");
        if commands.is_known() && !runs_for(&commands, "plan") && !runs_for(&commands, "apply") {
            return;
        }
        let count = |it: &Self| (it.variables.len(), it.environment.clone(), it.workspace.clone());
        let before = count(self);
        let mut found = self.in_words(block.setting("arguments").items());
        for (list, is_optional) in [("required_var_files", false), ("optional_var_files", true)] {
            let is_there = |path: &PathBuf| place.has(&load::cleaned(&place.dir.join(path)));
            let files = block.setting(list);
            let files = files.items().iter().filter_map(|it| self.path(it));
            found.extend(files.filter(|it| !is_optional || is_there(it)).map(Argument::File));
        }
        let reaches_import = runs_for(&commands, "import");
        self.variables.extend(found.into_iter().map(|it| (it, reaches_import)));
        self.add_environment(&block.setting("env_vars"), unread);
        if count(self) != before {
            commands.items().iter().for_each(|command| self.doubt(command.gap()));
        }
    }

    pub(super) fn is_known(&self) -> bool {
        let values = self.variables.iter().filter_map(|(argument, _)| match argument {
            Argument::Value { value, .. } => Some(value),
            Argument::File(_) => None,
        });
        self.gap.is_none() && values.chain(self.environment.values()).all(Input::is_known)
    }

    fn doubt(&mut self, cause: Option<&str>) {
        let whole = |cause: &str| format!("Terragrunt's extra_arguments, which depend on {cause}");
        self.gap = self.gap.take().or(cause.map(whole));
    }

    fn path(&mut self, path: &Input) -> Option<PathBuf> {
        self.doubt(path.gap());
        path.as_text().map(PathBuf::from)
    }

    fn in_words(&mut self, words: &[Input]) -> Vec<Argument> {
        let mut found = Vec::new();
        let mut words = words.iter();
        while let Some(word) = words.next() {
            // Terraform takes one dash or two.
            let flag = start_of(word).trim_start_matches('-');
            let (name, operand) = match at_equals(word) {
                Some((name, operand)) => (name.trim_start_matches('-'), Some(operand)),
                None if word.gap().is_some() => {
                    self.doubt(word.gap().filter(|_| "var-file".starts_with(flag)));
                    continue;
                }
                None => (flag, None),
            };
            if !matches!(name, "var" | "var-file") {
                continue;
            }
            let Some(operand) = operand.or_else(|| words.next().cloned()) else { break };
            match (name, at_equals(&operand)) {
                ("var", Some((name, value))) => {
                    found.push(Argument::Value { name: name.to_owned(), value });
                }
                ("var", None) => self.doubt(operand.gap()),
                _ => found.extend(self.path(&operand).map(Argument::File)),
            }
        }
        found
    }

    fn add_environment(&mut self, variables: &Input, unread: &mut Vec<Unread>) {
        self.doubt(variables.gap());
        for (name, value) in variables.entries().into_iter().flatten() {
            if let Some(name) = name.strip_prefix("TF_VAR_") {
                self.environment.insert(name.to_owned(), value.clone());
            } else if name == "TF_WORKSPACE" {
                self.workspace = value.as_text().filter(|it| !it.is_empty()).map(str::to_owned);
                unread.extend(value.gap().map(|cause| Unread::Workspace(cause.to_owned())));
            } else if name.starts_with("TF_CLI_ARGS") {
                let may_set_variables = value.as_text().is_none_or(|text| text.contains("-var"));
                self.doubt(may_set_variables.then_some(name));
            }
        }
    }
}

pub(super) fn runs_for(commands: &Input, command: &str) -> bool {
    commands.items().iter().any(|it| it.as_text() == Some(command))
}

fn start_of(word: &Input) -> &str {
    match word {
        Input::Text(text) | Input::Unknown { prefix: text, .. } => text,
        _ => "",
    }
}

/// The text before the first `=`, if that much is known, and the rest.
fn at_equals(word: &Input) -> Option<(&str, Input)> {
    let (before, after) = start_of(word).split_once('=')?;
    let rest = match word.gap() {
        Some(cause) => Input::Unknown { cause: cause.to_owned(), prefix: after.to_owned() },
        None => Input::Text(after.to_owned()),
    };
    Some((before, rest))
}
