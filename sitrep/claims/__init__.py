"""Makes claims from documents in four steps: topic, question, answer, and a share turned false."""
