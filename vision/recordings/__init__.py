"""Photos and labelled folders on disk."""
