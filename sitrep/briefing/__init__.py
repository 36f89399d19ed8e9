"""The morning briefing: the night's reports, edited, checked and summarized on one page."""
