"""Probes, snapshots and footprints: the channel that the realizer cannot touch."""
