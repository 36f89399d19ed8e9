"""What happened in each exercise, counted and drawn from its whole log."""
