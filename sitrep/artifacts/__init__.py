"""A model on disk: its card, manifest and fingerprint, and where pretrained ones are."""
