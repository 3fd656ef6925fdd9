//! What a unit's files say once its includes are merged, or what `terragrunt render` says instead.

use super::config::Config;
use super::template::{self, GAP};
use super::{Input, Unread};
use crate::syntax::{Block, File, Item, Span};
use indexmap::IndexMap;
use std::sync::Arc;

/// The place in a Terragrunt file that a generated file comes from.
pub type Origin = (Arc<File>, Span);

#[derive(Clone, Default)]
pub struct Merged {
    /// If it is unknown, its `prefix` is all of it, with a gap for each unknown part.
    pub source: Input,
    pub inputs: Input,
    pub generate: IndexMap<String, (Input, Option<Origin>)>,
    pub extra_arguments: IndexMap<String, Input>,
    pub hooks: IndexMap<String, Input>,
    pub unread: Vec<Unread>,
}

impl Merged {
    pub(super) fn of(config: &Config<'_>) -> Self {
        let mut settings = Self::own(config);
        for include in config.includes().iter().rev() {
            let strategy = config.eval(include.block.value("merge_strategy"));
            match (&include.config, strategy.as_text()) {
                (Err(unread), _) => {
                    let inputs = Input::unknown("a Terragrunt include that cannot be read");
                    settings.inputs = inputs.merged(settings.inputs, false);
                    settings.unread.push(unread.clone());
                }
                (Ok(_), Some("no_merge")) => {}
                (Ok(included), strategy) => {
                    settings = Self::own(included).merged(settings, strategy == Some("deep"));
                }
            }
        }
        settings
    }

    fn own(config: &Config<'_>) -> Self {
        let mut own = Self { inputs: config.argument("inputs"), ..Self::default() };
        for item in config.items() {
            match (item.name(), item) {
                ("terraform", Item::Block(block)) => own.add_terraform(config, block),
                ("generate", item) => own.add_generate(config, item),
                _ => {}
            }
        }
        own
    }

    fn add_terraform<'a>(&mut self, config: &Config<'a>, terraform: Block<'a>) {
        self.source = config.eval(terraform.value("source"));
        if let (Input::Unknown { prefix, .. }, Some(source)) =
            (&mut self.source, terraform.value("source"))
        {
            *prefix = template::sketch(config, source);
        }
        for block in terraform.blocks() {
            let blocks = match block.kind() {
                "extra_arguments" => &mut self.extra_arguments,
                "before_hook" => &mut self.hooks,
                _ => continue,
            };
            blocks.insert(block.label(0).to_owned(), config.arguments(block.items()));
        }
    }

    /// It is a block for one file, or an argument with a map of them.
    fn add_generate<'a>(&mut self, config: &Config<'a>, item: Item<'a>) {
        let origin = |span: Span| Some((config.file.clone(), span));
        match item {
            Item::Block(block) => {
                let contents = block.value("contents").map(|it| template::sketch(config, it));
                let contents = contents.filter(|text| text != GAP).map(Input::Text);
                let contents = Input::map(contents.map(|it| ("contents".to_owned(), it)));
                let settings = config.arguments(block.items()).merged(contents, false);
                self.generate.insert(block.label(0).to_owned(), (settings, origin(block.header())));
            }
            Item::Attribute(attribute) => {
                let all = config.eval(Some(attribute.value()));
                self.unread.extend(all.gap().map(|cause| Unread::GeneratedPath(cause.to_owned())));
                for (label, settings) in all.entries().into_iter().flatten() {
                    self.generate.insert(label.clone(), (settings.clone(), origin(attribute.span)));
                }
            }
        }
    }

    fn merged(mut self, later: Self, is_deep: bool) -> Self {
        if later.source != Input::Null {
            self.source = later.source;
        }
        self.inputs = self.inputs.merged(later.inputs, is_deep);
        self.generate.extend(later.generate);
        self.extra_arguments.extend(later.extra_arguments);
        self.hooks.extend(later.hooks);
        self.unread.extend(later.unread);
        self
    }

    /// What `include.NAME` and `read_terragrunt_config` give, but for the locals.
    pub(super) fn exposed(self) -> Input {
        let part = |name: &str, value: Input| (name.to_owned(), value);
        let elsewhere = |name: &str| part(name, Input::unknown(format!("another file's {name}")));
        let source = self.source.gap().map(Input::unknown).unwrap_or(self.source);
        let terraform = [part("source", source)].into();
        let gap = Some("a part of another file's terraform block".to_owned());
        let generate = self.generate.into_iter().map(|(label, (settings, _))| (label, settings));
        let parts = [
            part("inputs", self.inputs),
            part("terraform", Input::Map { entries: terraform, gap }),
            part("generate", Input::map(generate)),
        ];
        let others = ["dependency", "dependencies", "feature", "remote_state", "iam_role"];
        Input::map(parts.into_iter().chain(others.map(elsewhere)))
    }

    /// Takes all from the JSON of `terragrunt render`, except the order of the blocks.
    pub(super) fn replaced_by(mut self, rendered: &Input) -> Self {
        let blocks = |all: Input| all.entries().cloned().unwrap_or_default();
        let terraform = rendered.setting("terraform");
        let mut extra_arguments = IndexMap::from_iter(blocks(terraform.setting("extra_arguments")));
        extra_arguments.sort_by_cached_key(|label, _| self.extra_arguments.get_index_of(label));
        let generate = blocks(rendered.setting("generate")).into_iter().map(|(label, settings)| {
            let origin = self.generate.swap_remove(&label).and_then(|(_, origin)| origin);
            (label, (settings, origin))
        });
        Self {
            source: terraform.setting("source"),
            generate: generate.collect(),
            inputs: without_mocks(rendered, &self.inputs),
            extra_arguments,
            hooks: IndexMap::from_iter(blocks(terraform.setting("before_hook"))),
            unread: Vec::new(),
        }
    }
}

/// Where a dependency has no outputs yet, Terragrunt renders its `mock_outputs` in their place.
fn without_mocks(rendered: &Input, as_written: &Input) -> Input {
    let dependencies = rendered.setting("dependency");
    let mocks = dependencies.entries().into_iter().flatten();
    let mocks: Vec<Input> = mocks.map(|(_, it)| it.setting("mock_outputs")).collect();
    let holds_a_mock = |part: &Input| {
        let is_in_part = |mock: &Input| match (part, mock) {
            (Input::Text(text), Input::Text(mock)) if !mock.is_empty() => text.contains(mock),
            (_, Input::Null) => false,
            _ => part == mock,
        };
        mocks.iter().any(|all| all.any(&is_in_part))
    };
    let inputs = rendered.setting("inputs");
    Input::map(inputs.entries().into_iter().flatten().map(|(name, value)| {
        let is_written_out = as_written.get(name).is_some_and(|it| it == *value);
        match is_written_out || !value.any(&holds_a_mock) {
            true => (name.clone(), value.clone()),
            false => (
                name.clone(),
                Input::unknown(format!("the input {name}, which may be a mock output")),
            ),
        }
    }))
}
