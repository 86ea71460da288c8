"""The running table: its threads, and its ties to the operating system."""
