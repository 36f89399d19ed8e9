"""Synthetic exercise logs for the demo and the tests. Everything in them is invented."""
