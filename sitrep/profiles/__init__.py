"""From a log to its first reports: a shared profile, or one proposed from its columns."""
