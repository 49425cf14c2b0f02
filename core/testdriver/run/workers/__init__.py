"""Runs in other processes: the terminal app's jobs, and `run -j`."""
