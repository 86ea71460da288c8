"""From pixels to dice."""
