"""Errors, files, the disk and parsing. Nothing here imports the rest of the project."""
