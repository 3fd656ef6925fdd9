//! Walks folders in parallel, and searches each file as it goes.

use super::{Prefilter, git};
use crate::outcome::{Message, Paths};
use crate::syntax::File;
use crate::terraform::{Disk, source, terragrunt};
use foldhash::HashSet;
use ignore::{DirEntry, WalkBuilder, WalkState};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::FileType;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

const NEVER_ENTERED: [&str; 5] =
    [".git", ".terraform", terragrunt::CACHE_FOLDER, terragrunt::STACK_FOLDER, "node_modules"];

/// What is done with the files under the paths, and not with those around them.
#[derive(Clone, Copy)]
pub struct Search<'s> {
    pub prefilter: &'s Prefilter<'s>,
    pub disk: &'s Disk,
}

pub struct Found {
    pub path: PathBuf,
    pub link_target: Option<PathBuf>,
    pub has_trigger: bool,
    /// It may be damaged in a way that hides trigger words.
    pub is_suspect: bool,
    /// Text that looks like a local module source.
    pub sources: Vec<String>,
    pub git_sources: Vec<String>,
    pub has_computed_source: bool,
}

impl Found {
    pub fn is_for_tofu(&self) -> bool {
        source::is_for_tofu(&self.path.to_string_lossy())
    }

    /// No other file with these extensions is found.
    pub fn is_for_terragrunt(&self) -> bool {
        let path = self.path.as_os_str().as_encoded_bytes();
        path.ends_with(b".hcl") || path.ends_with(b".hcl.json")
    }
}

#[derive(Default)]
pub struct Walked {
    pub files: Vec<Found>,
    /// What could not be read.
    pub errors: Vec<String>,
    /// The repositories whose tracked files git would not list.
    unlisted: Vec<(PathBuf, git::Error)>,
}

impl Walked {
    pub fn warnings(&self, paths: &Paths) -> Vec<Message> {
        let warning = |(repository, error): &(PathBuf, git::Error)| {
            let shown = paths.shown(repository);
            Message::new(format!(
                "tracked files that .gitignore matches are not read, as those of {shown} cannot be listed ({error})"
            ))
        };
        self.unlisted.iter().map(warning).collect()
    }
}

/// The files under `paths` but not under `skipped` that git tracks or does not ignore.
pub fn walk(paths: &[PathBuf], skipped: &[PathBuf], wanted: Option<Search<'_>>) -> Walked {
    let folders = paths.iter().filter(|path| path.is_dir());
    let around: BTreeSet<&Path> = folders.filter_map(|it| source::repository_of(it)).collect();
    let list = |repository: &Path| (repository.to_owned(), git::tracked_files(repository));
    // git reads its index while the folders are walked.
    let (mut lists, (mut walked, nested)): (Vec<_>, _) = thread::scope(|scope| {
        let lists = scope.spawn(|| around.iter().copied().map(list).collect());
        let walked = walk_unignored(paths, skipped, wanted);
        (lists.join().expect("listing does not panic"), walked)
    });
    lists.par_extend(
        nested.par_iter().filter(|it| !around.contains(it.as_path())).map(|it| list(it)),
    );

    let mut missed = BTreeSet::new();
    for (repository, list) in lists {
        match list {
            Ok(names) => missed.extend(not_among(&walked.files, &repository, &names)),
            Err(error) => walked.unlisted.push((repository, error)),
        }
    }
    let is_wanted = |file: &PathBuf| {
        let mut below = paths.iter().filter_map(|path| file.strip_prefix(path).ok());
        below.any(|rest| !rest.iter().any(is_never_entered))
            && !skipped.iter().any(|dir| file.starts_with(dir))
            && file.parent().is_some_and(|dir| dir.canonicalize().is_ok_and(|real| real == dir))
    };
    let found = missed.into_par_iter().filter(is_wanted).map_init(Vec::new, |buffer, path| {
        let kind = path.symlink_metadata().ok()?.file_type();
        search(path, kind, wanted, buffer)
    });
    walked.files.par_extend(found.flatten());
    walked
}

/// The Terraform files in git's list of `names` that `files` lacks.
fn not_among(files: &[Found], repository: &Path, names: &str) -> Vec<PathBuf> {
    let top = repository.join("");
    let top = top.as_os_str().as_encoded_bytes();
    let paths = files.iter().map(|file| file.path.as_os_str().as_encoded_bytes());
    let found: HashSet<&[u8]> = paths.filter_map(|path| path.strip_prefix(top)).collect();
    let names = names.split_terminator('\0').filter(|name| {
        is_searched(name.rsplit('/').next().unwrap_or(name)) && !found.contains(name.as_bytes())
    });
    names.map(|name| repository.join(name)).collect()
}

fn is_never_entered(name: &OsStr) -> bool {
    NEVER_ENTERED.iter().any(|never| name == *never)
}

fn is_searched(name: &str) -> bool {
    source::is_configuration(name) || terragrunt::is_entry_point(name)
}

/// Also returns the repositories that it came across, submodules aside.
fn walk_unignored(
    paths: &[PathBuf],
    skipped: &[PathBuf],
    wanted: Option<Search<'_>>,
) -> (Walked, Vec<PathBuf>) {
    let Some((first, rest)) = paths.split_first() else {
        return Default::default();
    };
    let mut builder = WalkBuilder::new(first);
    for path in rest {
        builder.add(path);
    }
    let skipped = skipped.to_vec();
    let (note_repository, repositories) = mpsc::channel();
    let is_entered = move |entry: &DirEntry| {
        if !entry.file_type().is_some_and(|kind| kind.is_dir()) {
            return true;
        }
        if let Some(repository) = entry.path().parent().filter(|_| entry.file_name() == ".git") {
            let _ = note_repository.send(repository.to_owned());
        }
        !is_never_entered(entry.file_name()) && !skipped.iter().any(|dir| dir == entry.path())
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
                Ok(entry) => entry
                    .file_type()
                    .and_then(|kind| search(entry.into_path(), kind, wanted, &mut buffer))
                    .map(Ok),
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
    (Walked { files, errors, unlisted: Vec::new() }, repositories.try_iter().collect())
}

fn search(
    path: PathBuf,
    kind: FileType,
    wanted: Option<Search<'_>>,
    buffer: &mut Vec<u8>,
) -> Option<Found> {
    if !is_searched(path.file_name()?.to_str()?) {
        return None;
    }
    let link_target = if kind.is_symlink() { Some(path.canonicalize().ok()?) } else { None };
    if !link_target.as_ref().map_or(kind.is_file(), |target| target.is_file()) {
        return None;
    }
    let is_unreadable = File::read_bytes(&path, buffer).is_err() || File::refusal(buffer).is_some();
    if let Some(Search { disk, .. }) = wanted.filter(|_| !is_unreadable) {
        disk.keep(&path, buffer);
    }
    let prefilter = wanted.map(|it| it.prefilter);
    Some(Found {
        has_trigger: prefilter.is_some_and(|prefilter| prefilter.passes(buffer)),
        is_suspect: is_unreadable
            || prefilter.is_some_and(|prefilter| prefilter.is_suspect(buffer)),
        sources: source::local_sources(buffer),
        git_sources: source::git_sources(buffer),
        has_computed_source: source::may_compute_a_source(buffer),
        link_target,
        path,
    })
}
