"""The program on the Pi: command line, cameras, panel and main loop."""
