//! Native code from the step.
