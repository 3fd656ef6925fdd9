//! Turns `count`, `for_each` and `dynamic` into `for` loops, for a new resource that needs one
//! instance for each combination of them.

use super::Refusal;
use crate::edit::code::{self, Code, Renames};
use crate::syntax::{Expr, trivia};
use crate::terraform::{Declaration, Repetition};

/// A loop over the instances of a repeated resource.
pub struct InstanceLoop {
    /// `for index in range(3)`
    pub header: String,
    /// The variable that holds the instance's key.
    pub key: String,
    /// The variable that holds `each.value`.
    pub value: String,
    pub is_count: bool,
    /// True where there is at least one instance.
    pub has_any: String,
}

impl InstanceLoop {
    /// `None` for a single resource. `noun` names the variables, as in `group_key, group`.
    pub fn over(resource: &Declaration<'_>, noun: &str) -> Result<Option<Self>, Refusal> {
        let expressions = resource.block.expressions();
        let fresh = |wanted: &str| code::fresh_variable(wanted, &expressions);
        let (header, key, value) = match resource.repetition() {
            Repetition::Single => return Ok(None),
            _ if code::uses_whole(&expressions, "each")
                || code::uses_whole(&expressions, "count") =>
            {
                return Err(Refusal::new(
                    "`each` or `count` is used as a whole object",
                    "write `each.key`, `each.value` or `count.index`",
                ));
            }
            Repetition::Count(count) => {
                let key = fresh("index");
                (format!("for {key} in range({})", Code::of(count).argument()), key, String::new())
            }
            Repetition::ForEach(for_each) => {
                let (key, value) = (fresh(&format!("{noun}_key")), fresh(noun));
                (format!("for {key}, {value} in {}", Code::of(for_each).operand()), key, value)
            }
        };
        let has_any = match (resource.repetition(), resource.repetition().as_switch()) {
            (_, Some((condition, true))) => Code::of(condition).value(),
            (Repetition::Count(count), _) => format!("{} > 0", Code::of(count).operand()),
            _ => format!(
                "length({}) > 0",
                resource.value("for_each").map(|it| Code::of(it).argument()).unwrap_or_default()
            ),
        };
        Ok(Some(Self { header, key, is_count: value.is_empty(), value, has_any }))
    }

    /// Whether `code`, which has been moved into the loop, may differ between instances.
    pub fn is_read_by(&self, code: &Code) -> bool {
        trivia::significant(&code.argument()).any(|token| token == self.key || token == self.value)
    }

    /// What the resource itself calls its key.
    pub fn own_key(&self) -> &'static str {
        if self.is_count { "count.index" } else { "each.key" }
    }

    /// Moves an expression of the resource into the loop.
    pub fn renames(this: Option<&Self>) -> Renames {
        match this {
            None => Renames::default(),
            Some(this) if this.is_count => Renames::default().with("count", "index", &this.key),
            Some(this) => {
                Renames::default().with("each", "key", &this.key).with("each", "value", &this.value)
            }
        }
    }
}

/// One map that merges `map` over all the nested loops in `headers`. The last of a key wins.
pub fn merged_over(headers: &[String], map: &str) -> String {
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
        resource.value("provider").map(|provider| format!("provider = {}", provider.bare_text())),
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
