"""Front ends. They see a Playthrough and its typed results, and hold no game logic."""
