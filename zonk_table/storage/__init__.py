"""Games and pictures on disk."""
