//! A root module, and the values that Terraform would give its variables.

use super::environments::Environment;
use super::source::file_names;
use super::state::State;
use super::trace::Supplier;
use super::value::Value;
use super::{Doubt, Hint};
use super::{Module, Problem, Scope, load, terragrunt, var_files};
use crate::syntax::{Expr, File, Item};
use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// Each environment evaluates the code again, so it may take as long as reading this much more would.
const BYTES_PER_ENVIRONMENT: usize = 50_000;
const LOCK_FILE: &str = ".terraform.lock.hcl";
/// These reach no account, so a block for one does not show where a module is deployed.
const LOCAL_PROVIDERS: [&str; 9] =
    ["archive", "cloudinit", "external", "http", "local", "null", "random", "template", "tls"];

#[derive(Clone, Debug)]
pub enum VariableFlag {
    Value { name: String, text: String },
    File(PathBuf),
}

#[derive(Clone, Copy)]
enum Assignment<'a> {
    Expression(Expr<'a>),
    /// From `--var` or the environment. The variable's type says how to read it.
    Text(&'a str),
}

/// What gives a variable its value.
pub(super) enum Given<'a> {
    Line(Expr<'a>),
    Outside(Supplier),
}

#[derive(Default)]
struct Assignments<'a> {
    by_name: HashMap<&'a str, Assignment<'a>>,
    loaded: Vec<PathBuf>,
    broken: Option<PathBuf>,
}

pub struct Root<'a> {
    /// Where commands run: the module's own folder, or a Terragrunt unit's.
    pub dir: PathBuf,
    pub module: &'a Module<'a>,
    pub is_terragrunt: bool,
    /// `None` for the root as it was asked for, where a value that other files set is in doubt.
    pub(super) environment: Option<Environment<'a>>,
    pub(super) switched_on: OnceCell<&'a Scope<'a>>,
    assignments: OnceCell<Assignments<'a>>,
    spare_files: OnceCell<Vec<&'a File>>,
    unit_inputs: OnceCell<Value<'a>>,
    lock_file: OnceCell<Option<&'a File>>,
}

impl<'a> Root<'a> {
    pub(super) fn new(module: &'a Module<'a>, dir: &Path, is_terragrunt: bool) -> &'a Self {
        module.session.arenas.roots.alloc(Self::unloaded(module, dir, is_terragrunt))
    }

    fn unloaded(module: &'a Module<'a>, dir: &Path, is_terragrunt: bool) -> Self {
        Self {
            dir: dir.to_owned(),
            module,
            is_terragrunt,
            environment: None,
            switched_on: OnceCell::new(),
            assignments: OnceCell::new(),
            spare_files: OnceCell::new(),
            unit_inputs: OnceCell::new(),
            lock_file: OnceCell::new(),
        }
    }

    pub(super) fn in_environment(&self, environment: Environment<'a>) -> &'a Self {
        self.module.session.allow_for(BYTES_PER_ENVIRONMENT);
        let same = Self::unloaded(self.module, &self.dir, self.is_terragrunt);
        self.module.session.arenas.roots.alloc(Self { environment: Some(environment), ..same })
    }

    pub fn state(&self) -> Option<&'a State> {
        self.module
            .session
            .workspace
            .inputs
            .states
            .get(&self.dir)
            .filter(|_| self.other_files().is_none())
    }

    /// The flags that Terraform needs to see the same values.
    pub fn flags(&self) -> Vec<VariableFlag> {
        let inputs = &self.module.session.workspace.inputs;
        let own = inputs
            .root_var_files
            .get(&self.dir)
            .into_iter()
            .flatten()
            .cloned()
            .map(VariableFlag::File);
        own.chain(inputs.flags.iter().cloned()).collect()
    }

    /// Whether anything shows that Terraform is run here. A module without callers may be a library.
    pub fn is_evident(&self) -> bool {
        let is_sign = |name: &String| {
            name == LOCK_FILE || name.contains(".tfvars") || name.ends_with(".tfstate")
        };
        self.is_terragrunt
            || self.state().is_some()
            || self.module.has_backend()
            || self.module.providers().iter().any(|it| !LOCAL_PROVIDERS.contains(&it.label(0)))
            || file_names(&self.dir).iter().any(is_sign)
    }

    /// Whether the values of its variables say anything about a real deployment.
    pub fn has_real_inputs(&self) -> bool {
        self.other_files().is_some() || self.is_evident() || !self.flags().is_empty()
    }

    /// Whether the module looks written to be called, by something outside the scan.
    pub fn is_library(&self) -> bool {
        if let Some(environment) = &self.environment {
            return environment.asked.is_library();
        }
        let in_modules_folder = self.dir.iter().rev().skip(1).take(3).any(|part| part == "modules");
        let has_unset_variable = || {
            let variables = self.module.declarations("variable", "");
            variables.iter().any(|it| it.value("default").is_none() && !self.assigns(it.name()))
        };
        let has_outputs = || !self.module.declarations("output", "").is_empty();
        !self.is_evident() && (in_modules_folder || (has_outputs() && has_unset_variable()))
    }

    pub(super) fn assigns(&self, name: &str) -> bool {
        self.assignments().by_name.contains_key(name)
    }

    /// `None` if nothing gives the variable a value.
    pub(super) fn variable(
        &self,
        scope: &'a Scope<'a>,
        name: &str,
        declared: Option<Expr<'a>>,
        default: impl Fn() -> Option<Value<'a>>,
    ) -> Option<Value<'a>> {
        let unknown =
            |cause: String| Some(Value::unknown(Doubt::new(format!("var.{name}, {cause}"))));
        let is_unreadable = |file: &&&File| file.items().is_err() && file.may_mention(name);
        let unreadable = self.other_files().and_then(|files| files.iter().find(is_unreadable));
        if let Some(path) = self.assignments().broken.as_ref().or(unreadable.map(|it| &it.path)) {
            return unknown(format!("as {} does not parse", self.shown(path)));
        }
        let given = self.given(scope, name, declared);
        // Whoever passes a var file, or this very variable, has said which environment is meant.
        let chooses = |flag: &VariableFlag| match flag {
            VariableFlag::File(_) => true,
            VariableFlag::Value { name: flagged, .. } => flagged == name,
        };
        if given.is_some() && (!scope.session.is_for_imports || self.flags().iter().any(chooses)) {
            return given;
        }
        // What an environment leaves without a value has to come from the command line.
        let asked = self.environment.as_ref().map(|environment| environment.asked);
        if let Some(asked) = asked.filter(|_| default().is_none()) {
            return asked.variable(scope, name, declared, default);
        }
        let differs = |item: &Item<'a>| {
            let spare = item.as_attribute().map(|it| scope.env().eval(it.value()));
            !given.as_ref().zip(spare).is_some_and(|(given, spare)| given.same_as(&spare))
        };
        let overrides = |file: &&'a File| {
            file.may_mention(name)
                && (asked.is_none() || !self.may_be_an_environment(file))
                && (given.is_none() || self.may_be_an_environment(file))
                && file.select(|found, _| found == name).map_or(true, |it| it.iter().any(differs))
        };
        let spare_files = self.spare_files().iter().copied();
        let setters: Vec<String> =
            spare_files.filter(overrides).map(|file| self.shown(&file.path)).collect();
        if !setters.is_empty() {
            let cause = format!("var.{name}, which is set in {}", setters.join(" and "));
            return Some(Value::unknown(Doubt::new(cause).with_hint(Hint::VarFile)));
        }
        if given.is_none() && self.is_library() {
            return unknown("which a caller outside the scan sets".to_owned());
        }
        given.or_else(default)
    }

    /// False for examples, tests and `-backend-config` files, which nobody deploys with.
    pub(super) fn may_be_an_environment(&self, file: &File) -> bool {
        let is_sample =
            |part: &str| part == "tests" || part.contains("example") || part.contains("sample");
        let sets_undeclared = |name: &str| {
            file.select(|found, _| found == name).is_ok_and(|found| !found.is_empty())
                && self.module.declaration("variable", "", name).is_none()
        };
        !self.shown(&file.path).split(std::path::is_separator).any(is_sample)
            && !["bucket", "key"].into_iter().any(sets_undeclared)
    }

    /// The value from flags, loaded files, the environment or Terragrunt's inputs.
    fn given(
        &self,
        scope: &'a Scope<'a>,
        name: &str,
        declared: Option<Expr<'a>>,
    ) -> Option<Value<'a>> {
        let environment = self.exported(name).map(Assignment::Text);
        match self.assignments().by_name.get(name).copied().or(environment) {
            Some(Assignment::Expression(expr)) => Some(scope.env().eval(expr)),
            Some(Assignment::Text(text)) => Some(read_text(scope, text, declared)),
            None if self.is_terragrunt => {
                let inputs =
                    self.unit_inputs.get_or_init(|| terragrunt::inputs(scope.session, &self.dir));
                Some(inputs.attribute(name)).filter(|input| !input.is_failed() && !input.is_null())
            }
            None => None,
        }
    }

    fn exported(&self, name: &str) -> Option<&'a str> {
        let exported = self.module.session.workspace.inputs.environment.get(name);
        exported.map(String::as_str).filter(|_| self.other_files().is_none())
    }

    /// Where `given` finds the value.
    pub(super) fn giver(&self, scope: &'a Scope<'a>, name: &str) -> Option<Given<'a>> {
        let is_exported = self.exported(name).is_some();
        Some(match self.assignments().by_name.get(name) {
            Some(Assignment::Expression(expr)) => Given::Line(*expr),
            Some(Assignment::Text(_)) => Given::Outside(Supplier::Flag),
            None if is_exported => Given::Outside(Supplier::Environment),
            None => self.given(scope, name, None).map(|_| Given::Outside(Supplier::Terragrunt))?,
        })
    }

    /// The values that the var files which this run does not load have for a variable.
    pub(super) fn spare_lines(&self, name: &str) -> Vec<Expr<'a>> {
        let files = self.spare_files().iter().copied().filter(|file| file.may_mention(name));
        let items =
            files.flat_map(|file| file.select(|found, _| found == name).unwrap_or_default());
        items.filter_map(Item::as_attribute).map(|it| it.value()).collect()
    }

    pub(super) fn shown(&self, path: &Path) -> String {
        pathdiff::diff_paths(path, &self.dir)
            .unwrap_or_else(|| path.to_owned())
            .display()
            .to_string()
    }

    pub fn lock_file(&self) -> Option<&'a File> {
        *self.lock_file.get_or_init(|| Some(self.keep(load::file(&self.dir.join(LOCK_FILE))?)))
    }

    pub(super) fn read(&self, path: &Path) -> &'a File {
        let edited = self.module.session.edited_var_file(path);
        edited.unwrap_or_else(|| self.keep(load::required_file(path)))
    }

    fn keep(&self, file: File) -> &'a File {
        let file = self.module.session.arenas.files.alloc(file);
        self.module.session.allow_for(file.text.len());
        file
    }

    fn assignments(&self) -> &Assignments<'a> {
        self.assignments.get_or_init(|| {
            let mut assignments = Assignments::default();
            // Terragrunt copies the unit's files over the module's.
            let dirs = if self.dir == self.module.dir() {
                vec![&*self.dir]
            } else {
                vec![self.module.dir(), &*self.dir]
            };
            let mut automatic: Vec<PathBuf> = dirs
                .iter()
                .flat_map(|dir| {
                    file_names(dir)
                        .into_iter()
                        .filter(|name| var_files::is_automatic(name))
                        .map(|name| dir.join(name))
                })
                .collect();
            automatic.sort_by_key(|path| {
                (
                    path.to_string_lossy().contains(".auto.tfvars"),
                    path.file_name().map(ToOwned::to_owned),
                )
            });
            automatic.iter().for_each(|path| self.load(self.read(path), &mut assignments));
            if let Some(files) = self.other_files() {
                let readable = files.iter().filter(|file| file.items().is_ok());
                readable.for_each(|file| self.load(file, &mut assignments));
                return assignments;
            }
            let inputs = &self.module.session.workspace.inputs;
            for path in inputs.root_var_files.get(&self.dir).into_iter().flatten() {
                self.load(self.read(path), &mut assignments);
            }
            for flag in &inputs.flags {
                match flag {
                    VariableFlag::File(path) => self.load(self.read(path), &mut assignments),
                    VariableFlag::Value { name, text } => {
                        assignments.by_name.insert(name, Assignment::Text(text));
                    }
                }
            }
            for (name, text) in inputs.root_values.get(&self.dir).into_iter().flatten() {
                assignments.by_name.insert(name, Assignment::Text(text));
            }
            assignments
        })
    }

    fn load(&self, file: &'a File, assignments: &mut Assignments<'a>) {
        assignments.loaded.push(file.path.clone());
        match file.items() {
            Ok(items) => {
                let attributes = items.into_iter().filter_map(Item::as_attribute);
                assignments
                    .by_name
                    .extend(attributes.map(|it| (it.name(), Assignment::Expression(it.value()))));
            }
            Err(error) => {
                self.module.session.report(Problem::syntax(file, error));
                assignments.broken = Some(file.path.clone());
            }
        }
    }

    /// Var files in, below and beside the root that this run does not load.
    pub(super) fn spare_files(&self) -> &[&'a File] {
        if let Some(environment) = &self.environment {
            return environment.asked.spare_files();
        }
        self.spare_files.get_or_init(|| {
            let nearby = self.module.session.workspace.var_files_near(&self.dir);
            let spare = nearby.iter().filter(|path| !self.assignments().loaded.contains(path));
            spare.map(|path| self.read(path)).collect()
        })
    }
}

/// Text is a string, unless the variable has a collection type.
fn read_text<'a>(scope: &'a Scope<'a>, text: &str, declared: Option<Expr<'a>>) -> Value<'a> {
    if declared.is_none_or(|declared| matches!(declared.bare_text(), "string" | "number" | "bool"))
    {
        return Value::string(text);
    }
    let file = scope
        .session
        .arenas
        .files
        .alloc(File::new(Path::new("--var"), format!("value = {text}\n")));
    match file.items().ok().and_then(|items| items.first()?.as_attribute()) {
        Some(attribute) => scope.env().eval(attribute.value()),
        None => Value::unknown(Doubt::new("a --var whose value is not valid HCL")),
    }
}
