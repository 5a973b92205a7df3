//! Streaming verdicts and robustness of temporal requirements.
