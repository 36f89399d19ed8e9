"""Checks each sentence of a report against the table that it was written from."""
