"""Searches the states of a game with the real rules, to show that it can be finished."""
