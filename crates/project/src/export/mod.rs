//! A project in other tools' formats, one file for each.

mod c;
