//! A stand-in for the file system in which a root sees rewrites that its real files do not have.
//!
//! The folders on the way to the root and its modules are made anew, their code is copied, and all
//! else is a link to the real thing. So relative paths, state and installed providers work as ever.

use crate::terraform::source::is_configuration;
use crate::terraform::terragrunt::CACHE_FOLDER;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};
use walkdir::WalkDir;

pub struct Shadow {
    top: PathBuf,
}

impl Shadow {
    /// Fills the empty folder `top`. `folders` hold the code, and `files` what is to differ.
    pub fn new<'p>(
        top: &Path,
        folders: impl Iterator<Item = &'p Path>,
        files: &BTreeMap<&'p Path, &[u8]>,
    ) -> io::Result<Self> {
        let shadow = Self { top: top.canonicalize()? };
        let of_code: BTreeSet<&Path> =
            folders.chain(files.keys().filter_map(|it| it.parent())).collect();
        let made: BTreeSet<&Path> = of_code.iter().flat_map(|dir| dir.ancestors()).collect();
        for dir in &made {
            fs::create_dir_all(shadow.of(dir))?;
            // A folder far above may be one that can be passed through but not listed.
            for entry in fs::read_dir(dir).into_iter().flatten() {
                let (entry, path) = entry.map(|it| (it.file_name(), it.path()))?;
                let name = entry.to_string_lossy();
                if made.contains(&*path) || files.contains_key(&*path) || name == CACHE_FOLDER {
                    continue;
                }
                let real = path.canonicalize().unwrap_or_else(|_| path.clone());
                let is_mirrored = real != path && real.parent().is_some_and(|it| made.contains(it));
                // Terragrunt writes over the files that it generates.
                let is_code =
                    is_configuration(&name) || name.contains(".tfvars") || name.ends_with(".hcl");
                match is_mirrored {
                    true => link(&shadow.of(&real), &shadow.of(&path), real.is_dir())?,
                    false if is_code && of_code.contains(dir) && real.is_file() => {
                        fs::copy(&real, shadow.of(&path)).map(drop)?
                    }
                    false => link(&real, &shadow.of(&path), real.is_dir())?,
                }
            }
        }
        for (path, content) in files.iter().filter(|(_, content)| !content.is_empty()) {
            fs::write(shadow.of(path), content)?;
        }
        Ok(shadow)
    }

    /// Where a real path is in it.
    pub fn of(&self, real: &Path) -> PathBuf {
        self.top.join(PathBuf::from_iter(
            real.components().filter(|it| matches!(it, Component::Normal(_))),
        ))
    }

    /// Whether Terragrunt, run in `unit`, copied the real file and not the one here.
    pub fn was_bypassed(&self, unit: &Path, real: &Path) -> bool {
        let entries = WalkDir::new(self.of(unit).join(CACHE_FOLDER)).into_iter();
        let entries = entries.filter_entry(|it| it.file_name() != ".terraform").flatten();
        let namesakes = entries.filter(|it| Some(it.file_name()) == real.file_name());
        let copies: Vec<Vec<u8>> = namesakes.filter_map(|it| fs::read(it.path()).ok()).collect();
        let is_copied = |path: &Path| fs::read(path).is_ok_and(|it| copies.contains(&it));
        is_copied(real) && !is_copied(&self.of(real))
    }

    /// `text` with each path in the shadow as the real one.
    pub fn with_real_paths(&self, text: &str) -> String {
        text.replace(&*self.top.to_string_lossy(), "")
    }
}

#[cfg(unix)]
fn link(target: &Path, name: &Path, _: bool) -> io::Result<()> {
    std::os::unix::fs::symlink(target, name)
}

#[cfg(windows)]
fn link(target: &Path, name: &Path, is_folder: bool) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if is_folder { symlink_dir(target, name) } else { symlink_file(target, name) }
}
