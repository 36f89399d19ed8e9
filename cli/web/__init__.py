"""The web server of `sitrep serve`."""
