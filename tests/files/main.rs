//! No file is ever damaged: files as people have them, limits, writing, and properties.

mod damaged;
mod dialects;
mod generate;
mod layout;
mod limits;
mod properties;
#[cfg(unix)]
mod shared;
mod support;
#[cfg(unix)]
mod writing;
