//! Walks folders in parallel, and searches each file as it goes. No text is kept.

use super::Prefilter;
use crate::syntax::File;
use crate::terraform::{source, terragrunt};
use ignore::{DirEntry, WalkBuilder, WalkState};
use std::path::PathBuf;
use std::sync::mpsc;

const NEVER_ENTERED: [&str; 4] = [".git", ".terraform", ".terragrunt-cache", "node_modules"];

pub struct Found {
    pub path: PathBuf,
    pub link_target: Option<PathBuf>,
    pub has_trigger: bool,
    /// It may be damaged in a way that hides trigger words.
    pub is_suspect: bool,
    /// Text that looks like a local module source.
    pub sources: Vec<String>,
}

impl Found {
    /// No other file with this extension is found.
    pub fn is_unit(&self) -> bool {
        self.path.as_os_str().as_encoded_bytes().ends_with(b".hcl")
    }
}

/// The files under `paths` but not under `skipped`, and what could not be read.
pub fn walk(
    paths: &[PathBuf],
    skipped: &[PathBuf],
    prefilter: Option<&Prefilter<'_>>,
) -> (Vec<Found>, Vec<String>) {
    let Some((first, rest)) = paths.split_first() else {
        return Default::default();
    };
    let mut builder = WalkBuilder::new(first);
    for path in rest {
        builder.add(path);
    }
    let skipped = skipped.to_vec();
    let is_entered = move |entry: &DirEntry| {
        let is_dir = entry.file_type().is_some_and(|kind| kind.is_dir());
        !is_dir
            || !(NEVER_ENTERED.iter().any(|name| entry.file_name() == *name)
                || skipped.iter().any(|dir| dir == entry.path()))
    };
    builder
        .hidden(false)
        .ignore(false)
        .require_git(source::repository_of(first).is_some())
        .threads(rayon::current_num_threads())
        .filter_entry(is_entered);

    let (sender, receiver) = mpsc::channel();
    builder.build_parallel().run(|| {
        let (sender, mut buffer) = (sender.clone(), Vec::new());
        Box::new(move |entry| {
            let result = match entry {
                Ok(entry) => search(entry, prefilter, &mut buffer).map(Ok),
                Err(error) => {
                    error.io_error().is_some().then(|| Err(format!("cannot read {error}")))
                }
            };
            match result.map(|result| sender.send(result)) {
                Some(Err(_)) => WalkState::Quit,
                _ => WalkState::Continue,
            }
        })
    });
    drop(sender);
    let (mut files, mut errors) = (Vec::new(), Vec::new());
    for result in receiver {
        match result {
            Ok(found) => files.push(found),
            Err(error) => errors.push(error),
        }
    }
    errors.sort();
    (files, errors)
}

fn search(
    entry: DirEntry,
    prefilter: Option<&Prefilter<'_>>,
    buffer: &mut Vec<u8>,
) -> Option<Found> {
    let name = entry.file_name().to_str()?;
    if !source::is_configuration(name) && name != terragrunt::FILE_NAME {
        return None;
    }
    let link_target =
        if entry.path_is_symlink() { Some(entry.path().canonicalize().ok()?) } else { None };
    if !link_target.as_ref().map_or(entry.file_type()?.is_file(), |target| target.is_file()) {
        return None;
    }
    let is_unreadable =
        File::read_bytes(entry.path(), buffer).is_err() || File::refusal(buffer).is_some();
    Some(Found {
        has_trigger: prefilter.is_some_and(|prefilter| prefilter.passes(buffer)),
        is_suspect: is_unreadable
            || prefilter.is_some_and(|prefilter| prefilter.is_suspect(buffer)),
        sources: source::local_sources(buffer),
        link_target,
        path: entry.into_path(),
    })
}
