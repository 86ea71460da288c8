"""Games and pictures on disk. docs/upkeep.md says what owners can count on.

Start with `store`, which holds the running table's games. `rows` is their format, and `rebuild` has the repair rule.
"""
