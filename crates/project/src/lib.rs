//! The library API over a project's files.
