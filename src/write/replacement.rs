//! One file's new copy, put in its place only if nobody has edited the file.

use super::{Failure, copies};
use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::Path;
use tempfile::TempPath;

/// A file's content before and after. `None` stands for no file.
pub struct Replacement<'c> {
    pub path: Cow<'c, Path>,
    pub before: Option<Cow<'c, [u8]>>,
    pub after: Cow<'c, [u8]>,
}

impl Replacement<'_> {
    pub fn stage(&self) -> Result<TempPath, Failure> {
        copies::stage(&self.path, &self.after).map_err(|error| self.unwritable(error))
    }

    /// Fails unless the file is as it was read and may be written. Returns it, open.
    pub fn check(&self) -> Result<Option<File>, Failure> {
        let mut file = if_present(File::open(&self.path)).map_err(|it| self.unwritable(it))?;
        let now = file.as_mut().map(content).transpose().map_err(|it| self.unwritable(it))?;
        if now.as_deref() != self.before.as_deref() {
            return Err(Failure::Changed(self.path.to_path_buf()));
        }
        check_writable(&self.path).map_err(|error| self.unwritable(error))?;
        Ok(file)
    }

    pub fn make(&self, copy: TempPath) -> Result<(), Failure> {
        // Only Unix renames over a file that is open.
        let old = self.check()?.filter(|_| cfg!(unix));
        let renamed = match self.before {
            Some(_) => copy.persist(&self.path),
            None => copy.persist_noclobber(&self.path),
        };
        renamed.map_err(|failure| self.unwritable(failure.error))?;
        // An edit between the check and the rename went into the old file, which is still open.
        match old.and_then(|mut file| content(&mut file).ok()) {
            Some(edited) if Some(&*edited) != self.before.as_deref() => {
                let changed = Failure::Changed(self.path.to_path_buf());
                Err(match self.put_back(Some(&edited)) {
                    Ok(()) => changed,
                    Err(_) => changed.with_torn(self.path.to_path_buf()),
                })
            }
            _ => Ok(()),
        }
    }

    pub fn undo(&self) -> io::Result<()> {
        self.put_back(self.before.as_deref())
    }

    fn put_back(&self, content: Option<&[u8]>) -> io::Result<()> {
        let copy = content.map(|content| copies::stage(&self.path, content)).transpose()?;
        if fs::read(&self.path)? != *self.after {
            return Err(io::Error::other("it has been edited"));
        }
        match copy {
            Some(copy) => Ok(copy.persist(&self.path)?),
            None => fs::remove_file(&self.path),
        }
    }

    fn unwritable(&self, error: io::Error) -> Failure {
        Failure::Unwritable(self.path.to_path_buf(), error)
    }
}

/// A rename needs only the folder's permission, so the file's own is checked here. The mode alone
/// misses another user's file, and opening alone lets root write anything.
pub fn check_writable(path: &Path) -> io::Result<()> {
    let is_read_only = match if_present(File::options().write(true).open(path)) {
        Ok(Some(file)) => file.metadata()?.permissions().readonly(),
        Ok(None) => false,
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => true,
        Err(error) => return Err(error),
    };
    if is_read_only { Err(io::Error::other("it is read-only")) } else { Ok(()) }
}

pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

fn content(file: &mut File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}
