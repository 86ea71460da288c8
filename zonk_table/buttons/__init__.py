"""From the edges of buttons to what the players meant."""
