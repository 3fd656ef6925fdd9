//! Random expressions, well typed or not: an import ID is what `terraform console` says, or unknown.

use std::collections::HashMap;
use std::fmt::Write;
use std::{env, fs};

use fastrand::Rng;

use crate::harness::{Toolchain, Workspace, project_path};

const EXPRESSIONS: usize = 4_000;
const SORTS: [char; 6] = ['S', 'N', 'B', 'L', 'M', 'A'];

struct Grammar(HashMap<char, Vec<String>>);

impl Grammar {
    fn read() -> Self {
        let text = fs::read_to_string(project_path("tests/data/grammar.txt")).unwrap();
        let mut rules: HashMap<char, Vec<String>> = HashMap::new();
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let (sort, forms) = line.split_once(": ").expect(line);
            rules
                .entry(sort.parse().unwrap())
                .or_default()
                .extend(forms.split(" ¦ ").map(String::from));
        }
        Self(rules)
    }

    fn generate(&self, random: &mut Rng, sort: char, depth: u8) -> String {
        let is_leaf = |form: &&String| !form.split('@').skip(1).any(|it| it.starts_with(SORTS));
        let forms =
            self.0[&sort].iter().filter(|it| sort.is_lowercase() || is_leaf(it) == (depth == 0));
        let mut pieces = random.choice(forms.collect::<Vec<_>>()).unwrap().split('@');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let mut sort = piece.chars().next().unwrap();
            if sort == 'A' || (sort.is_uppercase() && random.u8(..10) == 0) {
                sort = random.choice(SORTS).unwrap();
            }
            let depth = random.u8(..depth.max(1));
            text += &(self.generate(random, sort, depth) + &piece[1..]);
        }
        text
    }
}

fn workspace_with(main: &str) -> Workspace {
    let workspace = Workspace::empty(Toolchain::PROVIDER_6);
    fs::copy(project_path("tests/data/variables.tf"), workspace.path("variables.tf")).unwrap();
    workspace.write("main.tf", main);
    workspace
}

fn encoded(expression: &str) -> String {
    format!("urlencode(jsonencode([{expression}]))")
}

fn or_failure(expression: &str) -> String {
    format!("try({}, \"fails\")", encoded(expression))
}

/// The encoded value of each expression, `fails` or `hidden`.
fn ask_terraform(expressions: &[String]) -> Vec<String> {
    let all: Vec<String> = expressions.iter().map(|it| or_failure(it)).collect();
    let workspace = workspace_with(&format!("locals {{\n  all = [\n{}\n]\n}}\n", all.join(",\n")));
    workspace.write(
        "question",
        "[for it in local.all : issensitive(it) ? \"hidden\" : nonsensitive(it)]\n",
    );
    workspace.sh("terraform console -no-color <question >answer");
    let answer = workspace.read("answer");
    let items = answer.lines().filter_map(|line| line.strip_prefix("  ")?.strip_suffix(','));
    items.map(|item| item.trim_matches('"').to_owned()).collect()
}

/// The value of each expression that tfsettle knows, by its position.
fn ask_tfsettle(expressions: impl Iterator<Item = String>) -> HashMap<usize, String> {
    let mut main = String::from("provider \"aws\" {}\n");
    for (index, expression) in expressions.enumerate() {
        let body = format!("autoscaling_group_name = {expression}\ntag {{ key = \"{index}\" }}");
        writeln!(main, "resource \"aws_autoscaling_group_tag\" \"t{index}\" {{\n{body}\n}}")
            .unwrap();
    }
    let workspace = workspace_with(&main);
    let script = workspace.tfsettle(&["imports"]).stdout;
    let commands = script.lines().filter(|line| line.starts_with("terraform import"));
    let ids =
        commands.filter_map(|line| line.rsplit(' ').next()?.trim_matches('\'').split_once(','));
    ids.map(|(value, index)| (index.parse().unwrap(), value.to_owned())).collect()
}

fn differences(seed: u64) -> Vec<String> {
    let (grammar, mut random) = (Grammar::read(), Rng::with_seed(seed));
    let expressions: Vec<String> = (0..EXPRESSIONS)
        .map(|index| {
            grammar.generate(
                &mut random,
                SORTS[index % SORTS.len()],
                1 + (index / SORTS.len() % 4) as u8,
            )
        })
        .collect();
    let expected = ask_terraform(&expressions);
    assert_eq!(expected.len(), EXPRESSIONS);
    let tried = ask_tfsettle(expressions.iter().map(|it| or_failure(it)));
    println!("seed {seed}: tfsettle knows {} of {EXPRESSIONS}", tried.len());
    assert!(tried.len() > EXPRESSIONS * 2 / 3, "too few values are known");

    // Outside `try`, a failure stops Terraform before any ID is needed.
    let mut bare = ask_tfsettle(expressions.iter().map(|it| encoded(it)));
    bare.retain(|index, _| expected[*index] != "fails" && !tried.contains_key(index));
    let decoded =
        |text: &str| form_urlencoded::parse(text.as_bytes()).next().unwrap().0.into_owned();
    let wrong = tried.iter().chain(&bare).filter(|(index, value)| expected[**index] != **value);
    wrong
        .map(|(&index, value)| {
            format!(
                "differs: {} is {}, not {}",
                expressions[index],
                decoded(&expected[index]),
                decoded(value)
            )
        })
        .collect()
}

/// Set `EXPRESSION_SEEDS` to try others.
#[test]
#[ignore = "needs scripts/converge"]
fn terraform_console_agrees_on_generated_expressions() {
    let seeds = env::var("EXPRESSION_SEEDS").unwrap_or_else(|_| "1 2".to_owned());
    let mut all: Vec<String> =
        seeds.split(' ').flat_map(|seed| differences(seed.parse().unwrap())).collect();
    all.sort_by_key(String::len);
    assert!(all.is_empty(), "{} differences\n{}", all.len(), all.join("\n"));
}
