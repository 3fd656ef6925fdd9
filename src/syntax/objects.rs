//! Reads `name = [{ ... }]`, and an object in JSON, as the nested blocks that they stand for.

use super::ast::{self, ExprKind};
use super::{Attribute, Block, Item, Span};

impl<'a> Attribute<'a> {
    /// Empty unless every element is an object whose keys are written out.
    pub fn as_blocks(self) -> impl Iterator<Item = Block<'a>> {
        let blocks = self.node.blocks.get_or_init(|| {
            let value = self.node.value.unwrapped();
            let objects = match &value.kind {
                ExprKind::Tuple(elements) => elements.as_slice(),
                _ if self.file.is_json() => std::slice::from_ref(value),
                _ => &[],
            };
            let block = |object| block_of(&self.file.text, self.node.name, object);
            objects.iter().map(block).collect::<Option<_>>().unwrap_or_default()
        });
        blocks.iter().map(move |block| self.child(block))
    }
}

impl Block<'_> {
    /// Whether it is written as an object, which has commas and takes every argument.
    pub fn is_object(self) -> bool {
        self.span.start == self.open
    }
}

impl Item<'_> {
    /// Whether it is such an object, or an argument in one.
    pub fn is_in_objects(self) -> bool {
        self.as_block().into_iter().chain(self.parent()).any(Block::is_object)
    }
}

fn block_of(text: &str, name: Span, object: &ast::Expr) -> Option<ast::Block> {
    let ExprKind::Object(pairs) = &object.kind else { return None };
    let attribute = |(key, value): &(ast::Expr, ast::Expr)| {
        let spelled = key.as_string()?;
        let start = key.span.start + key.span.of(text).find(spelled)?;
        let span = Span::new(key.span.start, value.span.end);
        let name = Span::new(start, start + spelled.len());
        Some(ast::Item::Attribute(ast::Attribute::new(span, name, value.clone())))
    };
    let items = pairs.iter().map(attribute).collect::<Option<_>>()?;
    let span = object.span;
    Some(ast::Block { span, kind: name, labels: Vec::new(), open: span.start, items })
}
