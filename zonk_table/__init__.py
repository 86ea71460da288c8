"""The game: rules, turns, referee, odds and storage."""
