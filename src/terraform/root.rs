//! A root module, and the values that Terraform would give its variables.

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
    assignments: OnceCell<Assignments<'a>>,
    spare_files: OnceCell<Vec<&'a File>>,
    unit_inputs: OnceCell<Value<'a>>,
    lock_file: OnceCell<Option<&'a File>>,
}

impl<'a> Root<'a> {
    pub(super) fn new(module: &'a Module<'a>, dir: &Path, is_terragrunt: bool) -> &'a Self {
        module.session.arenas.roots.alloc(Self {
            dir: dir.to_owned(),
            module,
            is_terragrunt,
            assignments: OnceCell::new(),
            spare_files: OnceCell::new(),
            unit_inputs: OnceCell::new(),
            lock_file: OnceCell::new(),
        })
    }

    pub fn state(&self) -> Option<&'a State> {
        self.module.session.workspace.inputs.states.get(&self.dir)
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
        self.is_evident() || !self.flags().is_empty()
    }

    /// Whether the module looks written to be called, by something outside the scan.
    pub fn is_library(&self) -> bool {
        let in_modules_folder = self.dir.iter().rev().skip(1).take(3).any(|part| part == "modules");
        let has_unset_variable = || {
            let variables = self.module.declarations("variable", "");
            variables.iter().any(|it| {
                it.value("default").is_none() && !self.assignments().by_name.contains_key(it.name())
            })
        };
        let has_outputs = || !self.module.declarations("output", "").is_empty();
        !self.is_evident() && (in_modules_folder || (has_outputs() && has_unset_variable()))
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
        if let Some(path) = &self.assignments().broken {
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
        let differs = |item: &Item<'a>| {
            let spare = item.as_attribute().map(|it| scope.env().eval(it.value()));
            !given.as_ref().zip(spare).is_some_and(|(given, spare)| given.same_as(&spare))
        };
        let overrides = |file: &&'a File| {
            file.may_mention(name)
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
    fn may_be_an_environment(&self, file: &File) -> bool {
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
        let environment =
            scope.session.workspace.inputs.environment.get(name).map(|text| Assignment::Text(text));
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

    /// Where `given` finds the value.
    pub(super) fn giver(&self, scope: &'a Scope<'a>, name: &str) -> Option<Given<'a>> {
        let is_exported = scope.session.workspace.inputs.environment.contains_key(name);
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

    fn shown(&self, path: &Path) -> String {
        pathdiff::diff_paths(path, &self.dir)
            .unwrap_or_else(|| path.to_owned())
            .display()
            .to_string()
    }

    pub fn lock_file(&self) -> Option<&'a File> {
        *self.lock_file.get_or_init(|| Some(self.keep(load::file(&self.dir.join(LOCK_FILE))?)))
    }

    fn read(&self, path: &Path) -> &'a File {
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
            let inputs = &self.module.session.workspace.inputs;
            for path in
                automatic.iter().chain(inputs.root_var_files.get(&self.dir).into_iter().flatten())
            {
                self.load(path, &mut assignments);
            }
            for flag in &inputs.flags {
                match flag {
                    VariableFlag::File(path) => self.load(path, &mut assignments),
                    VariableFlag::Value { name, text } => {
                        assignments.by_name.insert(name, Assignment::Text(text));
                    }
                }
            }
            assignments
        })
    }

    fn load(&self, path: &Path, assignments: &mut Assignments<'a>) {
        let file = self.read(path);
        assignments.loaded.push(path.to_owned());
        match file.items() {
            Ok(items) => {
                let attributes = items.into_iter().filter_map(Item::as_attribute);
                assignments
                    .by_name
                    .extend(attributes.map(|it| (it.name(), Assignment::Expression(it.value()))));
            }
            Err(error) => {
                self.module.session.report(Problem::syntax(file, error));
                assignments.broken = Some(path.to_owned());
            }
        }
    }

    /// Var files in, below and beside the root that this run does not load.
    fn spare_files(&self) -> &[&'a File] {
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
