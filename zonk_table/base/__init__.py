"""Errors, files and parsing. Nothing here imports the rest of the project."""
