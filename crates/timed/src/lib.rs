//! Conformance tests from timed automata and message sequence charts.
//!
//! A [`chart::Chart`] becomes a [`Purpose`], whose [`Product`] with a [`Specification`] is searched by zones or on a
//! grid. Each [`Test`] that results is written by a [`script`]. Time is counted in the system's ticks throughout.

mod automaton;
pub mod chart;
pub mod codes;
mod derive;
pub mod dot;
pub mod grid;
mod order;
mod path;
mod product;
mod purpose;
pub mod script;
mod soundness;
mod test;
mod zone;

pub use automaton::{Action, Automaton, Bound, Clock, Edge, Location, Specification};
pub use derive::{Alternative, Derivation, Method, Stage, derive};
pub use product::Product;
pub use purpose::Purpose;
pub use soundness::check;
pub use test::{Test, Timing};
