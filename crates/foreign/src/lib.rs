//! Loads and calls FMUs and C parts.
