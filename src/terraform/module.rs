//! One module's declarations. Only files that mention what is asked for get parsed.

use super::source::Source;
use super::{Declaration, Problem, Session};
use crate::syntax::{Block, Expr, File, Item};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The declarations of one kind and type.
#[derive(Default)]
pub struct Declarations<'a> {
    pub all: Vec<&'a Declaration<'a>>,
    by_name: HashMap<&'a str, usize>,
}

struct Calls<'a> {
    sources: HashMap<&'a str, PathBuf>,
    by_source: HashMap<PathBuf, Vec<&'a Declaration<'a>>>,
}

pub struct Module<'a> {
    pub session: &'a Session<'a>,
    source: &'a Source,
    declarations: RefCell<HashMap<(String, String), Rc<Declarations<'a>>>>,
    locals: OnceCell<HashMap<&'a str, Expr<'a>>>,
    settings: OnceCell<Vec<Block<'a>>>,
    providers: OnceCell<Vec<Block<'a>>>,
    calls: OnceCell<Calls<'a>>,
    is_broken: Cell<bool>,
}

impl<'a> Module<'a> {
    pub(super) fn new(session: &'a Session<'a>, source: &'a Source) -> Self {
        Self {
            session,
            source,
            declarations: RefCell::default(),
            locals: OnceCell::new(),
            settings: OnceCell::new(),
            providers: OnceCell::new(),
            calls: OnceCell::new(),
            is_broken: Cell::new(false),
        }
    }

    pub fn dir(&self) -> &'a Path {
        &self.source.dir
    }

    pub fn files(&self) -> impl Iterator<Item = &'a File> + use<'a> {
        self.source.files.iter().map(|file| &**file)
    }

    /// Whether something that was asked for did not parse.
    pub fn is_broken(&self) -> bool {
        self.is_broken.get()
    }

    /// The top-level items that `wanted` picks by type and first label, in files that hold `word`.
    pub fn select(&self, word: &str, wanted: impl Fn(&str, &str) -> bool) -> Vec<Item<'a>> {
        let mut items = Vec::new();
        for file in self.files().filter(|file| file.may_mention(word)) {
            match file.select(&wanted) {
                Ok(found) => items.extend(found),
                Err(error) => {
                    self.is_broken.set(true);
                    self.session.report(Problem::syntax(file, error));
                }
            }
        }
        items
    }

    /// `type_name` is empty for the kinds that have none.
    fn blocks(&self, kind: &str, type_name: &str) -> Vec<Block<'a>> {
        let word = if type_name.is_empty() { kind } else { type_name };
        let items = self.select(word, |found, label| {
            found == kind && (type_name.is_empty() || label == type_name)
        });
        items.into_iter().filter_map(Item::as_block).collect()
    }

    /// The `resource` or `data` blocks of a type, or (with no type) the `module` blocks and so on.
    pub fn declarations(&self, kind: &str, type_name: &str) -> Rc<Declarations<'a>> {
        let key = (kind.to_owned(), type_name.to_owned());
        if let Some(found) = self.declarations.borrow().get(&key) {
            return found.clone();
        }
        let mut merged: Vec<Declaration<'a>> = Vec::new();
        let mut by_name: HashMap<&'a str, usize> = HashMap::new();
        for block in self.blocks(kind, type_name) {
            let declaration = Declaration { block, overrides: Vec::new() };
            let index = *by_name.entry(declaration.name()).or_insert(merged.len());
            match merged.get_mut(index) {
                Some(base) if block.file.is_override() => base.overrides.push(block),
                Some(_) if kind == "resource" => {
                    let message =
                        format!("{} is declared twice in this module", declaration.address());
                    self.session.report(Problem {
                        file: block.file,
                        span: block.header(),
                        message,
                    });
                }
                Some(_) => {}
                None => merged.push(declaration),
            }
        }
        let all = self.session.arenas.declarations.alloc_extend(merged).iter().collect();
        let declarations = Rc::new(Declarations { all, by_name });
        self.declarations.borrow_mut().insert(key, declarations.clone());
        declarations
    }

    pub fn declaration(
        &self,
        kind: &str,
        type_name: &str,
        name: &str,
    ) -> Option<&'a Declaration<'a>> {
        let declarations = self.declarations(kind, type_name);
        declarations.by_name.get(name).map(|&index| declarations.all[index])
    }

    pub fn resources(&self, type_name: &str) -> Vec<&'a Declaration<'a>> {
        self.declarations("resource", type_name).all.clone()
    }

    pub fn local(&self, name: &str) -> Option<Expr<'a>> {
        let locals = self.locals.get_or_init(|| {
            let attributes = self.blocks("locals", "").into_iter().flat_map(Block::attributes);
            attributes.map(|attribute| (attribute.name(), attribute.value())).collect()
        });
        locals.get(name).copied()
    }

    /// The expression that `expr` names, through any number of plain `local.name` references.
    pub fn through_locals(&self, expr: Expr<'a>) -> Expr<'a> {
        let next = |current: &Expr<'a>| self.local(current.node.as_member_of("local")?);
        std::iter::successors(Some(expr), next).take(32).last().unwrap_or(expr).unwrapped()
    }

    /// The `terraform` blocks.
    pub fn settings(&self) -> &[Block<'a>] {
        self.settings.get_or_init(|| self.blocks("terraform", ""))
    }

    pub fn providers(&self) -> &[Block<'a>] {
        self.providers.get_or_init(|| self.blocks("provider", ""))
    }

    pub fn has_backend(&self) -> bool {
        self.settings()
            .iter()
            .any(|settings| settings.block("backend").or(settings.block("cloud")).is_some())
    }

    fn calls(&self) -> &Calls<'a> {
        self.calls.get_or_init(|| {
            let mut calls = Calls { sources: HashMap::new(), by_source: HashMap::new() };
            for &call in &self.declarations("module", "").all {
                if let Some(dir) = local_source(call)
                    .and_then(|source| self.dir().join(source).canonicalize().ok())
                {
                    calls.by_source.entry(dir.clone()).or_default().push(call);
                    calls.sources.insert(call.name(), dir);
                }
            }
            calls
        })
    }

    /// The folder that a `module` block loads, if it is local and exists.
    pub fn called_dir(&self, call: &Declaration<'a>) -> Option<&Path> {
        self.calls().sources.get(call.name()).map(PathBuf::as_path)
    }

    pub fn calls_to(&self, dir: &Path) -> &[&'a Declaration<'a>] {
        self.calls().by_source.get(dir).map_or(&[], Vec::as_slice)
    }

    /// The `module` blocks whose source is a path, with that path.
    pub fn local_calls(&self) -> Vec<(&'a Declaration<'a>, &'a str)> {
        let calls = self.declarations("module", "");
        calls.all.iter().filter_map(|&call| Some((call, local_source(call)?))).collect()
    }
}

fn local_source<'a>(call: &Declaration<'a>) -> Option<&'a str> {
    let source = call.value("source")?.node.as_string()?;
    (source.starts_with("./") || source.starts_with("../") || source == "..").then_some(source)
}
