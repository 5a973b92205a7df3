//! Readers and writers of other people's files, as plain data.
