"""TaT4: writes a report from a table."""
