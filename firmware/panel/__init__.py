"""The buttons, lamps, buzzer and display."""
