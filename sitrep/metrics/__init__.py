"""Metrics, as counts that add up, and the gate that compares them."""
