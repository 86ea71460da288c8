"""Two simulators of dice: a drawn one for the demo and quick tests, and MuJoCo for training scenes and films."""
