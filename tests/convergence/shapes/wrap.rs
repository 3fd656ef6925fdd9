//! Puts code into the shapes that have broken rewrites before.

use std::collections::BTreeMap;
use std::path::Path;

use fastrand::Rng;
use regex::{Captures, Regex};
use walkdir::WalkDir;

/// Each `.tf` and `.tfvars` file by its path, from the root module.
#[derive(Clone, PartialEq)]
pub struct Code(pub BTreeMap<String, String>);

const REPETITIONS: [(&str, &str); 4] = [
    ("count = 1", "[0]"),
    ("count = length(\"on\") > 0 ? 1 : 0", "[0]"),
    ("for_each = toset([\"a\"])", "[\"a\"]"),
    ("for_each = { \"a/b\" = 1 }", "[\"a/b\"]"),
];
const CALLS: [&str; 4] =
    ["", "count = 1", "for_each = toset([\"a\"])", "depends_on = [terraform_data.first]"];

fn pattern(text: &str) -> Regex {
    Regex::new(text).unwrap()
}

impl Code {
    pub fn read(dir: &Path) -> Self {
        let files = WalkDir::new(dir).into_iter().map(|entry| entry.unwrap().into_path());
        let is_code = |path: &std::path::PathBuf| {
            path.extension().is_some_and(|it| it == "tf" || it == "tfvars")
        };
        let entry = |path: std::path::PathBuf| {
            let name = path.strip_prefix(dir).unwrap().to_str().unwrap().to_owned();
            (name, std::fs::read_to_string(&path).unwrap())
        };
        Self(files.filter(is_code).map(entry).collect())
    }

    pub fn has(&self, wanted: &Regex) -> bool {
        self.0.values().any(|text| wanted.is_match(text))
    }

    /// Gives about half of the single resources a `count` or `for_each` of one instance.
    pub fn repeat(&mut self, random: &mut Rng) {
        let (resource, repeated) = (
            pattern(r#"(?ms)^resource "(\w+)" "(\w+)" \{\n.*?^\}"#),
            pattern(r"(?m)^  (count|for_each) +="),
        );
        for (name, text) in self.0.clone() {
            for found in resource.captures_iter(&text).filter(|it| !repeated.is_match(&it[0])) {
                let Some((line, index)) = REPETITIONS.get(random.usize(..2 * REPETITIONS.len()))
                else {
                    continue;
                };
                let header = format!("resource \"{}\" \"{}\" {{\n", &found[1], &found[2]);
                let reference = pattern(&format!(r"([^.\w]{}\.{})(\W)", &found[1], &found[2]));
                let neighbours = self
                    .0
                    .iter_mut()
                    .filter(|(other, _)| Path::new(other).parent() == Path::new(&name).parent());
                for (_, text) in neighbours {
                    let indexed = reference
                        .replace_all(text, |it: &Captures| format!("{}{index}{}", &it[1], &it[2]));
                    *text = indexed.replace(&header, &format!("{header}  {line}\n\n"));
                }
            }
        }
    }

    /// Adds an output that fails if the attribute is null.
    pub fn read_attribute(&mut self, module: &str, address: &str, attribute: &str) {
        let value = format!("[for it in [{address}.{attribute}] : it if it != null][0]");
        let name = Path::new(module)
            .join("reader.tf")
            .to_str()
            .unwrap()
            .trim_start_matches("./")
            .to_owned();
        self.0.insert(name, format!("output \"reader\" {{\n  value = {value}\n}}\n"));
    }

    /// Adds a second var file that turns every switch of the root over, and returns its lines.
    pub fn add_environment(&mut self) -> String {
        let switch = pattern(r#"(?m)^variable "(\w+)" \{[^}]*default += (true|false)\b"#);
        let in_root = self.0.iter().filter(|(name, _)| !name.contains('/'));
        let switches = in_root.flat_map(|(_, text)| switch.captures_iter(text));
        let lines: String =
            switches.map(|it| format!("{} = {}\n", &it[1], &it[2] == "false")).collect();
        self.0.insert("other.tfvars".to_owned(), lines.clone());
        lines
    }

    /// Moves all of it into a child module.
    pub fn nest(&mut self, random: &mut Rng) {
        let files = std::mem::take(&mut self.0).into_iter();
        self.0 = files.map(|(name, text)| (format!("inner/{name}"), text)).collect();
        let line = CALLS[random.usize(..CALLS.len())];
        let call = format!(
            "resource \"terraform_data\" \"first\" {{}}\n\nmodule \"inner\" {{\n  source = \"./inner\"\n\n  {line}\n}}\n"
        );
        self.0.insert("main.tf".to_owned(), call);
    }

    /// As a module of a larger root, whose one provider then serves it.
    pub fn without_providers(&self) -> Self {
        let provider = pattern(r#"(?ms)^provider "aws" \{(\}|\n.*?^\})"#);
        Self(
            self.0
                .iter()
                .map(|(name, text)| (name.clone(), provider.replace_all(text, "").into_owned()))
                .collect(),
        )
    }
}
