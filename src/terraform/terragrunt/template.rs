//! The text of a template of which some parts are unknown.

use super::config::Config;
use crate::syntax::ast::{self, ExprKind};
use crate::syntax::lexer::{Kind, Lexer};
use crate::syntax::{Expr, File};
use crate::terraform::{Env, Value, load};

/// Stands for each unknown part. In Terraform code it is a name that evaluates to nothing known.
pub const GAP: &str = "a_value_from_terragrunt";

/// Only good for code and paths: the indentation of a `<<-` heredoc stays in.
pub fn sketch<'a>(config: &Config<'a>, expr: Expr<'a>) -> String {
    let mut sketch = Sketch { config, text: String::new() };
    sketch.add(&config.scope.env(), expr, expr);
    sketch.text
}

/// Makes each gap inside a string an interpolation, so that it is not read as text.
pub fn with_gaps_as_references(code: &str) -> String {
    let tokens = Lexer::new(code).map_while(Result::ok);
    let (mut marked, mut copied) = (String::new(), 0);
    for literal in tokens.filter(|token| token.kind == Kind::Literal) {
        marked.push_str(&code[copied..literal.span.start]);
        marked.push_str(&literal.span.of(code).replace(GAP, &format!("${{{GAP}}}")));
        copied = literal.span.end;
    }
    marked + &code[copied..]
}

struct Sketch<'c, 'a> {
    config: &'c Config<'a>,
    text: String,
}

impl<'a> Sketch<'_, 'a> {
    /// `template` is the whole string or heredoc that `expr` is a part of.
    fn add(&mut self, env: &Env<'a>, expr: Expr<'a>, template: Expr<'a>) {
        let known = env.eval(expr).as_text();
        let added = known.map(|text| self.text.push_str(&text)).or_else(|| {
            let session = env.scope.session;
            let mut added = None;
            // Locals may refer to each other in a circle, and templates may read themselves.
            session.metered(|| {
                added = self.add_parts(env, expr, template);
                Value::Null
            });
            added
        });
        if added.is_none() {
            self.text.push_str(GAP);
        }
    }

    fn add_parts(&mut self, env: &Env<'a>, expr: Expr<'a>, template: Expr<'a>) -> Option<()> {
        let mut add = |env: &Env<'a>, inner: &'a ast::Expr| self.add(env, expr.child(inner), expr);
        match &expr.node.kind {
            ExprKind::Opaque => self.text.push_str(&literal(expr, template)?),
            ExprKind::Template(parts) => parts.iter().for_each(|part| add(env, part)),
            ExprKind::Wrapped(inner) => add(env, inner),
            ExprKind::Conditional(parts) => {
                let holds = env.eval(expr.child(&parts[0])).as_bool()?;
                add(env, &parts[if holds { 1 } else { 2 }]);
            }
            ExprKind::Call(call) => match (&*call.name, call.arguments.as_slice()) {
                // This is how the parser spells `%{ for }`.
                ("join", [separator, ast::Expr { kind: ExprKind::For(each), .. }])
                    if separator.as_string() == Some("") && each.condition.is_none() =>
                {
                    for entry in &env.eval(expr.child(&each.collection)).as_exact()?.entries {
                        let mut env = env.bind(&each.value_name, entry.value.clone());
                        if let Some(name) = &each.key_name {
                            env = env.bind(name, entry.key.clone());
                        }
                        add(&env, &each.value);
                    }
                }
                ("templatefile", [path, variables]) => {
                    let [path, variables] = [path, variables].map(|it| env.eval(expr.child(it)));
                    self.add_file(&path.as_text()?, &variables)?;
                }
                _ => return None,
            },
            _ => {
                let local = self.config.module().local(expr.node.as_member_of("local")?)?;
                self.add(&self.config.scope.env(), local, local);
            }
        }
        Some(())
    }

    fn add_file(&mut self, path: &str, variables: &Value<'a>) -> Option<()> {
        let Config { reader, scope, here, .. } = self.config;
        let file = reader.file(&load::cleaned(&here.join(path)))?;
        let code = format!("text = <<END_OF_TEMPLATE\n{}\nEND_OF_TEMPLATE\n", file.shown_text());
        let file: &File = scope.session.arenas.files.alloc(File::new(&file.path, code));
        let template = file.items().ok()?.first()?.as_attribute()?.value();
        let mut env = scope.env();
        for entry in &variables.as_exact()?.entries {
            // A binding's name has to outlive this call, and any that is used is in the file.
            let name = entry.key.as_text()?;
            if let Some(at) = file.text.find(&*name) {
                env = env.bind(&file.text[at..at + name.len()], entry.value.clone());
            }
        }
        self.add(&env, template, template);
        Some(())
    }
}

/// A piece of a heredoc whose exact white space the parser does not work out.
fn literal(piece: Expr<'_>, heredoc: Expr<'_>) -> Option<String> {
    let (whole, all) = (heredoc.text().strip_prefix("<<")?, &piece.file.text);
    let line_after = |newline: usize| heredoc.span.start + "<<".len() + newline + 1;
    let start = piece.span.start.max(line_after(whole.find('\n')?));
    let end = piece.span.end.min(line_after(whole.rfind('\n')?));
    let mut text = all.get(start..end).unwrap_or_default();
    if all[..start].ends_with("~}") {
        text = text.trim_start_matches([' ', '\t']);
        text = text.strip_prefix("\r\n").or(text.strip_prefix('\n')).unwrap_or(text);
    }
    if ["${~", "%{~"].iter().any(|marker| all[end..].starts_with(marker)) {
        text = text.trim_end_matches([' ', '\t']);
    }
    Some(text.replace("$${", "${").replace("%%{", "%{"))
}
