"""Drawn dice and simulated footage."""
