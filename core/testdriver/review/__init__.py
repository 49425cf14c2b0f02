"""Baselines, rulings and lineage."""
