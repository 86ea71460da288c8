"""Trains the reader's three networks: `python -m vision.train --help`. Only this package imports torch."""
