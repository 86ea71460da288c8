"""Trains the reader's two networks: `python -m vision.train --help`. Only this package imports torch."""
