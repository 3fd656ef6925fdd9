//! The files of a scratch tree. The convergence suite shares this file.

use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;
use walkdir::WalkDir;

pub fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

pub struct Tree {
    pub folder: TempDir,
}

impl Tree {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap() }
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Copies a folder in, without states and what `terraform init` made.
    pub fn copy_code(&self, source: &Path, destination: &str) {
        let entries = WalkDir::new(source).min_depth(1).into_iter().filter_entry(|entry| {
            let name = entry.file_name().to_string_lossy();
            !name.starts_with(".terraform") && !name.contains(".tfstate")
        });
        for file in entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
            let name = Path::new(destination).join(file.path().strip_prefix(source).unwrap());
            self.write(name, fs::read(file.path()).unwrap());
        }
    }
}
