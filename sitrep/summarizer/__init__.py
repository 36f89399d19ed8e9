"""The summarizer: the survey's methods, on one representation and one selection step."""
