"""The suites of `tellwright eval`."""
