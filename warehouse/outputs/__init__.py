"""What the pipeline makes for readers."""
