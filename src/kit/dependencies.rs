//! What Terraform has to create or read before it can evaluate an expression. As in its own graph,
//! every reference counts, whichever branch is taken and however many instances there are.

use super::Refusal;
use crate::syntax::ast::{self, Step, StepKind};
use crate::syntax::{Expr, File, Item};
use crate::terraform::{Declaration, Module, Scope};
use foldhash::HashSet;
use std::collections::VecDeque;
use std::path::Path;
use std::rc::Rc;

/// Fails if `code`, written in place of `at` in `module`, would depend on its own result.
pub fn require_acyclic<'a>(
    module: &'a Module<'a>,
    at: Expr<'a>,
    code: &str,
) -> Result<(), Refusal> {
    let file = File::new(Path::new(""), format!("value = {code}\n"));
    let Some(new) = file.items().ok().and_then(|items| items.first()?.as_attribute()) else {
        return Ok(());
    };
    let mut seen = HashSet::default();
    let callers = module.session.scopes(module);
    let frames = callers.iter().map(|scope| Frame::of(scope)).chain([Frame::top(module)]);
    for frame in frames.filter(|frame| seen.insert(frame.id())) {
        let mut walk = Walk::default();
        walk.refer(&frame, &new.node.value);
        let holds =
            |expr: &Expr<'a>| std::ptr::eq(expr.file, at.file) && expr.span.contains(at.span);
        if walk.any(|node| node.exprs.iter().any(holds) && node.frame.id() == frame.id()) {
            return Err(Refusal::because(format!(
                "`{code}` depends on this value, so a reference to it would make a cycle"
            )));
        }
    }
    Ok(())
}

/// The resources, data sources and remote modules that `resource` waits for, and itself.
pub fn of<'a>(
    scope: &'a Scope<'a>,
    resource: &'a Declaration<'a>,
) -> impl Iterator<Item = &'a Declaration<'a>> {
    let mut walk = Walk::default();
    walk.block(&Frame::of(scope), resource);
    walk.filter_map(|node| node.declaration)
}

/// As `of`, for what these expressions wait for.
pub fn of_expressions<'a>(
    scope: &'a Scope<'a>,
    exprs: &[Expr<'a>],
) -> impl Iterator<Item = &'a Declaration<'a>> + use<'a> {
    let (mut walk, frame) = (Walk::default(), Frame::of(scope));
    exprs.iter().for_each(|expr| walk.refer(&frame, expr.node));
    walk.filter_map(|node| node.declaration)
}

/// A module, as one chain of calls reaches it.
struct Frame<'a> {
    module: &'a Module<'a>,
    caller: Option<(Rc<Frame<'a>>, &'a Declaration<'a>)>,
}

type FrameId<'a> = Vec<*const Declaration<'a>>;

impl<'a> Frame<'a> {
    fn top(module: &'a Module<'a>) -> Rc<Self> {
        Rc::new(Self { module, caller: None })
    }

    fn of(scope: &'a Scope<'a>) -> Rc<Self> {
        let caller = scope.call().map(|call| (Self::of(call.env.scope), call.declaration));
        Rc::new(Self { module: scope.module, caller })
    }

    fn callers(&self) -> impl Iterator<Item = &(Rc<Self>, &'a Declaration<'a>)> {
        std::iter::successors(self.caller.as_ref(), |(frame, _)| frame.caller.as_ref())
    }

    fn id(&self) -> FrameId<'a> {
        self.callers().map(|(_, call)| std::ptr::from_ref(*call)).collect()
    }

    /// `None` for a remote module, and for one that calls itself.
    fn child(self: &Rc<Self>, call: &'a Declaration<'a>) -> Option<Rc<Self>> {
        let module = self.module.session.module(&self.module.called_dir(call)?);
        let is_new = self.callers().all(|(_, outer)| !std::ptr::eq(*outer, call));
        is_new.then(|| Rc::new(Self { module, caller: Some((self.clone(), call)) }))
    }
}

/// Something that Terraform evaluates in one step.
struct Node<'a> {
    frame: Rc<Frame<'a>>,
    exprs: Vec<Expr<'a>>,
    declaration: Option<&'a Declaration<'a>>,
}

#[derive(Default)]
struct Walk<'a> {
    pending: VecDeque<Node<'a>>,
    seen: HashSet<(FrameId<'a>, *const ())>,
}

impl<'a> Iterator for Walk<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        let node = self.pending.pop_front()?;
        node.exprs.iter().for_each(|expr| self.refer(&node.frame, expr.node));
        // All that is in a module waits until its call is expanded.
        if let Some((outer, call)) = &node.frame.caller {
            let expansion = ["source", "count", "for_each", "depends_on"];
            expansion.into_iter().for_each(|name| self.value(outer, call.value(name)));
        }
        Some(node)
    }
}

impl<'a> Walk<'a> {
    fn is_new<T>(&mut self, frame: &Frame<'a>, what: &T) -> bool {
        self.seen.insert((frame.id(), std::ptr::from_ref(what).cast()))
    }

    fn value(&mut self, frame: &Rc<Frame<'a>>, expr: Option<Expr<'a>>) {
        if let Some(expr) = expr.filter(|it| self.is_new(frame, it.node)) {
            self.pending.push_back(Node {
                frame: frame.clone(),
                exprs: vec![expr],
                declaration: None,
            });
        }
    }

    fn block(&mut self, frame: &Rc<Frame<'a>>, declaration: &'a Declaration<'a>) {
        if !self.is_new(frame, declaration) {
            return;
        }
        let blocks = declaration.overrides.iter().chain([&declaration.block]);
        let exprs = blocks.flat_map(|block| block.expressions()).collect();
        let is_made = matches!(declaration.kind(), "resource" | "data" | "module");
        self.pending.push_back(Node {
            frame: frame.clone(),
            exprs,
            declaration: is_made.then_some(declaration),
        });
    }

    fn refer(&mut self, frame: &Rc<Frame<'a>>, expr: &ast::Expr) {
        for (root, steps) in expr.references().into_iter().filter_map(ast::Expr::as_reference) {
            self.follow(frame, root, steps);
        }
    }

    fn follow(&mut self, frame: &Rc<Frame<'a>>, root: &str, steps: &[Step]) -> Option<()> {
        let (module, name) = (frame.module, steps.first()?.name()?);
        match root {
            "count" | "each" | "path" | "self" | "terraform" => {}
            "local" => self.value(frame, module.local(name)),
            "var" => {
                let (outer, call) = frame.caller.as_ref()?;
                self.value(outer, call.value(name));
            }
            "module" => {
                self.call(frame, module.declaration("module", "", name)?, output(&steps[1..]))
            }
            "data" | "ephemeral" => {
                self.block(frame, module.declaration(root, name, steps.get(1)?.name()?)?)
            }
            _ => self.block(frame, module.declaration("resource", root, name)?),
        }
        Some(())
    }

    /// One output of a call, or else all that is in the module.
    fn call(&mut self, frame: &Rc<Frame<'a>>, call: &'a Declaration<'a>, output: Option<&str>) {
        let Some(child) = frame.child(call) else { return self.block(frame, call) };
        let module = child.module;
        if let Some(output) = output.and_then(|name| module.declaration("output", "", name)) {
            return self.block(&child, output);
        }
        if !self.is_new(&child, module) {
            return;
        }
        call.block.attributes().for_each(|input| self.value(frame, Some(input.value())));
        let items = module.files().flat_map(|file| file.items().unwrap_or_default());
        for block in items.filter_map(Item::as_block) {
            let (kind, first, second) = (block.kind(), block.label(0), block.label(1));
            let declaration = match kind {
                "resource" | "data" => module.declaration(kind, first, second),
                "module" | "output" => module.declaration(kind, "", first),
                _ => None,
            };
            match declaration {
                Some(inner) if kind == "module" => self.call(&child, inner, None),
                Some(inner) => self.block(&child, inner),
                None => {}
            }
        }
    }
}

/// The output that the steps after `module.name` single out. A computed index takes the whole module.
fn output(steps: &[Step]) -> Option<&str> {
    let is_constant = |key: &ast::Expr| key.references().is_empty();
    match steps {
        [Step { kind: StepKind::Index(key), .. }, next, ..] if is_constant(key) => next.name(),
        [Step { kind: StepKind::Attribute(name), .. }, ..] => Some(name),
        _ => None,
    }
}
