//! Pairs: something that a parent lists inline and that is also a resource of its own.
//! docs/pairs.md is the reference.

mod check;
mod fold;
mod format;
mod import_id;
mod parse;
mod pieces;
mod repeats;
mod rivals;
mod split;
mod twins;

pub use format::Pair;
pub use parse::pair;

use crate::kit::Codemod;

/// The option that moves the resources into the parent instead.
const FOLD: &str = "fold";

/// What `explain` prints for pairs that have no README.
pub fn summaries(pairs: &[Pair]) -> String {
    let summary =
        |it: &Pair| format!("`{}` and {} undo each other.\n", it.inline, it.child().type_name);
    pairs.iter().map(summary).collect()
}

/// `codemod`, which checks `pairs` too.
pub fn added_to(codemod: Codemod, pairs: Vec<Pair>) -> Codemod {
    if pairs.is_empty() {
        return codemod;
    }
    let Codemod { name, mut triggers, check: check_rules, .. } = codemod;
    triggers.extend(pairs.iter().flat_map(Pair::triggers));
    let offers_fold = pairs.iter().any(|it| it.fold == format::Fold::Optional);
    let (own_name, types) = (name.clone(), import_id::types(&pairs));
    let check = Codemod::new(&name, "", move |context| {
        pairs.iter().flat_map(|pair| check::findings(context, &own_name, pair)).collect()
    })
    .check;
    Codemod {
        name,
        triggers,
        types,
        options: if offers_fold { &[FOLD] } else { &[] },
        check: Box::new(move |context| {
            check_rules(context).into_iter().chain(check(context)).collect()
        }),
        ..codemod
    }
}
