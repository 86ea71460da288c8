"""Playing a game again, from footage or from a report, and printing what happens."""
