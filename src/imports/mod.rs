//! Works out the imports that follow a rewrite. An ID is never guessed.

pub mod blocks;
pub mod existing;
mod plan;
mod shell;

use crate::codemods::Context;
use crate::codemods::groups::{GROUP, GROUP_TAG};
use crate::report::{Import, ImportKind};
use crate::settings::Settings;
use crate::terraform::{Instance, Root, Scope, Value, VariableFlag, versions};
pub use shell::{command, script};
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq, Debug, clap::ValueEnum)]
pub enum ImportStyle {
    /// Print `terraform import` commands
    Commands,
    /// Write `import` blocks into each root (Terraform 1.5 or later)
    Blocks,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, clap::ValueEnum)]
pub enum Tool {
    Terraform,
    Tofu,
    Terragrunt,
}

impl Tool {
    pub fn program(self) -> &'static str {
        match self {
            Self::Terraform => "terraform",
            Self::Tofu => "tofu",
            Self::Terragrunt => "terragrunt",
        }
    }

    fn of<'a>(scope: &'a Scope<'a>, root: &Root<'a>) -> Self {
        let has_tofu_files = scope
            .ancestry()
            .flat_map(|it| it.module.files())
            .any(|file| file.path.to_string_lossy().trim_end_matches(".json").ends_with(".tofu"));
        let lock =
            std::fs::read_to_string(root.dir.join(".terraform.lock.hcl")).unwrap_or_default();
        let is_pinned = |dir: &Path| dir.join(".opentofu-version").is_file();
        if root.is_terragrunt {
            Self::Terragrunt
        } else if has_tofu_files || lock.contains("opentofu") || root.dir.ancestors().any(is_pinned)
        {
            Self::Tofu
        } else {
            Self::Terraform
        }
    }
}

/// An import in `scope` whose address and ID are still to be filled in.
fn blank<'a>(scope: &'a Scope<'a>, settings: &Settings) -> Option<Import> {
    let root = scope.root()?;
    let mut arguments = Vec::new();
    let mut withheld = Vec::new();
    for flag in root.flags() {
        match flag {
            VariableFlag::File(path) => {
                // Terragrunt runs Terraform in a cache folder, where a relative path would miss.
                let relative =
                    pathdiff::diff_paths(&path, &root.dir).filter(|_| !root.is_terragrunt);
                arguments.push(format!("-var-file={}", relative.unwrap_or(path).display()));
            }
            VariableFlag::Value { name, text } => {
                match root.module.declaration("variable", "", &name) {
                    Some(variable) if variable.has_flag("sensitive") => withheld.push(name),
                    Some(_) => arguments.push(format!("-var={name}={text}")),
                    None => {}
                }
            }
        }
    }
    let is_child_too = scope.session.workspace.graph.callers.contains_key(&root.dir);
    let no_blocks =
        match versions::terraform_held_below(scope.ancestry().map(|it| it.module), [1, 5, 0]) {
            Some(held) => Some(format!(
                "import blocks need Terraform 1.5, which required_version \"{held}\" rules out"
            )),
            None if root.is_terragrunt => {
                Some("a Terragrunt unit has no module of its own to hold import blocks".to_owned())
            }
            None if is_child_too => Some(
                "it is also called as a child module, where import blocks do not work".to_owned(),
            ),
            None => None,
        };
    Some(Import {
        root: settings.shown(&root.dir),
        root_dir: root.dir.clone(),
        tool: settings.tool.unwrap_or_else(|| Tool::of(scope, root)),
        arguments,
        withheld,
        no_blocks,
        is_root_certain: root.is_evident(),
        kind: ImportKind::Command,
        address: String::new(),
        id: String::new(),
        missing: root.is_library().then(|| "the root module, as the callers of this one are outside the scan (run tfsettle imports there)".to_owned()),
    })
}

/// The imports of the module's tag resources that `is_wanted` picks by name, under every root.
pub fn of_group_tags<'a>(
    context: &Context<'a>,
    settings: &Settings,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<Import> {
    let mut resources = context.resources(GROUP_TAG);
    resources.retain(|resource| is_wanted(resource.name()));
    let mut imports = Vec::new();
    for &scope in context.scopes().iter().filter(|_| !resources.is_empty()) {
        let blank = blank(scope, settings)
            .unwrap_or_else(|| Import::without_root(settings, scope.module.dir()));
        // The groups come first, as the state may tell their `count` for the tag resources too.
        context.resources(GROUP).into_iter().for_each(|group| drop(scope.instances(group)));
        for resource in &resources {
            imports.extend(
                scope
                    .instances(resource)
                    .all
                    .iter()
                    .filter_map(|instance| of_group_tag(instance, &blank)),
            );
        }
    }
    imports
}

/// `None` where the state shows that there is nothing to import.
fn of_group_tag(resource: &Instance<'_>, blank: &Import) -> Option<Import> {
    let state = resource.env.scope.root().and_then(Root::state);
    let (address, address_doubt) = match resource.address() {
        Ok(address) if state.is_some_and(|state| state.contains(&address)) => return None,
        Ok(address) => (address, None),
        Err((address, doubt)) => (address, Some(doubt.cause.to_string())),
    };
    let group_name = resource.argument("autoscaling_group_name");
    let groups = group_name.origins();
    let name = match groups.as_slice() {
        [origin]
            if origin.instance.declaration.type_name() == GROUP
                && (group_name.origin().is_some() || address_doubt.is_some()) =>
        {
            match (origin.instance.id_in_state(), state.zip(origin.instance.address().ok())) {
                (Some(id), _) => Ok(id.to_owned()),
                (None, Some(_)) => return None,
                (None, None) => name_of(&origin.instance),
            }
        }
        _ => text(&group_name),
    };
    let key =
        resource.arguments_at("tag.key").first().map_or(Err("the tag's key".to_owned()), text);
    let region = region_suffix(resource);
    let mut missing: Vec<String> = blank
        .missing
        .iter()
        .chain(&address_doubt)
        .chain(name.as_ref().err())
        .chain(key.as_ref().err())
        .chain(region.as_ref().err())
        .cloned()
        .collect();
    // A state has the names of groups and the keys of their instances, but not which tags are whose.
    if state.is_some() || key.is_err() || region.is_err() {
        for cause in &mut missing {
            *cause = cause.replace("(use --state)", "(after --write, use tfsettle imports --plan)");
        }
    }
    let mut seen = std::collections::HashSet::new();
    missing.retain(|cause| seen.insert(cause.clone()));
    Some(Import {
        address,
        id: format!(
            "{},{}{}",
            name.as_deref().unwrap_or("<GROUP>"),
            key.as_deref().unwrap_or("<KEY>"),
            region.as_deref().unwrap_or("@<REGION>")
        ),
        missing: (!missing.is_empty()).then(|| blank.missing.clone().unwrap_or(missing.join("; "))),
        ..blank.clone()
    })
}

/// A resource with a `region` of its own is imported as `ID@REGION`.
fn region_suffix(resource: &Instance<'_>) -> Result<String, String> {
    match resource.argument("region") {
        region if region.is_null() => Ok(String::new()),
        region => text(&region).map(|region| format!("@{region}")),
    }
}

fn name_of(group: &Instance<'_>) -> Result<String, String> {
    match group.argument("name") {
        _ if group.declaration.ignores("name") => {
            Err("the group's name, as it ignores changes to it (use --state)".to_owned())
        }
        name if name.is_null() || name.as_text().as_deref() == Some("") => {
            Err("the group's name, which is generated (use --state)".to_owned())
        }
        name => text(&name),
    }
}

fn text(value: &Value<'_>) -> Result<String, String> {
    let cause = || {
        value.doubt().map_or("a value that is not text".to_owned(), |doubt| doubt.cause.to_string())
    };
    value.as_text().map(|text| text.to_string()).ok_or_else(cause)
}

/// The optional commands that take an instance's new arguments into the state without an update.
pub fn reimport(instance: &Instance<'_>, settings: &Settings) -> Option<Import> {
    let region = region_suffix(instance);
    let id = format!("{}{}", instance.id_in_state()?, region.as_deref().unwrap_or("@<REGION>"));
    Some(Import {
        missing: region.err(),
        kind: ImportKind::Reimport,
        address: instance.address().ok()?,
        id,
        ..blank(instance.env.scope, settings)?
    })
}

impl Import {
    fn without_root(settings: &Settings, dir: &Path) -> Self {
        Self {
            root: settings.shown(dir),
            root_dir: dir.to_owned(),
            tool: settings.tool.unwrap_or(Tool::Terraform),
            arguments: Vec::new(),
            withheld: Vec::new(),
            no_blocks: None,
            is_root_certain: true,
            kind: ImportKind::Command,
            address: String::new(),
            id: String::new(),
            missing: Some("the root module, as a caller of this one does not parse".to_owned()),
        }
    }
}
