//! Runs cases on threads and in worker processes.
