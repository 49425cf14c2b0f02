"""One pass through a scenario, whoever acts: its actors, its snapshots and its verdicts."""
