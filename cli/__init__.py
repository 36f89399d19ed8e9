"""The `sitrep` command: parse arguments, call one thing, print."""
