"""From pixels to dice."""

from vision.reader.reading import Die, Reading, read_dice

__all__ = ["Die", "Reading", "read_dice"]
