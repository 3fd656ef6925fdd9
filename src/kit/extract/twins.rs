//! A resource that already stands for the same object as a block.

use super::Extraction;
use crate::syntax::Expr;
use crate::terraform::{Env, Nested, Referrer};

/// `None` if none of `blocks` is known to have the key of `rival`. Else whether that block's other
/// arguments are the rival's too, so that the two do not fight.
pub fn twin_of<'a>(
    rival: &Referrer<'a>,
    blocks: &[Nested<'a>],
    into: &Extraction<'_>,
) -> Option<bool> {
    blocks.iter().find_map(|block| {
        rival.target.instance.env.expand(block).iter().find_map(|env| {
            let set = block.content.attributes().filter(|it| {
                let value = env.eval(it.value());
                !value.is_null() && value.as_text().as_deref() != Some("")
            });
            let (key, others): (Vec<_>, Vec<_>) = set.partition(|it| into.key.contains(&it.name()));
            let agrees = |it: &crate::syntax::Attribute<'a>| {
                is_same(env, it.value(), rival, into.name_for(it.name()))
            };
            key.iter().any(agrees).then(|| others.iter().all(agrees))
        })
    })
}

fn is_same<'a>(
    env: &Env<'a>,
    ours: Expr<'a>,
    Referrer { instance: rival, .. }: &Referrer<'a>,
    name: &str,
) -> bool {
    let (value, theirs) = (env.eval(ours), rival.argument(name));
    let is_same_attribute = value.origin().zip(theirs.origin()).is_some_and(|(a, b)| {
        std::rc::Rc::ptr_eq(&a.instance, &b.instance) && a.attribute == b.attribute
    });
    is_same_attribute || value.same_as(&theirs)
}
