"""The sitrep library."""
