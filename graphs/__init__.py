"""The turn graph, and the Playthrough that drives it."""
