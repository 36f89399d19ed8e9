"""The folders, records and locks that every other part of the workspace stands on."""
