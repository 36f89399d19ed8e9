"""Reads a file as people save it, and gives its rows as text under our column names."""
