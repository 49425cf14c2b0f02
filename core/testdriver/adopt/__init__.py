"""`testdriver adopt`: listens to pytest-playwright tests as they run, and writes scenarios."""
