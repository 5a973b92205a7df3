"""Times ironbird beside its peers. Run it with scripts/bench."""
