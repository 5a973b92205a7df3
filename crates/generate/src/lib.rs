//! Finds tests for goals and obligations.
