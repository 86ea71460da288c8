"""What the camera's observations mean for the game."""
