"""A simulated table to try without hardware."""
