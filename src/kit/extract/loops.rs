//! `count`, `for_each`, `enabled` and `dynamic`, spelled as `for` loops outside their resource.

use crate::edit::code::{self, Code, Renames};
use crate::kit::Refusal;
use crate::syntax::{Expr, trivia};
use crate::terraform::{Declaration, Dynamic, Nested, Repetition};

/// A loop over the instances of a resource.
pub struct InstanceLoop {
    /// `for index in range(3)`
    pub header: String,
    /// The variable that holds the instance's key. `None` under `enabled`, which makes no key.
    pub key: Option<String>,
    /// The variable that holds `each.value`.
    pub value: Option<String>,
    /// True where there is at least one instance.
    has_any: String,
}

/// A loop over the blocks of a `dynamic`.
pub struct BlockLoop {
    pub header: String,
    /// The variable that holds the iterator's key, if anything reads that.
    pub key: Option<String>,
    pub value: String,
}

/// The loops that together reach every block of one kind, on every instance.
pub struct Loops {
    pub instances: Option<InstanceLoop>,
    pub blocks: Option<BlockLoop>,
    /// Moves an expression of the resource, or of the block, into the loops.
    pub renames: Renames,
}

impl Loops {
    /// `noun` names the variables, as in `group_key, group`.
    pub fn over(resource: &Declaration<'_>, noun: &str) -> Result<Self, Refusal> {
        let expressions = resource.block.expressions();
        let fresh = |wanted: &str| code::fresh_variable(wanted, &expressions);
        let repetition = resource.repetition();
        let has_any = match repetition.as_switch() {
            Some((condition, true)) => Some(Code::of(condition).value()),
            _ => None,
        };
        let mut renames = Renames::default();
        let instances = match repetition {
            Repetition::Single => None,
            _ if ["each", "count"].iter().any(|it| code::uses_whole(&expressions, it)) => {
                return Err(Refusal::new(
                    "`each` or `count` is used as a whole object",
                    "write `each.key`, `each.value` or `count.index`",
                ));
            }
            Repetition::Enabled(condition) => Some(InstanceLoop {
                header: format!(
                    "for {} in range({} ? 1 : 0)",
                    fresh("enabled"),
                    Code::of(condition).condition()
                ),
                key: None,
                value: None,
                has_any: Code::of(condition).condition(),
            }),
            Repetition::Count(count) => {
                let (key, count) = (fresh("index"), Code::of(count));
                renames = renames.with("count", "index", &key);
                Some(InstanceLoop {
                    header: format!("for {key} in range({})", count.argument()),
                    key: Some(key),
                    value: None,
                    has_any: has_any.unwrap_or_else(|| format!("{} > 0", count.operand())),
                })
            }
            Repetition::ForEach(for_each) => {
                let (key, value, all) =
                    (fresh(&format!("{noun}_key")), fresh(noun), Code::of(for_each));
                renames = renames.with("each", "key", &key).with("each", "value", &value);
                Some(InstanceLoop {
                    header: format!("for {key}, {value} in {}", all.operand()),
                    key: Some(key),
                    value: Some(value),
                    has_any: format!("length({}) > 0", all.argument()),
                })
            }
        };
        Ok(Self { instances, blocks: None, renames })
    }

    /// These loops, and inside them one over `block` if that is dynamic. `used` is what has to
    /// be evaluated there, and `names` are the variables for the iterator's key and value.
    pub fn and_blocks<'a>(
        self,
        resource: &Declaration<'a>,
        block: Nested<'a>,
        used: &[Expr<'a>],
        names: [&str; 2],
    ) -> Result<Self, Refusal> {
        let Some(Dynamic { for_each, iterator }) = block.dynamic else { return Ok(self) };
        require_members(used, iterator)?;
        let expressions = resource.block.expressions();
        let [key, value] = names.map(|name| code::fresh_variable(name, &expressions));
        let renames =
            self.renames.clone().with(iterator, "key", &key).with(iterator, "value", &value);
        let key = code::reads(used, iterator, "key").then_some(key);
        let variables =
            key.iter().chain([&value]).map(String::as_str).collect::<Vec<_>>().join(", ");
        let header = format!("for {variables} in {}", self.renames.apply(for_each).operand());
        Ok(Self { blocks: Some(BlockLoop { header, key, value }), renames, ..self })
    }

    /// As `over` and `and_blocks` make them for `Form::Entries`.
    pub fn for_entries<'a>(
        resource: &Declaration<'a>,
        block: Nested<'a>,
        used: &[Expr<'a>],
        [parent, noun]: [&str; 2],
    ) -> Result<Self, Refusal> {
        Self::over(resource, parent)?.and_blocks(
            resource,
            block,
            used,
            [&format!("{noun}_key"), noun],
        )
    }

    pub(super) fn headers(&self) -> Vec<String> {
        let instances = self.instances.iter().map(|it| it.header.clone());
        instances.chain(self.blocks.iter().map(|it| it.header.clone())).collect()
    }

    /// A local for `value`, which is written for inside the loop over the instances: its definition,
    /// and the index that reads it from the resource and from the loop.
    pub fn local(&self, value: &Code, cannot_fail: bool) -> (String, [String; 2]) {
        let Some(each) = &self.instances else { return (value.value(), Default::default()) };
        let (header, text) = (&each.header, value.argument());
        let is_variable = |token: &str| each.key.iter().chain(&each.value).any(|it| it == token);
        match each.key.as_ref().filter(|_| trivia::significant(&text).any(is_variable)) {
            Some(key) if each.value.is_none() => (
                format!("[\n{header} : {}\n]", value.value()),
                ["[count.index]".to_owned(), format!("[{key}]")],
            ),
            Some(key) => (
                format!("{{\n{header} : {key} => {}\n}}", value.value()),
                ["[each.key]".to_owned(), format!("[{key}]")],
            ),
            None if cannot_fail => (value.value(), Default::default()),
            // Unlike an argument, a local is evaluated even when there is no instance.
            None => (format!("{} ? {} : null", each.has_any, value.operand()), Default::default()),
        }
    }
}

/// Fails if the iterator is used in a way that no rename can follow.
pub(super) fn require_members(used: &[Expr<'_>], iterator: &str) -> Result<(), Refusal> {
    match code::uses_whole(used, iterator) {
        true => Err(Refusal::new(
            format!("`{iterator}` is used as a whole object"),
            format!("write `{iterator}.key` or `{iterator}.value`"),
        )),
        false => Ok(()),
    }
}

/// A reference without comments or line ends, which can be repeated as it stands.
pub fn is_plain(expr: Expr<'_>) -> bool {
    expr.node.as_reference().is_some() && !expr.text().contains(['\n', '#', '/'])
}

/// One map that merges `map` over all the nested loops in `headers`. The last of a key wins.
pub(super) fn merged_over(headers: &[String], map: &str) -> String {
    let Some((innermost, outer)) = headers.split_last() else {
        return map.to_owned();
    };
    let body = outer
        .iter()
        .rev()
        .fold(format!("{innermost} : {map}"), |inner, header| format!("{header} : [\n{inner}\n]"));
    if outer.is_empty() {
        format!("merge([\n{body}\n]...)")
    } else {
        format!("merge(flatten([\n{body}\n])...)")
    }
}

/// The lines that put a new resource in the same provider and region as `resource`.
pub fn placement(resource: &Declaration<'_>, renames: &Renames) -> [Option<String>; 2] {
    [
        resource.value("provider").map(|provider| {
            let name = provider.node.as_string().map(str::to_owned);
            format!("provider = {}", name.unwrap_or_else(|| renames.apply(provider).value()))
        }),
        resource
            .value("region")
            .map(|region| format!("region = {}", renames.apply(region).value())),
    ]
}

/// Whether `original` appears in `code`, allowing for the renames that moving it into a loop makes.
pub fn appears_in(original: Expr<'_>, code: &str) -> bool {
    let blank = Renames::default()
        .with("count", "index", "")
        .with("each", "key", "")
        .with("each", "value", "");
    let wanted = blank.apply(original).argument();
    let mut tokens = trivia::significant(code);
    trivia::significant(&wanted).all(|token| tokens.any(|found| found == token))
}
