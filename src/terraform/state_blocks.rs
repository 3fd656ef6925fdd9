//! The addresses that a root's `import`, `moved` and `removed` blocks cover already.

use super::{Declaration, Env, Scope};
use crate::syntax::ast::StepKind;
use crate::syntax::{Expr, File};
use foldhash::HashSet;
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Covered {
    No,
    /// A block names the resource with a key that is not known.
    Maybe,
    Yes,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Part {
    Name(String),
    Key(String),
    UnknownKey,
}

pub struct StateBlocks<'a> {
    root: &'a Scope<'a>,
    /// A `removed` block takes none, and covers every instance.
    has_keys: bool,
    certain: HashSet<Vec<Part>>,
    possible: HashSet<Vec<Part>>,
}

impl<'a> StateBlocks<'a> {
    /// The addresses in this argument of the blocks of this kind.
    pub fn read(root: &'a Scope<'a>, kind: &str, argument: &str) -> Self {
        let mut found = Self {
            root,
            has_keys: kind != "removed",
            certain: HashSet::default(),
            possible: HashSet::default(),
        };
        for block in root.module.blocks(kind) {
            let Some(address) = block.value(argument) else { continue };
            let declaration = Declaration::new(block, Vec::new());
            let instances = root.instances(root.session.arenas.declarations.alloc(declaration));
            for instance in &instances.all {
                let Some(parts) = parts(address, &instance.env) else { continue };
                match instance.existence.is_some() || parts.contains(&Part::UnknownKey) {
                    true => found.possible.insert(parts),
                    false => found.certain.insert(parts),
                };
            }
        }
        found
    }

    pub fn cover(&self, address: &str) -> Covered {
        if self.certain.is_empty() && self.possible.is_empty() {
            return Covered::No;
        }
        let file = File::new(Path::new("address"), format!("address = {address}\n"));
        let items = self.root.session.arenas.files.alloc(file).items().unwrap_or_default();
        let mut wanted =
            items.first().and_then(|it| parts(it.as_attribute()?.value(), &self.root.env()));
        if let Some(wanted) = wanted.as_mut().filter(|_| !self.has_keys) {
            wanted.retain(|part| matches!(part, Part::Name(_)));
        }
        let may_be = |pattern: &[Part], wanted: &[Part]| {
            pattern.len() == wanted.len()
                && pattern.iter().zip(wanted).all(|pair| match pair {
                    (Part::UnknownKey, Part::Key(_)) => true,
                    (a, b) => a == b,
                })
        };
        match wanted {
            Some(wanted) if self.certain.contains(&wanted) => Covered::Yes,
            Some(wanted) if self.possible.iter().any(|it| may_be(it, &wanted)) => Covered::Maybe,
            _ => Covered::No,
        }
    }
}

fn parts<'a>(address: Expr<'a>, env: &Env<'a>) -> Option<Vec<Part>> {
    let (first, steps) = address.node.as_reference()?;
    let mut parts = vec![Part::Name(first.to_owned())];
    for step in steps {
        parts.push(match &step.kind {
            StepKind::Attribute(name) => Part::Name(name.to_string()),
            StepKind::LegacyIndex(index) => Part::Key(index.to_string()),
            StepKind::Index(key) => {
                let key = env.eval(address.child(key)).as_text();
                key.map_or(Part::UnknownKey, |key| Part::Key(key.to_string()))
            }
            StepKind::AttributeSplat | StepKind::FullSplat => return None,
        });
    }
    // `resource.` may stand before the type.
    let names: Vec<usize> =
        (0..parts.len()).filter(|&at| matches!(parts[at], Part::Name(_))).collect();
    if let [calls @ .., prefix, _, _] = &names[..]
        && calls.len() % 2 == 0
        && parts[*prefix] == Part::Name("resource".to_owned())
    {
        parts.remove(*prefix);
    }
    Some(parts)
}
