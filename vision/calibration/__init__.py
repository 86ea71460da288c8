"""Where the tray lies in the picture."""
