//! What a rule file says. docs/writing-codemods.md is the reference.

pub const VERSION: &str = "1";

pub struct RuleFile {
    pub is_opt_in: bool,
    pub rules: Vec<Rule>,
    pub pairs: Vec<super::pairs::Pair>,
}

pub struct Rule {
    pub resource_types: Vec<String>,
    /// The path of the nested blocks that the rule looks at. Empty for the resource itself.
    pub block: Vec<String>,
    pub cause: String,
    pub caveat: Option<String>,
    /// The argument of the first `when`, where findings point.
    pub subject: String,
    pub when: Vec<Condition>,
    pub unless: Vec<Condition>,
    pub actions: Vec<Action>,
}

pub enum Condition {
    Argument {
        name: String,
        test: Test,
    },
    /// Resource types, each with the path of an argument.
    ReferredBy(Vec<(String, String)>),
}

pub enum Test {
    Present,
    FewerThan(usize),
    Matches(Pattern),
}

/// A value matches if it fits any one entry.
pub struct Pattern {
    pub texts: Vec<String>,
    pub prefixes: Vec<String>,
    /// Resource types, each with an attribute unless any will do.
    pub references: Vec<(String, Option<String>)>,
}

pub struct Action {
    pub argument: String,
    pub change: Change,
}

pub enum Change {
    Remove,
    Rename { to: String },
    Move { into: String, to: String },
    Set { code: String },
    Ignore { comment: String },
}

impl Rule {
    pub fn only_ignores(&self) -> bool {
        self.actions.iter().all(|action| matches!(action.change, Change::Ignore { .. }))
    }

    /// Whether the actions do nothing where `argument` is absent.
    pub fn changes_only(&self, argument: &str) -> bool {
        let is_on_it =
            |it: &Action| it.argument == argument && !matches!(it.change, Change::Set { .. });
        self.actions.iter().all(is_on_it)
    }

    /// The arguments that have to be written for the rule to fire.
    pub fn required_arguments(&self) -> impl Iterator<Item = &String> {
        self.when.iter().filter_map(|condition| match condition {
            Condition::Argument { name, .. } => Some(name),
            Condition::ReferredBy(_) => None,
        })
    }

    /// An override file may set any one argument, so only the subject is sure to be by the type.
    pub fn triggers(&self) -> impl Iterator<Item = Vec<String>> {
        // A type recurs in every reference, so any argument but a plain word is rarer.
        self.resource_types.iter().map(|type_name| {
            let mut words = vec![type_name.clone(), self.subject.clone()];
            words.rotate_left(usize::from(self.subject.contains('_')));
            words
        })
    }

    /// `block.name`, as `Declaration::ignores` takes it.
    pub fn path_of(&self, name: &str) -> String {
        self.block.iter().map(|block| format!("{block}.")).chain([name.to_owned()]).collect()
    }
}
