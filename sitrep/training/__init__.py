"""The training loop that every system shares."""
