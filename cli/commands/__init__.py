"""A file for each command, with a function of its name: its parameters are the flags."""
