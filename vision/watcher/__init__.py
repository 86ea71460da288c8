"""Follows the tray from frame to frame, and reads the dice when they rest."""

from vision.watcher.watcher import Watcher, rests

__all__ = ["Watcher", "rests"]
