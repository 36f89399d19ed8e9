"""A workspace over time: its history page, and what is erased from it."""
