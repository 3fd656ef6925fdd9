//! No file is ever damaged: files as people have them, limits, writing, and properties.

mod damaged;
mod dialects;
mod generate;
#[cfg(unix)]
mod interrupted;
mod layout;
mod limits;
mod properties;
mod samples;
#[cfg(unix)]
mod shared;
#[cfg(unix)]
mod writing;
