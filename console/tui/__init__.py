"""The Textual interface: a view over `Playthrough`."""
