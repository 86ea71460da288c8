"""What to build, and the program that draws it."""
