"""Dice that are drawn (the demo's footage, training scenes) or rendered by MuJoCo (training scenes, films)."""
