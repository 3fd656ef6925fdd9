//! A module source that has to be downloaded, in a form in which two spellings compare equal.

use std::path::{Path, PathBuf};

/// Hosts for which Terraform and Terragrunt take a source without a scheme to be a repository.
const SHORTHANDS: [&str; 4] = ["github.com/", "gitlab.com/", "bitbucket.org/", "git@"];
const PUBLIC_REGISTRIES: [&str; 2] = ["registry.terraform.io/", "registry.opentofu.org/"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remote {
    /// The repository, archive or registry module, without scheme, user, port or `.git`.
    pub package: String,
    /// The module's folder in the package.
    pub folder: String,
    /// What follows the `?`.
    pub query: String,
}

impl Remote {
    /// `None` for a path. A registry address looks like one, so it is for `of_call` to read.
    pub fn parse(source: &str) -> Option<Self> {
        Self::is_meant_by(source).then(|| Self::of_call(source))
    }

    pub fn is_meant_by(source: &str) -> bool {
        (source.contains("://") && !source.starts_with("file://"))
            || source.contains("::")
            || SHORTHANDS.iter().any(|start| source.starts_with(start))
    }

    /// Reads a source that is known not to be a local path, or the URL of a git remote.
    pub fn of_call(source: &str) -> Self {
        let (address, query) = source.split_once('?').unwrap_or((source, ""));
        // The folder may also be written after the query.
        let (query, late_folder) = query.split_once("//").unwrap_or((query, ""));
        let address = address.rsplit("::").next().unwrap_or(address);
        let (has_scheme, address) =
            address.split_once("://").map_or((false, address), |(_, rest)| (true, rest));
        let (package, folder) = address.split_once("//").unwrap_or((address, late_folder));
        let (host, path) = package.split_at(package.find('/').unwrap_or(package.len()));
        let host = host.rsplit('@').next().unwrap_or(host);
        let host = match host.split_once(':') {
            Some((name, port)) if has_scheme && port.parse::<u16>().is_ok() => name.to_owned(),
            _ => host.replace(':', "/"),
        };
        let mut package = format!("{host}{path}").replace("//", "/");
        let mut folder = folder.trim_matches('/').to_owned();
        if let Some(rest) = package.strip_prefix("github.com/").filter(|_| folder.is_empty()) {
            // There, whatever follows the owner and the name is the folder.
            let at = rest.match_indices('/').nth(1).map(|(at, _)| package.len() - rest.len() + at);
            folder = at.map(|at| package.split_off(at)[1..].to_owned()).unwrap_or_default();
        }
        let package = package.trim_end_matches('/').trim_end_matches(".git").to_lowercase();
        let public = PUBLIC_REGISTRIES.iter().find_map(|host| package.strip_prefix(host));
        Self {
            package: public.unwrap_or(&package).to_owned(),
            folder: if folder == "." { String::new() } else { folder },
            query: query.to_owned(),
        }
    }

    /// The branch, tag or commit, or the version of a registry module in Terragrunt.
    pub fn reference(&self) -> Option<&str> {
        let mut pairs = self.query.split('&').filter_map(|pair| pair.split_once('='));
        pairs.find(|(name, _)| matches!(*name, "ref" | "version")).map(|(_, value)| value)
    }
}

/// A package that a root has downloaded.
#[derive(Clone)]
pub struct Download {
    pub root: PathBuf,
    pub source: Remote,
    /// For people, and free of the credentials that a source may hold.
    pub name: String,
    /// The folder that it is a pinned copy of, if it comes from the root's own repository.
    pub original: Option<PathBuf>,
}

impl Download {
    pub fn new(root: &Path, source: Remote, version: Option<&str>) -> Self {
        let mut name = source.package.trim_start_matches('/').to_owned();
        name.extend((!source.folder.is_empty()).then(|| format!("//{}", source.folder)));
        name.extend(version.or(source.reference()).map(|version| format!(" {version}")));
        Self { root: root.to_owned(), source, name, original: None }
    }
}

#[cfg(test)]
mod tests {
    use super::Remote;

    #[test]
    fn spellings_of_one_source_are_equal() {
        let parts = |it: Remote| (it.package, it.folder, it.query);
        for source in [
            "github.com/Shop/infra//modules/web?ref=v1",
            "github.com/shop/infra/modules/web?ref=v1",
            "git@github.com:shop/infra.git//modules/web?ref=v1",
            "git::ssh://git@github.com:22/shop/infra.git//modules/web/?ref=v1",
            "git::https://user:token@github.com/shop/infra.git?ref=v1//modules/web",
        ] {
            let expected = ("github.com/shop/infra".into(), "modules/web".into(), "ref=v1".into());
            assert_eq!(Remote::parse(source).map(parts), Some(expected), "{source}");
        }
        assert_eq!(
            Remote::of_call("a/b/aws//c"),
            Remote::of_call("registry.terraform.io/a/b/aws//c")
        );
        assert_ne!(Remote::of_call("a/b/aws"), Remote::of_call("app.example.com/a/b/aws"));
    }

    #[test]
    fn a_path_is_not_remote() {
        for path in ["../modules//web", "modules/web", "/srv/web", "file:///srv/web", "."] {
            assert_eq!(Remote::parse(path), None, "{path}");
        }
    }
}
