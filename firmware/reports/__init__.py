"""Reports: the last moments of play as one zip, which can be replayed and kept as a test."""
