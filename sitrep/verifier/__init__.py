"""The verifier: judges claims against documents, and reports against their own tables."""
