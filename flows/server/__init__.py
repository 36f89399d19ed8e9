"""Starts and stops Prefect's server: that of `sitrep up`, and a run's temporary one."""
