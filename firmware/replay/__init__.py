"""Playing a game from footage, on the footage's clock."""
