"""How the library meets a person: errors, settings, progress, pages and spreadsheets."""
