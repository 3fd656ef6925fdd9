//! The files of one module, as Terraform would list them.

use crate::syntax::File;
use std::collections::BTreeSet;
use std::fs::DirEntry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub struct Source {
    pub dir: PathBuf,
    /// Override files come last, as they are merged last.
    pub files: Vec<Arc<File>>,
}

impl Source {
    pub fn read(dir: &Path) -> Self {
        let mut files: Vec<Arc<File>> =
            configuration_files(dir).iter().map(|path| Arc::new(File::read(path))).collect();
        files.sort_by_cached_key(|file| file.is_override());
        Self { dir: dir.to_owned(), files }
    }

    pub fn size(&self) -> usize {
        self.files.iter().map(|file| file.text.len()).sum()
    }
}

/// Whether Terraform or OpenTofu loads a file of this name.
pub fn is_configuration(name: &str) -> bool {
    let name = name.strip_suffix(".json").unwrap_or(name);
    !name.starts_with('.') && (name.ends_with(".tf") || name.ends_with(".tofu"))
}

/// The names of the files in `dir`, whether or not git ignores them.
pub fn file_names(dir: &Path) -> BTreeSet<String> {
    let is_file = |entry: &DirEntry| {
        entry
            .file_type()
            .is_ok_and(|kind| kind.is_file() || (kind.is_symlink() && entry.path().is_file()))
    };
    let entries = std::fs::read_dir(dir).into_iter().flatten().flatten();
    entries.filter(is_file).filter_map(|entry| entry.file_name().into_string().ok()).collect()
}

pub fn configuration_files(dir: &Path) -> Vec<PathBuf> {
    let names = file_names(dir);
    let is_shadowed = |name: &str| {
        let twin = |suffix: &str, tofu: &str| {
            name.strip_suffix(suffix).is_some_and(|stem| names.contains(&format!("{stem}{tofu}")))
        };
        twin(".tf", ".tofu") || twin(".tf.json", ".tofu.json")
    };
    let loaded = names.iter().filter(|name| is_configuration(name) && !is_shadowed(name));
    loaded.map(|name| dir.join(name)).collect()
}

/// Whether Terraform or Terragrunt could be run in `dir`.
pub fn is_root_folder(dir: &Path) -> bool {
    file_names(dir)
        .iter()
        .any(|name| is_configuration(name) || name == crate::terraform::terragrunt::FILE_NAME)
}

pub fn repository_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|dir| dir.join(".git").exists())
}

/// Every `"./..."` or `"../..."` on a line that mentions `source` and is not commented out.
pub fn local_sources(text: &[u8]) -> Vec<String> {
    let source_at = |quote: usize| {
        let rest = &text[quote + 1..];
        let is_path =
            [b"./".as_slice(), b"../", b"..\""].iter().any(|start| rest.starts_with(start));
        let before = &text[quote.saturating_sub(256)..quote];
        let line = memchr::memrchr(b'\n', before).map_or(before, |at| &before[at..]);
        let holds = |word: &[u8]| memchr::memmem::find(line, word).is_some();
        let is_comment = || {
            line.starts_with(b"\n")
                && matches!(line.trim_ascii_start(), [b'#', ..] | [b'/', b'/', ..])
                && !holds(b"*/")
        };
        let is_source = is_path && holds(b"source") && !is_comment();
        is_source.then(|| {
            Some(String::from_utf8_lossy(&rest[..memchr::memchr(b'"', rest)?]).into_owned())
        })?
    };
    memchr::memmem::find_iter(text, b"\".").filter_map(source_at).collect()
}
