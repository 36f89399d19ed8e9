"""The editor: LaserTagger, which edits a text by tagging its tokens."""
