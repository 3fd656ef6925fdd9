//! Where a unit's variables get their values.

use super::arguments::Argument;
use super::{Input, Unit, Unread};
use crate::syntax::{Expr, File};
use crate::terraform::source::file_names;
use crate::terraform::{Doubt, Value, VariableFlag, functions, load, var_files};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// One thing that sets variables, over `TF_VAR_` and `inputs`.
pub enum Setter<'u> {
    File(Arc<File>),
    Value(&'u str, &'u Input),
    /// It may set any variable to anything.
    Unknown(Doubt),
}

impl Unit {
    /// From the weakest to the strongest. `module` is the folder of the code that the unit runs.
    pub(in crate::terraform) fn setters(&self, module: &Path) -> Vec<Setter<'_>> {
        let folders = [module.to_owned(), self.place.folder()];
        let copied = folders.iter().flat_map(|dir| {
            let names = file_names(dir).into_iter().filter(|name| var_files::is_var_file(name));
            names.map(|name| Arc::new(load::required_file(&dir.join(name))))
        });
        let files = self.working_files(copied, var_files::is_var_file);
        let automatic = |is_auto: bool| {
            let named = files.iter().filter(move |(name, _)| {
                var_files::is_automatic(name) && name.contains(".auto.tfvars") == is_auto
            });
            named.map(|(_, file)| Setter::File(file.clone()))
        };
        // `TF_VAR_` cannot spell null, so Terragrunt writes those inputs to an automatic file.
        let inputs = self.inputs.entries().into_iter().flatten();
        let nulls = inputs.filter(|(_, it)| **it == Input::Null);
        let passed = self.arguments.variables.iter().map(|(argument, _)| match argument {
            Argument::Value { name, value } => Setter::Value(name, value),
            Argument::File(path) => {
                let beside = path.strip_prefix(".").unwrap_or(path).to_str();
                let beside = beside.and_then(|name| files.get(name)).cloned();
                let places = [&self.place.dir, &folders[0]];
                let places = places.map(|dir| self.place.on_disk(&load::cleaned(&dir.join(path))));
                let found = places.iter().find(|it| load::exists(it)).unwrap_or(&places[0]);
                Setter::File(beside.unwrap_or_else(|| Arc::new(load::required_file(found))))
            }
        });
        let generated = self.unread.iter().find_map(|unread| match unread {
            Unread::Generated { name, .. } if var_files::is_var_file(name) => {
                Some(format!("variables in {name}, a file that Terragrunt generates"))
            }
            _ => None,
        });
        let gap = generated.or(self.arguments.gap.clone());
        (automatic(false).chain(nulls.map(|(name, it)| Setter::Value(name, it))))
            .chain(automatic(true))
            .chain(passed)
            .chain(gap.map(|cause| Setter::Unknown(Doubt::new(cause).with_hint(self.hint()))))
            .collect()
    }

    /// What `extra_arguments` exports, over the user's own `TF_VAR_name`.
    pub(in crate::terraform) fn exported(&self, name: &str) -> Option<&Input> {
        self.arguments.environment.get(name)
    }

    pub(in crate::terraform) fn input(&self, name: &str) -> Option<Input> {
        self.inputs.get(name)
    }

    /// An input as a variable of the `declared` type gets it. It travels as text, and only a
    /// variable with a collection type parses that.
    pub(in crate::terraform) fn received<'a>(
        &self,
        input: &Input,
        declared: Option<Expr<'a>>,
    ) -> Value<'a> {
        let value = input.to_value(self.hint());
        match (input, declared) {
            (Input::List(_) | Input::Map { .. } | Input::Bool(_) | Input::Number(_), None) => {
                functions::call("jsonencode", &[value])
            }
            _ => value,
        }
    }

    /// Whether `extra_arguments` passes this variable, or any var file.
    pub(in crate::terraform) fn chooses(&self, wanted: &str) -> bool {
        self.arguments.variables.iter().any(|(argument, _)| match argument {
            Argument::File(_) => true,
            Argument::Value { name, .. } => name == wanted,
        })
    }

    /// The var files that `extra_arguments` names.
    pub fn passed_var_files(&self) -> impl Iterator<Item = PathBuf> {
        self.arguments.variables.iter().filter_map(|(argument, _)| match argument {
            Argument::File(path) => {
                Some(self.place.on_disk(&load::cleaned(&self.place.dir.join(path))))
            }
            Argument::Value { .. } => None,
        })
    }

    /// The flags that `extra_arguments` gives to a plan, and not to an import.
    pub fn flags_that_import_lacks(&self) -> Vec<VariableFlag> {
        let variables = &self.arguments.variables;
        // These come after Terragrunt's own, so the later ones are repeated to keep the order.
        let from_first = variables.iter().skip_while(|(_, reaches_import)| *reaches_import);
        let flag = |(argument, _): &(Argument, bool)| match argument {
            Argument::File(path) => Some(VariableFlag::File(path.clone())),
            Argument::Value { name, value } => {
                Some(VariableFlag::Value { name: name.clone(), text: value.as_text()?.to_owned() })
            }
        };
        from_first.filter_map(flag).collect()
    }
}
