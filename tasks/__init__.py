"""Prefect tasks: one coarse step each; references in, references out."""
