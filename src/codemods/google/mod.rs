//! The codemods for the Google Cloud provider.

mod iam_owners;

use crate::kit::Codemod;

pub fn codemods() -> Vec<Codemod> {
    vec![codemod!("google-iam-owners", iam_owners), rule!("google-attached-disks")]
}
