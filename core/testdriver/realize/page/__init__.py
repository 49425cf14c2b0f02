"""What was read, sent and done, as plain data."""
