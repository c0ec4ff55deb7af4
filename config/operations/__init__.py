"""What an operator runs: first run, serve, backup, restore and doctor. It has no models."""
