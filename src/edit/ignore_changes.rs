//! Adds and removes entries of `lifecycle.ignore_changes`, in the list's own style.

use super::Editor;
use super::editor::style_beside;
use crate::syntax::ast::ExprKind;
use crate::syntax::lexer::{Kind, Lexer};
use crate::syntax::{Block, Expr, Item, Span, trivia};

impl<'a> Editor<'a> {
    /// Adds `names` to the resource's `ignore_changes`, under a one-line comment that says why.
    pub fn ignore_changes(
        &mut self,
        resource: Block<'a>,
        names: &[&str],
        why: &str,
    ) -> Result<(), String> {
        let new_attribute = format!("# {why}\nignore_changes = [{}]", names.join(", "));
        let Some(lifecycle) = resource.block("lifecycle") else {
            self.add_block(resource, &format!("lifecycle {{\n{new_attribute}\n}}"));
            return Ok(());
        };
        let Some(attribute) = lifecycle.attribute("ignore_changes") else {
            match lifecycle.items().next_back() {
                Some(last) => self.insert_paragraph_after(last, &new_attribute),
                None => self.add_attribute(lifecycle, &new_attribute),
            }
            return Ok(());
        };
        let list = attribute.value();
        let ExprKind::Tuple(entries) = &list.node.kind else {
            return Err("`ignore_changes` is not a plain list, so it cannot be extended".to_owned());
        };
        let (file, text) = (list.file, &list.file.text);
        let close = list.span.end - 1;
        let last_end = entries.last().map_or(list.span.start + 1, |last| last.span.end);
        let line_end = trivia::line_end(text, attribute.span.start);
        if trivia::starts_line(text, close) {
            let is_ready = entries.is_empty() || comma_after(list, last_end).is_some();
            if !is_ready {
                self.replace_text(file, Span::at(last_end), ",");
            }
            let indentation =
                match entries.last().filter(|last| trivia::starts_line(text, last.span.start)) {
                    Some(last) => trivia::indentation(text, last.span.start).to_owned(),
                    None => {
                        trivia::indentation(text, close).to_owned()
                            + style_beside(attribute.into()).unit
                    }
                };
            let code = format!("# {why}\n{}{}", names.join(",\n"), if is_ready { "," } else { "" });
            let lines = code.lines().map(|line| format!("{indentation}{line}{line_end}"));
            self.replace_text(
                file,
                Span::at(trivia::line_start(text, close)),
                lines.collect::<String>(),
            );
        } else {
            self.open_up(lifecycle);
            let indentation = style_beside(attribute.into()).indentation;
            let start = Item::from(attribute).extent().start;
            let start = if trivia::starts_line(text, attribute.span.start) {
                attribute.span.start
            } else {
                start
            };
            self.replace_text(file, Span::at(start), format!("# {why}{line_end}{indentation}"));
            let separator = if entries.is_empty() { "" } else { ", " };
            self.replace_text(file, Span::at(last_end), format!("{separator}{}", names.join(", ")));
        }
        Ok(())
    }

    /// Gives the last name of `path` (`a` or `a.b`) a new spelling in each entry that has it.
    pub fn rename_ignored(&mut self, resource: Block<'a>, path: &str, new_name: &str) {
        let list = resource.block("lifecycle").and_then(|block| block.value("ignore_changes"));
        let Some(list) = list else { return };
        for entry in list.node.children() {
            let mut offset = entry.span.start;
            let parts = list.child(entry).text().split(['.', '[', ']', '"']).map(|part| {
                let span = Span::new(offset, offset + part.len());
                offset = span.end + 1;
                (part, span)
            });
            let mut names = parts.filter(|(part, _)| !part.chars().all(|c| c.is_ascii_digit()));
            let last = path.split('.').try_fold(Span::default(), |_, wanted| {
                names.next().filter(|(name, _)| *name == wanted).map(|(_, span)| span)
            });
            if let Some(span) = last {
                self.replace_text(list.file, span, new_name);
            }
        }
    }

    /// Takes the entries for these arguments out of `ignore_changes`, and returns their comments.
    pub fn stop_ignoring(&mut self, resource: Block<'a>, names: &[&str]) -> Vec<&'a str> {
        let lifecycle = resource.block("lifecycle");
        let Some((lifecycle, attribute)) =
            lifecycle.and_then(|block| Some((block, block.attribute("ignore_changes")?)))
        else {
            return Vec::new();
        };
        let list = attribute.value();
        let ExprKind::Tuple(entries) = &list.node.kind else {
            return Vec::new();
        };
        let goes = |index: usize| {
            let path = list.child(&entries[index]).bare_text();
            names.contains(&path.split(['.', '[']).next().unwrap_or(path))
        };
        let going: Vec<usize> = (0..entries.len()).filter(|&index| goes(index)).collect();
        let text = &list.file.text;
        let last_kept = (0..entries.len()).rfind(|&index| !goes(index));
        let removed = match last_kept {
            _ if going.is_empty() => Vec::new(),
            Some(last_kept) => going
                .into_iter()
                .map(|index| self.remove_entry(list, index, index > last_kept))
                .collect(),
            None => {
                let extent = Item::from(attribute).extent();
                let comments_in = |span: Span| trivia::comments(text, span).len();
                let is_alone = lifecycle.items().count() == 1
                    && comments_in(Item::from(lifecycle).extent()) == comments_in(extent);
                self.remove(if is_alone { Item::from(lifecycle) } else { Item::from(attribute) });
                vec![extent]
            }
        };
        let comments = removed.into_iter().flat_map(|span| trivia::comments(text, span));
        comments.map(|comment| comment.of(text)).collect()
    }

    /// Removes one entry of a list that keeps others, and returns what went.
    fn remove_entry(&mut self, list: Expr<'a>, index: usize, is_at_end: bool) -> Span {
        let (text, entries) = (&list.file.text, list.node.children());
        let entry = entries[index].span;
        let previous_end =
            index.checked_sub(1).map_or(list.span.start + 1, |before| entries[before].span.end);
        let comma = comma_after(list, entry.end);
        let end = comma.map_or(entry.end, |comma| comma.end);
        let line_end =
            trivia::trailing_comments(text, end).last().map_or(end, |comment| comment.end);
        if trivia::starts_line(text, entry.start)
            && text[line_end..trivia::next_line(text, line_end)].trim().is_empty()
        {
            let leading = trivia::leading_comments(text, Span::new(previous_end, entry.start));
            let span = Span::new(leading.first().unwrap_or(&entry).start, line_end);
            self.remove_lines(list.file, span);
            return span;
        }
        let span = if is_at_end && text[previous_end..entry.start].trim() == "," {
            Span::new(previous_end, entry.end)
        } else if text[end..].trim_start_matches([' ', '\t']).starts_with(['\r', '\n']) {
            Span::new(text[..entry.start].trim_end_matches([' ', '\t']).len(), end)
        } else {
            Span::new(entry.start, text.len() - text[end..].trim_start_matches([' ', '\t']).len())
        };
        self.replace_text(list.file, span, "");
        span
    }
}

fn comma_after(list: Expr<'_>, offset: usize) -> Option<Span> {
    let mut tokens =
        Lexer::over(&list.file.text, Span::new(offset, list.span.end - 1)).map_while(Result::ok);
    let next = tokens.find(|token| !matches!(token.kind, Kind::Comment | Kind::Newline))?;
    (next.kind == Kind::Comma).then_some(next.span)
}
