"""The computer that the table runs on: its operating system, the one running table, and threads."""
