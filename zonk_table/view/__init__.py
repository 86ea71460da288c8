"""All that is public about the table. Lamps, display and phones show this and nothing else."""
