"""One module for each `zonk` command."""
