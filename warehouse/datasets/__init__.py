"""From the lake to what systems learn from: splits, examples and snapshots."""
