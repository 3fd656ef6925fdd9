//! The tree that the rest of the crate reads. Spans point into the original text.

use super::Span;
use compact_str::CompactString;
pub use hcl_edit::expr::{BinaryOperator, UnaryOperator};
use std::sync::OnceLock;

#[derive(Debug)]
pub enum Item {
    Attribute(Attribute),
    Block(Block),
}

#[derive(Debug)]
pub struct Attribute {
    pub span: Span,
    pub name: Span,
    pub value: Expr,
    /// The value read as nested blocks, once something has asked for that.
    pub(super) blocks: OnceLock<Box<[Block]>>,
}

impl Attribute {
    pub(super) fn new(span: Span, name: Span, value: Expr) -> Self {
        Self { span, name, value, blocks: OnceLock::new() }
    }
}

#[derive(Debug)]
pub struct Block {
    pub span: Span,
    pub kind: Span,
    pub labels: Vec<CompactString>,
    /// The offset of `{`. The `}` is the last byte of `span`.
    pub open: usize,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Null,
    Bool(bool),
    Number(f64),
    String(CompactString),
    /// Heredoc text whose exact value depends on whitespace rules that are not modelled.
    Opaque,
    Template(Vec<Expr>),
    /// `(x)`, or `"${x}"`, which also yields `x` unchanged.
    Wrapped(Box<Expr>),
    Tuple(Vec<Expr>),
    Object(Vec<(Expr, Expr)>),
    Variable(CompactString),
    Traversal(Box<Expr>, Vec<Step>),
    Call(Box<Call>),
    Unary(UnaryOperator, Box<Expr>),
    Binary(BinaryOperator, Box<[Expr; 2]>),
    /// The condition, then the two results.
    Conditional(Box<[Expr; 3]>),
    For(Box<For>),
}

#[derive(Clone, Debug)]
pub struct Call {
    pub name: CompactString,
    pub arguments: Vec<Expr>,
    pub expands_last: bool,
}

#[derive(Clone, Debug)]
pub struct For {
    pub key_name: Option<String>,
    pub value_name: String,
    pub collection: Expr,
    pub key: Option<Expr>,
    pub value: Expr,
    pub groups: bool,
    pub condition: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Step {
    /// Where the step ends. It starts where the one before it ends.
    pub end: usize,
    pub kind: StepKind,
}

#[derive(Clone, Debug)]
pub enum StepKind {
    Attribute(CompactString),
    Index(Box<Expr>),
    /// `.0`
    LegacyIndex(u64),
    /// `.*`
    AttributeSplat,
    /// `[*]`
    FullSplat,
}

impl Step {
    /// The name in `.name` or `["name"]`.
    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            StepKind::Attribute(name) => Some(name),
            StepKind::Index(index) => index.as_string(),
            _ => None,
        }
    }
}

impl Expr {
    pub fn unwrapped(&self) -> &Expr {
        match &self.kind {
            ExprKind::Wrapped(inner) => inner.unwrapped(),
            _ => self,
        }
    }

    pub fn as_string(&self) -> Option<&str> {
        match &self.unwrapped().kind {
            ExprKind::String(text) => Some(text),
            _ => None,
        }
    }

    /// The root name and steps of `name.a[b].c`, or of a bare `name`.
    pub fn as_reference(&self) -> Option<(&str, &[Step])> {
        match &self.unwrapped().kind {
            ExprKind::Variable(name) => Some((name, &[])),
            ExprKind::Traversal(root, steps) => match &root.kind {
                ExprKind::Variable(name) => Some((name, steps)),
                _ => None,
            },
            _ => None,
        }
    }

    /// `name`, if this is exactly `root.name`.
    pub fn as_member_of(&self, root: &str) -> Option<&str> {
        match self.as_reference()? {
            (found, [step]) if found == root => step.name(),
            _ => None,
        }
    }

    pub fn children(&self) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::Template(items) | ExprKind::Tuple(items) => items.iter().collect(),
            ExprKind::Call(call) => call.arguments.iter().collect(),
            ExprKind::Wrapped(inner) | ExprKind::Unary(_, inner) => vec![inner],
            ExprKind::Object(pairs) => pairs.iter().flat_map(|(k, v)| [k, v]).collect(),
            ExprKind::Binary(_, operands) => operands.iter().collect(),
            ExprKind::Conditional(parts) => parts.iter().collect(),
            ExprKind::Traversal(root, steps) => {
                let indexes = steps.iter().filter_map(|step| match &step.kind {
                    StepKind::Index(index) => Some(&**index),
                    _ => None,
                });
                std::iter::once(&**root).chain(indexes).collect()
            }
            ExprKind::For(each) => std::iter::once(&each.collection)
                .chain(&each.key)
                .chain([&each.value])
                .chain(&each.condition)
                .collect(),
            _ => Vec::new(),
        }
    }

    /// Every reference in this expression, except those to its own `for` variables.
    pub fn references(&self) -> Vec<&Expr> {
        let mut found = Vec::new();
        self.collect_references(&mut Vec::new(), &mut found);
        found
    }

    fn collect_references<'a>(&'a self, bound: &mut Vec<&'a str>, found: &mut Vec<&'a Expr>) {
        let outer = bound.len();
        let mut children = self.children().into_iter();
        match (&self.kind, self.as_reference()) {
            (ExprKind::For(each), _) => {
                children.next();
                each.collection.collect_references(bound, found);
                bound.extend(each.key_name.as_deref());
                bound.push(&each.value_name);
            }
            (ExprKind::Variable(_) | ExprKind::Traversal(..), Some((root, _))) => {
                children.next();
                if !bound.contains(&root) {
                    found.push(self);
                }
            }
            _ => {}
        }
        for child in children {
            child.collect_references(bound, found);
        }
        bound.truncate(outer);
    }
}
