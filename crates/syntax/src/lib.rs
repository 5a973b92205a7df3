//! Lossless parser and formatter of the ironbird language.
