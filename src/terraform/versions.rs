//! Whether version constraints or a lock file keep Terraform or the provider below a release.

use super::{Module, Scope};
use crate::syntax::ast::ExprKind;
use crate::syntax::{Block, Expr, Item};

pub type Version = [u64; 3];

/// The constraint or locked version that keeps `provider` below `version` for this scope.
pub fn provider_held_below<'a>(
    scope: &'a Scope<'a>,
    provider: &str,
    version: Version,
) -> Option<String> {
    let locked = scope.root().and_then(|root| {
        let is_its_source = |source: &str| source.rsplit('/').next() == Some(provider);
        let items = root
            .lock_file()?
            .select(|kind, source| kind == "provider" && is_its_source(source))
            .ok()?;
        Some(items.into_iter().find_map(Item::as_block)?.value("version")?.bare_text())
    });
    let declared = scope.ancestry().flat_map(|scope| provider_constraints(scope.module, provider));
    locked
        .into_iter()
        .chain(declared)
        .find(|constraint| stays_below(constraint, version))
        .map(str::to_owned)
}

/// The `required_version` that keeps Terraform below `version` in any of `modules`.
pub fn terraform_held_below<'a>(
    modules: impl Iterator<Item = &'a Module<'a>>,
    version: Version,
) -> Option<String> {
    let constraints = modules
        .flat_map(Module::settings)
        .filter_map(|settings| settings.value("required_version"));
    constraints
        .map(Expr::bare_text)
        .find(|constraint| stays_below(constraint, version))
        .map(str::to_owned)
}

fn provider_constraints<'a>(module: &'a Module<'a>, provider: &str) -> Vec<&'a str> {
    let requirements = module
        .settings()
        .iter()
        .flat_map(|settings| settings.blocks())
        .filter(|block| block.kind() == "required_providers");
    let required =
        requirements.filter_map(|block| block.value(provider)).filter_map(|requirement| {
            match &requirement.node.kind {
                ExprKind::Object(pairs) => {
                    pairs.iter().find(|(key, _)| key.as_string() == Some("version"))?.1.as_string()
                }
                _ => requirement.node.as_string(),
            }
        });
    let blocks = module.providers().iter().filter(|block| block.label(0) == provider);
    required
        .chain(blocks.filter_map(|block: &Block<'a>| block.value("version")?.node.as_string()))
        .collect()
}

/// Whether `constraint` allows no version from `version` on.
fn stays_below(constraint: &str, version: Version) -> bool {
    constraint.split(',').any(|part| {
        let part = part.trim();
        let (operator, number) =
            part.split_at(part.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        let digits = number
            .split('-')
            .next()
            .unwrap_or_default()
            .split('.')
            .map(|digits| digits.parse().ok());
        let Some(parts) = digits.collect::<Option<Vec<u64>>>() else { return false };
        let bound: Version = std::array::from_fn(|index| parts.get(index).copied().unwrap_or(0));
        match operator.trim_end_matches('v').trim() {
            "" | "=" | "<=" => bound < version,
            "<" => bound <= version,
            "~>" if parts.len() > 2 => [bound[0], bound[1].saturating_add(1), 0] <= version,
            "~>" => [bound[0].saturating_add(1), 0, 0] <= version,
            _ => false,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::stays_below;

    #[test]
    fn finds_the_upper_bound_of_a_constraint() {
        for held in
            ["3.23.0", "= 3.1", "~> 2.70", "~> 3.23.0", "< 3.24", ">= 2, <= 3.23.9", "v2.0.0-rc1"]
        {
            assert!(stays_below(held, [3, 24, 0]), "{held}");
        }
        for free in [
            "3.24.0",
            "~> 3.0",
            "~> 3",
            "~> 3.24.0",
            ">= 2.0",
            "<= 3.24",
            "< 3.24.1",
            "!= 3.1",
            "",
            "x",
        ] {
            assert!(!stays_below(free, [3, 24, 0]), "{free}");
        }
    }
}
