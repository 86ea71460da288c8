"""The rules of the game: actions in, events out. Nothing here does I/O."""
