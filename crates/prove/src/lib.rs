//! Decides reachability in a step with an SMT solver.
