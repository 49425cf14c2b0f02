"""What the commands and the terminal app ask for, besides a run."""
