//! Patterns as in .gitignore, compiled to match absolute paths.

use globset::{Glob, GlobBuilder};
use std::path::Path;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{0}` is not a pattern: it cannot be empty or start with `!`")]
    EmptyOrNegated(String),
    #[error("`{0}` is not a pattern: {1}")]
    Malformed(String, globset::ErrorKind),
}

/// A pattern with a `/` before its end starts at `base`. Any other matches at every depth below it.
pub fn under(mut base: &Path, pattern: &str) -> Result<Glob, Error> {
    if pattern.is_empty() || pattern.starts_with('!') {
        return Err(Error::EmptyOrNegated(pattern.to_owned()));
    }
    let is_anchored = pattern.trim_end_matches('/').contains('/') || pattern.starts_with("./");
    let mut parts = Vec::new();
    for part in pattern.split('/').filter(|part| !matches!(*part, "" | ".")) {
        match base.parent() {
            Some(parent) if part == ".." && parts.is_empty() => base = parent,
            _ => parts.push(part),
        }
    }
    // Whatever is in a matching folder matches, and `dir/**` is meant to cover the module `dir`.
    if parts.last() == Some(&"**") {
        parts.pop();
    }
    if !is_anchored && !parts.is_empty() {
        parts.insert(0, "**");
    }
    let base = globset::escape(base.to_string_lossy().trim_end_matches('/')).replace('\\', "\\\\");
    parts.insert(0, &base);
    let glob = GlobBuilder::new(&parts.join("/")).literal_separator(true).build();
    glob.map_err(|error| Error::Malformed(pattern.to_owned(), error.kind().clone()))
}
