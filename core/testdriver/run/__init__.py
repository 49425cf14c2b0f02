"""Loading, the runner, its events, workers and watching."""
