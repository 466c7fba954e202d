"""The game format: schema, loader and lint, with the bundled games and the skill bank."""
