//! Types a module out with random spacing, line ends and comments, wherever HCL allows them.

use super::Dice;
use super::model::{Item, STRIPPED, Value};

/// Badly formatted code that no fix has a reason to touch.
pub const BYSTANDER: &str = "locals   {\r\n\tq=1 #x \n\n\n      longer  =  [ 1 ,2 ]   \n}";
pub const HEREDOC_BODY: &str = "     verbatim  = {  # \"${var.name}  ";

struct Typist<'a> {
    dice: Dice<'a>,
    text: String,
    unit: &'static str,
    line_ends: &'static [&'static str],
    depth: usize,
    comments: usize,
    /// Whether what is being typed may be stripped, and its comments with it.
    is_doomed: bool,
}

pub fn type_out(module: &[Item], mut dice: Dice<'_>) -> String {
    let mut typist = Typist {
        text: if dice.one_in(8) { "\u{feff}" } else { "" }.to_owned(),
        unit: dice.pick(&["  ", "    ", "\t"]),
        line_ends: dice.pick(&[&["\n"][..], &["\n"], &["\r\n"], &["\n", "\r\n"]]),
        dice,
        depth: 0,
        comments: 0,
        is_doomed: false,
    };
    for item in module {
        if typist.dice.one_in(4) {
            typist.put(BYSTANDER);
            typist.end_line();
        }
        typist.line_of(item);
    }
    if typist.dice.one_in(4) {
        typist.text.truncate(typist.text.trim_end().len());
    }
    typist.text
}

impl Typist<'_> {
    fn put(&mut self, text: &str) {
        if self.text.ends_with('\n') {
            self.text += &self.unit.repeat(self.depth);
        }
        self.text += text;
    }

    fn end_line(&mut self) {
        self.text += self.dice.pick(self.line_ends);
    }

    fn comment(&mut self, opener: &str) {
        self.comments += 1;
        let word = if self.is_doomed { "gone" } else { "note" };
        self.put(&format!("{opener} {word}{}: a = {{ \"", self.comments));
    }

    /// The space between two tokens of a line.
    fn gap(&mut self, usual: &str) {
        match self.dice.below(24) {
            0..21 if !usual.is_empty() => self.put(usual),
            0..21 => {}
            21 | 22 => self.put(self.unit),
            _ => {
                self.put(" ");
                self.comment("/*");
                self.put(" */ ");
            }
        }
    }

    fn finish_line(&mut self) {
        if self.text.ends_with('\n') {
            return;
        }
        match self.dice.below(10) {
            0..7 => {}
            7 => self.gap(" "),
            _ => {
                let opener = self.dice.pick(&[" #", "  //"]);
                self.comment(opener);
            }
        }
        self.end_line();
    }

    fn lines_between(&mut self) {
        while self.dice.one_in(4) {
            match self.dice.below(5) {
                0 | 1 => {}
                2 | 3 => self.comment("#"),
                _ => {
                    self.comment("/*");
                    self.end_line();
                    self.text += "   verbatim */";
                }
            }
            self.end_line();
        }
    }

    /// Types `item`, and anything else in `around`, knowing whether it may be stripped.
    fn within(&mut self, is_doomed: bool, around: impl FnOnce(&mut Self)) {
        let outer = self.is_doomed;
        self.is_doomed |= is_doomed;
        around(self);
        self.is_doomed = outer;
    }

    fn line_of(&mut self, item: &Item) {
        self.within(is_doomed(item), |this| {
            this.lines_between();
            this.gap("");
            this.item(item);
            this.finish_line();
        });
    }

    fn item(&mut self, item: &Item) {
        match item {
            Item::Attribute(name, value) => self.assignment(name, value),
            Item::Block(header, items) => self.block(header, items),
        }
    }

    fn assignment(&mut self, name: &str, value: &Value) {
        self.put(name);
        self.gap(" ");
        self.put("=");
        self.gap(" ");
        self.value(value);
    }

    fn block(&mut self, header: &str, items: &[Item]) {
        let header = if self.dice.one_in(8) { &header.replace('"', "") } else { header };
        self.put(header);
        self.gap(" ");
        self.put("{");
        let fits = |item: &Item| matches!(item, Item::Attribute(_, value) if !matches!(value, Value::Heredoc));
        if items.len() < 2 && items.iter().all(fits) && self.dice.one_in(2) {
            self.within(items.iter().any(is_doomed), |this| {
                for item in items {
                    this.gap(" ");
                    this.item(item);
                }
                this.gap(" ");
            });
        } else {
            self.finish_line();
            self.depth += 1;
            items.iter().for_each(|item| self.line_of(item));
            self.lines_between();
            self.depth -= 1;
            self.gap("");
        }
        self.put("}");
    }

    /// The space between two tokens inside brackets, where a line may end.
    fn loose_gap(&mut self, usual: &str, breaks: bool) {
        if breaks != self.dice.one_in(8) {
            self.finish_line();
            self.lines_between();
            self.gap("");
        } else {
            self.gap(usual);
        }
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Atom(text) => self.put(text),
            Value::Heredoc => {
                let opener = self.dice.pick(&["<<END", "<<-END"]);
                self.put(opener);
                for line in [HEREDOC_BODY, "", "END"] {
                    self.end_line();
                    self.text += line;
                }
                self.end_line();
            }
            Value::List(items) => self.sequence("[", items, "]"),
            Value::Call(name, arguments) => self.sequence(&format!("{name}("), arguments, ")"),
            Value::Map(pairs) => self.map(pairs),
            Value::Conditional(parts) => {
                let is_wrapped = self.dice.one_in(3);
                self.put(if is_wrapped { "(" } else { "" });
                self.depth += usize::from(is_wrapped);
                for (operator, part) in ["", "?", ":"].into_iter().zip(parts.iter()) {
                    match is_wrapped {
                        true => self.loose_gap(" ", true),
                        false => self.gap(if operator.is_empty() { "" } else { " " }),
                    }
                    self.put(operator);
                    self.gap(if operator.is_empty() { "" } else { " " });
                    self.value(part);
                }
                self.depth -= usize::from(is_wrapped);
                if is_wrapped {
                    self.loose_gap("", true);
                    self.put(")");
                }
            }
        }
    }

    fn sequence(&mut self, open: &str, items: &[Value], close: &str) {
        let breaks = self.dice.one_in(2);
        self.put(open);
        self.depth += 1;
        for (index, item) in items.iter().enumerate() {
            self.loose_gap(if index == 0 { "" } else { " " }, breaks);
            self.value(item);
            if index + 1 < items.len() || self.dice.one_in(2) {
                self.loose_gap("", false);
                self.put(",");
            }
        }
        self.depth -= 1;
        self.loose_gap("", breaks);
        self.put(close);
    }

    fn map(&mut self, pairs: &[(&str, Value)]) {
        let breaks = self.dice.one_in(2);
        self.put("{");
        self.depth += 1;
        self.loose_gap(" ", breaks);
        for (index, (key, value)) in pairs.iter().enumerate() {
            self.assignment(key, value);
            if breaks || matches!(value, Value::Heredoc) {
                self.finish_line();
                self.lines_between();
            } else {
                self.put(if index + 1 < pairs.len() { "," } else { "" });
                self.loose_gap(" ", false);
            }
        }
        self.depth -= 1;
        self.put("}");
    }
}

fn is_doomed(item: &Item) -> bool {
    let is_stripped = |text: &str| STRIPPED.iter().any(|name| text.contains(name));
    match item {
        Item::Attribute("ignore_changes", Value::List(entries)) => {
            entries.iter().any(|entry| matches!(entry, Value::Atom(name) if is_stripped(name)))
        }
        Item::Attribute(name, _) => is_stripped(name),
        Item::Block(header, _) => is_stripped(header),
    }
}
