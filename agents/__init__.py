"""The nodes of a turn, and the state and context that they share."""
