"""Each module here is a suite, named after its file, with `rows(bench: Bench) -> Iterator[Row]`."""
