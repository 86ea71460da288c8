"""The Table, which takes every input in turn and holds the game."""
