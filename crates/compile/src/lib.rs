//! Front end: names, types, units and scheduling.
